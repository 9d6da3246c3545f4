import {existsSync} from 'node:fs'
import {expect} from 'chai'
import {serverStatus} from '../../plugins/chat/src/serve/client/control.ts'
import {closesSessions} from '../agent/support.ts'
import {heldReply} from '../interface/support.ts'
import {scratchFolder} from '../support/cli.ts'
import {sentText, toolCall} from '../support/model-server.ts'
import {served, stopAll, until} from './support.ts'

const write = (path: string) => toolCall('write', {path, content: 'new\n'})
const failureOf = (step: Promise<unknown>) =>
  step.then(
    () => expect.fail('It did not fail.'),
    (error) => error,
  )

describe('clients of one server', () => {
  afterEach(stopAll)
  closesSessions()

  it('see the same live session, and carry on one conversation', async () => {
    const {client, server, project} = await served(['One\u2028line.', 'Two.'])
    const a = await client()
    const b = await client({resume: a.session.status.id})
    await a.session.send('first')
    expect(await b.session.send('second')).to.include({ended: 'done', text: 'Two.'})
    await until(() => a.texts('assistant').length === 2)
    for (const {texts} of [a, b]) expect(texts('assistant')).to.eql(['One\u2028line.', 'Two.'])
    expect(sentText(server.requests[1])).to.include('first')
    expect(await b.session.transcript(undefined)).to.have.length(4)
    await a.session.close()
    await b.session.name('kept')
    await b.session.close()
    expect(project.journals().map((events) => events.at(-1).kind)).to.eql(['run.finished'])
  })

  it('both resume a saved session at the same moment', async () => {
    const {client} = await served(['Done.'])
    const {session} = await client()
    await session.send('first')
    const [, a, b] = await Promise.all([session.close(), client({resume: 'last'}), client({resume: 'last'})])
    await a.session.send('second')
    await until(() => b.texts('user').includes('second'))
  })

  it('get errors whole, and reach only the methods of a session', async () => {
    const {client} = await served(['Done.'])
    expect(await failureOf(client({resume: 'absent'}))).to.include({code: 'not_found'})
    const {session} = await client()
    expect(await failureOf(session.name('last'))).to.deep.include({
      code: 'usage',
      suggestions: ['Choose another name.'],
    })
    expect(await failureOf(session.send(' '))).to.include({code: 'usage'})
    for (const name of ['constructor', 'engineOf']) expect(await failureOf(session[name]())).to.include({code: 'usage'})
    expect(await session.send('still here')).to.include({ended: 'done'})
  })

  it('queue in order within a project and its folders, and not across projects', async () => {
    const held = heldReply()
    const {client, server, project} = await served([held.reply, 'Done.'])
    const [a, b, c] = [await client(), await client({workspace: project.path('sub')}), await client()]
    const turns = [a.session.send('from a')]
    const stream = await held.stream
    turns.push(b.session.send('from b'))
    await until(() => b.session.status.activity === 'waiting')
    turns.push(c.session.send('from c'), c.session.send('dropped'))
    await until(() => c.session.status.queue.length === 2)
    await c.session.requeue(c.session.status.queue[0].id, 'from c, changed')
    await c.session.requeue(c.session.status.queue[1].id)
    await (await client({workspace: scratchFolder()})).session.send('elsewhere')
    stream.text('Done.').end()
    expect((await Promise.all(turns)).map(({ended}) => ended)).to.eql(['done', 'done', 'done', 'interrupted'])
    const prompts = server.requests.map(
      (request) => /from \w(, changed)?|elsewhere|dropped/.exec(sentText(request))![0],
    )
    expect(prompts).to.eql(['from a', 'elsewhere', 'from b', 'from c, changed'])
    expect(b.texts('notice').join()).to.include('Queued behind chat')
  })

  it("cannot stop or disturb another's turn, by interrupting or by closing", async () => {
    const held = heldReply()
    const {client, server} = await served([held.reply])
    const a = await client()
    const b = await client({resume: a.session.status.id})
    const turn = a.session.send('mine')
    const stream = await held.stream
    await until(() => b.session.status.watching)
    expect(await b.session.interrupt()).to.eql([])
    expect(await failureOf(b.session.rewind(1))).to.include({code: 'busy'})
    expect(await failureOf(b.session.planRewind(1))).to.include({code: 'busy'})
    const queued = b.session.send('never sent')
    await b.session.close()
    expect(await queued).to.include({ended: 'interrupted'})
    stream.text('Whole.').end()
    expect(await turn).to.include({ended: 'done', text: 'Whole.'})
    expect(server.requests).to.have.length(1)
  })

  it('do not rewind a turn that another added after the plan was shown', async () => {
    const {client} = await served(['Done.'])
    const a = await client()
    const b = await client({resume: a.session.status.id})
    await a.session.send('first')
    await a.session.planRewind(1)
    await b.session.send('second')
    expect(await failureOf(a.session.rewind(1))).to.include({code: 'stale'})
    await a.session.planRewind(2)
    await a.session.rewind(2)
    await until(() => b.session.status.turns === 1)
  })

  it('are all asked, and the first answer stands', async () => {
    const {client, project} = await served([write('x.txt'), 'Done.'])
    const a = await client()
    const resume = a.session.status.id
    const [b, script] = [await client({resume}), await client({resume, command: 'run', unattended: true})]
    const turn = a.session.send('write')
    await until(() => a.session.status.approval && b.session.status.approval)
    const {id} = a.session.status.approval!
    expect(script.session.status.approval).to.equal(undefined)
    expect(await failureOf(script.session.answer(id, {answer: 'once'}))).to.include({code: 'refused'})
    await b.session.answer(id, {answer: 'deny'})
    expect(await failureOf(a.session.answer(id, {answer: 'once'}))).to.include({code: 'stale'})
    expect((await turn).refused).to.have.length(1)
    expect(existsSync(project.path('x.txt'))).to.equal(false)
    expect(script.texts('assistant')).to.eql([])
  })

  it('lose a question with the client whose turn raised it, and go on', async () => {
    const {client, project} = await served([write('x.txt'), 'Mine.'])
    const a = await client()
    const b = await client({resume: a.session.status.id})
    void a.session.send('write')
    await until(() => b.session.status.approval)
    const next = b.session.send('next')
    await a.session.close()
    expect(await next).to.include({ended: 'done', text: 'Mine.'})
    expect(b.session.status.approval).to.equal(undefined)
    expect(existsSync(project.path('x.txt'))).to.equal(false)
  })

  for (const first of ['careful', 'bold']) {
    it(`keep their own permissions when the ${first} one opened the session`, async () => {
      const {client, project} = await served([write('bold.txt'), 'Done.', write('careful.txt'), 'Done.'])
      const loose = {command: 'run', unattended: true, settings: {approve: 'always', network: true}} as const
      const opener = await client(first === 'bold' ? loose : {})
      const joiner = await client({resume: opener.session.status.id, ...(first === 'bold' ? {} : loose)})
      const [bold, careful] = first === 'bold' ? [opener, joiner] : [joiner, opener]
      await bold.session.send('write')
      expect(project.read('bold.txt')).to.equal('new\n')
      expect(careful.session.status.settings).to.include({approve: 'off', network: false})
      expect(await failureOf(careful.session.configure({approve: 'always'}))).to.include({code: 'refused'})
      void careful.session.send('write')
      await until(() => careful.session.status.approval)
      expect(existsSync(project.path('careful.txt'))).to.equal(false)
      const configured = project.journals()[0].filter(({kind}) => kind === 'session.configured')
      expect(configured.map(({settings}) => settings.approve)).to.eql(['always', 'off'])
    })
  }

  it("do not change a running turn's settings, and a script's turn is not put to a watcher", async () => {
    const held = heldReply()
    const {client, project} = await served([held.reply, 'Done.'])
    const watcher = await client()
    const script = await client({resume: watcher.session.status.id, command: 'run', unattended: true})
    const turn = script.session.send('write')
    const stream = await held.stream
    await watcher.session.configure({approve: 'auto'})
    expect(watcher.session.status.settings.approve).to.equal('auto')
    stream.call(write('x.txt').calls![0]).end()
    expect((await turn).refused[0]).to.include({needsApproval: true})
    expect(existsSync(project.path('x.txt'))).to.equal(false)
  })

  it('are not held up by one that stops reading, which is cut off', async () => {
    const limits = {maxMessageBytes: 2 ** 24, maxUnreadBytes: 1000, patienceMs: 2000}
    const {client, rawClient, context, project} = await served(['Done.'], limits)
    const {session} = await client()
    const clients = async () => (await serverStatus(context)).sessions[0].clients.length
    const options = {command: 'chat', workspace: project.root, resume: session.status.id}
    ;(await rawClient()).request('open', {pid: 1, env: {}, options})
    await until(async () => (await clients()) === 2)
    expect(await session.send('word '.repeat(50_000))).to.include({ended: 'done'})
    await until(async () => (await clients()) === 1)
    expect(await session.turns()).to.have.length(1)
  })

  it('are not harmed by one that sends nonsense', async () => {
    const {client, rawClient} = await served(['Done.'], {maxMessageBytes: 5000, maxUnreadBytes: 1e9, patienceMs: 0})
    for (const text of ['not json\n', 'null\n', '{}\n', 'x'.repeat(6000)]) {
      const {socket} = await rawClient()
      socket.resume().write(text)
      await until(() => socket.destroyed)
    }
    const {request, socket} = await rawClient()
    let answers = ''
    socket.on('data', (chunk) => (answers += chunk))
    for (const method of ['call', 'open', 'call']) request(method, {method: 'send'})
    await until(() => answers.split('"error"').length === 4)
    expect(await (await client()).session.send('hello')).to.include({ended: 'done'})
  })

  it('run on their own, and say why, where the server would behave differently', async () => {
    const {client, context} = await served(['Done.'])
    const changes = {
      'is version 0, and this is 9': {productVersion: '9'},
      'in NO_PROXY': {env: {...context.env, NO_PROXY: 'localhost'}},
      'in plugins': {extensions: {...context.extensions, plugins: () => [{name: 'more', status: 'enabled'}]}},
    }
    for (const [reason, change] of Object.entries(changes)) {
      const {session, texts} = await client({}, change)
      expect(await session.send('hello')).to.include({ended: 'done'})
      expect(texts('notice').join()).to.include(reason)
    }
    expect((await serverStatus(context)).sessions).to.eql([])
  })

  it('fail their turns when it stops, start no queued one, and go on by themselves', async () => {
    const held = heldReply()
    const {client, stopServer, server} = await served([held.reply, 'Alone.'])
    const [a, b] = [await client({settings: {mode: 'plan'}}), await client()]
    const {id} = a.session.status
    const turns = [a.session.send('first')]
    await held.stream
    turns.push(b.session.send('queued'))
    await until(() => b.session.status.activity === 'waiting')
    await stopServer()
    for (const turn of turns) expect(await turn).to.include({ended: 'failed'})
    expect(a.session.status.activity).to.equal('idle')
    expect(await a.session.send('again')).to.include({text: 'Alone.'})
    expect(a.session.status).to.include({id, turns: 2})
    expect(a.session.status.settings.mode).to.equal('plan')
    expect(server.requests).to.have.length(2)
  })
})
