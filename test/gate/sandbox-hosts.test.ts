import {execFile} from 'node:child_process'
import dns from 'node:dns'
import {once} from 'node:events'
import {createServer} from 'node:http'
import {syncBuiltinESMExports} from 'node:module'
import {connect} from 'node:net'
import {promisify} from 'node:util'
import {expect} from 'chai'
import {HostFilter} from '../../src/kit/src/private/sandbox/network/host-filter.ts'
import {openHttpProxy} from '../../src/kit/src/private/sandbox/network/http-proxy.ts'
import {Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {commandEvents, sessionOf} from './support.ts'

describe('the network, by host name', () => {
  needsPrograms('bwrap', 'nsenter', 'curl')
  const {lookup} = dns.promises
  const lookedUp = []
  const tunnelled = []
  let port
  /** A site, and a proxy that sends every tunnel to that site. */
  const server = createServer((request, reply) => {
    reply.setHeader('content-type', 'text/plain')
    reply.end(`${request.headers.host} answers`)
  })
  server.on('connect', ({url}, socket) => {
    tunnelled.push(url)
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(connect(port, '127.0.0.1')).pipe(socket)
  })

  before(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    port = server.address().port
    // Every name leads to loopback, and no look-up leaves this process.
    dns.promises.lookup = async (name) => (lookedUp.push(name), [{address: '127.0.0.1', family: 4}])
    syncBuiltinESMExports()
  })
  afterEach(() => {
    lookedUp.length = 0
    delete process.env.http_proxy
  })
  after(() => {
    server.close().closeAllConnections()
    dns.promises.lookup = lookup
    syncBuiltinESMExports()
  })

  it('refuses every host by default, names it, and looks nothing up', async () => {
    const project = new Project()
    const {run} = await sessionOf(project)
    const {status, warnings} = await run('curl -sS https://registry.example.test/ || curl http://other.test')
    expect([status, warnings.length, lookedUp]).to.deep.equal([6, 1, []])
    expect(warnings[0]).to.include('registry.example.test, other.test').and.include('sandbox.hosts')
    expect(commandEvents(project)[1].refusedHosts).to.deep.equal(['registry.example.test', 'other.test'])
  })

  it('gives a command its hosts and no others, whether or not it knows of proxies, and the next command none', async () => {
    process.env.http_proxy = `http://127.0.0.1:${port}`
    const project = new Project()
    const {run} = await sessionOf(project, {http_proxy: process.env.http_proxy})
    const fetching = `node -e "fetch('http://a.cdn.test').then((r) => r.text()).then(console.log)"`
    const command = `env | grep -i _proxy; curl -s registry.test; ${fetching}; curl -s cdn.test; curl -s registry.test:22`
    const {stdout, warnings} = await run(command, {hosts: ['registry.test', '*.cdn.test']})
    expect(stdout).to.equal('registry.test answersa.cdn.test answers\n')
    expect(warnings.join()).to.include('to cdn.test, registry.test:22.')
    expect(tunnelled).to.deep.equal(['registry.test:80', 'a.cdn.test:80'])
    const [started, finished] = commandEvents(project)
    expect([started.network, started.hosts, finished.reachedHosts]).to.deep.equal([
      false,
      ['registry.test', '*.cdn.test'],
      tunnelled,
    ])
    expect((await run('curl -s registry.test')).status).to.equal(6)
  })

  it('wants a grant of its own for a private address that a granted name leads to', async () => {
    const {run} = await sessionOf(new Project())
    const command = `curl -s inside.test:${port}`
    const {stdout, warnings} = await run(command, {hosts: [`inside.test:${port}`]})
    expect(stdout).to.equal('')
    expect(warnings.join()).to.include(`inside.test: it leads to the private address 127.0.0.1:${port}`)
    expect((await run(command, {hosts: [`inside.test:${port}`, `127.0.0.1:${port}`]})).stdout).to.include('answers')
  })

  it("reaches a port of this machine's loopback only while it is granted", async () => {
    const {run} = await sessionOf(new Project())
    const command = `curl -sS localhost:${port}`
    expect((await run(command, {hosts: ['localhost']})).warnings.join()).to.include(`localhost:${port}. sandbox.hosts`)
    const together = await Promise.all([1, 2].map(() => run(command, {hosts: [`localhost:${port}`]})))
    expect(together.map(({stdout}) => stdout)).to.deep.equal(Array(2).fill(`localhost:${port} answers`))
    expect((await run(command)).status).to.equal(7)
  })

  it('is granted by sandbox.hosts and --allow-host, but not by a project that is not trusted', async () => {
    const hosts = [`127.0.0.1:${port}`]
    const curl = ['--', 'curl', '-sS', hosts[0]]
    const outcomes = await Promise.all([
      new Project().userConfig({sandbox: {hosts}}).run(['policy', 'exec', ...curl]),
      new Project().run(['policy', 'exec', '--allow-host', hosts[0], ...curl]),
      new Project().projectConfig({sandbox: {hosts}}).run(['policy', 'exec', ...curl]),
    ])
    expect(outcomes.map(({code}) => code)).to.deep.equal([0, 0, 7])
    expect(outcomes[2].stderr).to.match(new RegExp(`curl: \\(7\\)[^]*localhost:${port}`))
  })

  it("is held to the same grants by macOS's proxy", async () => {
    const filter = new HostFilter([`inside.test:${port}`, `127.0.0.1:${port}`])
    const {env, close} = await openHttpProxy(filter)
    const curl = (...args) =>
      promisify(execFile)('curl', ['-s', ...args], {env: {...env, PATH: process.env.PATH}}).then(
        ({stdout}) => stdout,
        ({code}) => code,
      )
    const site = `http://inside.test:${port}/`
    const answers = await Promise.all([curl(site), curl('-p', site), curl('other.test'), curl('https://more.test')])
    close()
    expect(answers.slice(0, 2)).to.deep.equal(Array(2).fill(`inside.test:${port} answers`))
    expect([...filter.refused.keys()]).to.have.members(['other.test', 'more.test'])
  })
})
