import {execFile} from 'node:child_process'
import {once} from 'node:events'
import {renameSync} from 'node:fs'
import {createServer, type Server} from 'node:net'
import {release} from 'node:os'
import {join} from 'node:path'
import {promisify} from 'node:util'
import {expect} from 'chai'
import {hostSockets} from '../../src/kit/src/private/sandbox/host-sockets.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {sandboxed} from './support.ts'

const CONNECT = `
const attempt = (target) => new Promise((resolve) =>
  net.connect(target).on('connect', () => resolve(true)).on('error', () => resolve(false)))
Promise.all(JSON.parse(process.argv[1]).map(attempt)).then((reached) => {
  console.log(JSON.stringify(reached))
  process.exit()
})`

describe('the sandbox and sockets', () => {
  needsPrograms('bwrap')
  const servers: Server[] = []
  afterEach(() => servers.splice(0).forEach((server) => server.close()))

  async function listening(target) {
    const server = createServer((socket) => socket.on('error', () => {}).end()).listen(target)
    servers.push(server)
    await once(server, 'listening')
    return target.path ? target : {...target, port: server.address().port}
  }

  /** Which of our listeners a sandboxed program reaches, having shown that an unconfined one reaches them all. */
  async function reached(project: Project, targets: object[], request = {}) {
    const args = ['-e', CONNECT, JSON.stringify(targets)]
    const {stdout} = await promisify(execFile)(process.execPath, args, {env: {}})
    expect(JSON.parse(stdout)).to.eql(targets.map(() => true))
    return JSON.parse((await sandboxed(project, [process.execPath, ...args], request)).stdout)
  }

  for (const network of [false, true]) {
    it(`reaches no Unix socket of the host's, and TCP only if granted (network ${network})`, async () => {
      const project = new Project({'node_modules/x': ''})
      const paths = [project.path('a.sock'), project.path('node_modules/b'), join(project.home, 'c d')]
      paths.push(join(scratchFolder(), 'e'), `\0${project.root}`)
      const targets = await Promise.all([{host: '127.0.0.1', port: 0}, ...paths.map((path) => ({path}))].map(listening))
      await listening({path: join(project.home, 'temporary')})
      renameSync(join(project.home, 'temporary'), join(project.home, 'renamed'))
      targets.push({path: join(project.home, 'renamed')})
      expect(await reached(project, targets, {network})).to.eql(targets.map((_, index) => network && index === 0))
    })
  }

  it('reaches no socket that was bound by a relative path', async () => {
    const project = new Project()
    const cwd = process.cwd()
    process.chdir(project.home)
    const bound = listening({path: 'relative.sock'})
    process.chdir(cwd)
    await bound
    expect(await reached(project, [{path: join(project.home, 'relative.sock')}])).to.eql([false])
  })

  it("leaves a command that has the network its own Unix sockets, or says that this kernel can't", async () => {
    const program = `net.createServer((c) => c.end('hi')).listen('/tmp/own.sock', () =>
      net.connect('/tmp/own.sock').on('data', (data) => (console.log(String(data)), process.exit())))`
    const {stdout, warnings} = await sandboxed(new Project(), [process.execPath, '-e', program], {network: true})
    const [major, minor] = release().split('.').map(Number)
    if (major * 100 + minor >= 612 && (await hostSockets())) expect(stdout).to.equal('hi\n')
    else expect(warnings.join()).to.include('Unix sockets')
  })

  it('lets a command talk to itself over loopback, and over a Unix socket where that is safe', async () => {
    const echo = (target: string) =>
      `const s = net.createServer((c) => c.end('hi')).listen(${target}, () =>
         net.connect(s.address().port ?? s.address()).on('data', (d) => { console.log(String(d)); s.close() }))`
    const run = async (target: string) =>
      (await sandboxed(new Project(), [process.execPath, '-e', echo(target)])).stdout
    expect(await run('0')).to.equal('hi\n')
    expect(await run("'/tmp/own.sock'")).to.equal((await hostSockets()) ? 'hi\n' : '')
  })
})
