import {once} from 'node:events'
import {existsSync, readFileSync, symlinkSync} from 'node:fs'
import {createServer} from 'node:http'
import {join} from 'node:path'
import {expect} from 'chai'
import {hostEntry} from '../../src/kit/src/private/commands/access.ts'
import {commandEvents} from '../gate/support.ts'
import {writeKeys} from '../proof/support.ts'
import {served, stopAll} from '../serve/support.ts'
import {cast, delegate} from '../subagents/support.ts'
import {scratchFolder} from '../support/cli.ts'
import {sentText} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {allow, calls, closesSessions, desk} from './support.ts'

const SANDBOX = {settings: {approve: 'sandbox' as const}}
const started = (project) => commandEvents(project).filter(({kind}) => kind === 'command.started')

describe('requests for access', () => {
  needsPrograms('bwrap', 'curl')
  closesSessions()
  afterEach(stopAll)

  const site = createServer((_, response) => response.end('from the site'))
  let host: string
  before(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening')
    host = `127.0.0.1:${site.address().port}`
  })
  after(() => site.close())
  const fetching = (asks = true) =>
    calls(['shell', {command: `curl -sS http://${host}/`, ...(asks && {hosts: [host], reason: 'To fetch it'})}])

  it('grants a host once, and the proof says who did, why, and what was reached', async () => {
    const {project, asked, open, results} = await desk({}, fetching(), fetching(false), 'Done.')
    const session = await open(SANDBOX, allow)
    await session.send('go')
    await session.close()
    expect(asked).to.have.length(1)
    expect(asked[0].access).to.deep.include({hosts: [host], reason: 'To fetch it'})
    expect(asked[0].access.cautions).to.match(/loopback/)
    expect(results(1)[0].text).to.include('from the site')
    expect(results(2).at(-1).text).to.include('sandbox.hosts').and.not.include('from the site')

    writeKeys(project)
    const exported = await project.run(['proof', 'export', session.status.id, '--key', 'desk.pem', '--output', 'proof'])
    expect(exported.code, exported.stderr).to.equal(0)
    const report = project.read('proof/proof-bundle.md')
    expect(report).to.match(/the user was asked, and agreed \| sandboxed, network to 1 host/)
    expect(report).to.include(`reaching \`${host}\` | the user, for this command | \`To fetch it\``)
    expect(report).to.include(`/\` | \`${host}\` |`)
  })

  it('keeps a grant for the session and its subagents, until it is revoked or the session ends', async () => {
    const {reply, requests} = cast({
      Begin: [fetching(), fetching(), delegate('worker', 'Fetch'), 'Done.', fetching(), 'Done.'],
      Fetch: [fetching(), 'Fetched.'],
    })
    const {project, asked, open} = await desk({}, ...Array(9).fill(reply))
    const session = await open(SANDBOX, () => ({answer: 'session'}))
    await session.send('Begin')
    expect(asked).to.have.length(1)
    expect(sentText(requests.Begin[1])).to.include(`can reach only ${host}`)
    expect(started(project).map(({grants: [{by, lasts}]}) => lasts ?? by)).to.eql(['session', 'session', 'session'])
    await session.configure({hosts: []})
    await session.send('again')
    expect(asked).to.have.length(2)
    await session.close()
    expect((await open({resume: session.status.id})).status.settings).not.to.have.property('hosts')
  })

  it('saves a grant for the project in the user’s config, where removing it ends it', async () => {
    const folder = join(scratchFolder(), 'cache')
    const writing = calls(['shell', {command: `touch ${folder}/x`, writable: [folder]}])
    const {project, asked, open} = await desk({}, writing, 'Done.', writing, 'Done.', writing, 'Done.')
    await (await open(SANDBOX, () => ({answer: 'always'}))).send('go')
    const {sandbox} = JSON.parse(readFileSync(join(project.home, '.config/terminal221b/config.json'), 'utf8'))
    expect(sandbox).to.eql({workspaces: {[project.root]: {writable: [folder]}}})
    expect(existsSync(join(folder, 'x'))).to.equal(true)
    const later = await open({...SANDBOX, unattended: true})
    expect((await later.send('go')).refused).to.eql([])
    project.userConfig({})
    expect((await later.send('go')).refused[0].reason).to.include('sandbox.writable or --add-dir')
    expect(asked).to.have.length(1)
  })

  it('is not granted by `always` or an allow rule, and `run` names the setting', async () => {
    const {project} = await desk({}, fetching(), 'Done.')
    project.userConfig({policy: {allow: ['curl *']}})
    const {code, stderr} = await project.run(['run', '--approve', 'always', 'go'])
    expect(code).to.equal(1)
    expect(stderr).to.include(`Add ${host} to sandbox.hosts`)
    expect(commandEvents(project)[0]).to.deep.include({
      by: 'unattended',
      wanted: {hosts: [host], writable: [], reason: 'To fetch it'},
    })
  })

  it('refuses, without asking, a path that no answer could make safe, and any path in plan mode', async () => {
    const paths = [
      '/',
      '~',
      '~/..',
      '~/.ssh/new',
      '~/.cargo',
      '~/.config',
      '~/.local/state/terminal221b/x',
      'link',
      '.git/hooks',
      '.terminal221b',
      '.env',
      '/proc',
    ]
    const touching = (path: string): [string, object] => ['shell', {command: 'touch x', writable: [path]}]
    const {project, asked, open} = await desk(
      {},
      calls(...paths.map(touching)),
      'Done.',
      calls(touching('~/ok')),
      'Done.',
    )
    project.write({'.ssh/config': '', '.cargo/credentials.toml': ''}, project.home)
    symlinkSync(join(project.home, '.ssh'), project.path('link'))
    const session = await open(SANDBOX, allow)
    expect((await session.send('go')).refused).to.have.length(paths.length)
    await session.configure({mode: 'plan'})
    expect((await session.send('go')).refused[0].reason).to.include('read-only')
    expect([...asked, ...started(project)]).to.eql([])
  })

  it('spells each host one way, and takes nothing that is not one', () => {
    const given = ['Registry.Example.', 'https://a.example:8443/x', '0x7f.1:80', '*.a.example', '[0:0::1]:3000']
    expect(given.map(hostEntry)).to.eql([
      'registry.example',
      'a.example:8443',
      '127.0.0.1:80',
      '*.a.example',
      '[::1]:3000',
    ])
    for (const text of ['', '*', '*.com', 'a b', 'a:0', 'a:70000', 'a/b', 'u@a', '*.0.1', 'a\nb'])
      expect(() => hostEntry(text), text).to.throw('is not a host')
  })

  it('lets commands write in each --add-dir, and sends the file tools to the shell', async () => {
    const [first, second] = [scratchFolder(), scratchFolder()]
    const steps = calls(
      ['shell', {command: `touch ${first}/a ${second}/b`}],
      ['write', {path: `${first}/c`, content: ''}],
    )
    const {project, results} = await desk({}, steps, 'Done.')
    const {code} = await project.run(['run', '--approve', 'sandbox', '--add-dir', first, '--add-dir', second, 'go'])
    expect([code, existsSync(`${first}/a`), existsSync(`${second}/b`)]).to.eql([0, true, true])
    expect(results()[1].text).to.include('with shell')
    expect((await project.run(['run', '--add-dir', project.home, 'go'])).stderr).to.include('whole home folder')
  })

  it('keeps each client’s grants to its own turns under serve', async () => {
    const {project, client} = await served([fetching(), 'Done.', fetching(), 'Done.', fetching(), 'Done.'])
    const {session: chat} = await client(SANDBOX)
    chat.subscribe((event) => {
      const question = event.type === 'status' && event.status.approval
      if (question) void chat.answer(question.id, {answer: 'session'}).catch(() => {})
    })
    await chat.send('go')
    const {session: script} = await client({...SANDBOX, command: 'run', unattended: true, resume: chat.status.id})
    expect((await script.send('go')).refused).to.have.length(1)
    await chat.send('go')
    expect(started(project).map(({approvedBy}) => approvedBy)).to.eql(['prompt', 'sandbox'])
  })
})
