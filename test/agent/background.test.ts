import {expect} from 'chai'
import jobsCommand from '../../plugins/chat/src/slash/jobs.ts'
import {plainText} from '../../plugins/chat/src/text/display.ts'
import {commandEvents, markedSleep} from '../gate/support.ts'
import {inProcess} from '../history/in-process.ts'
import {served, stopAll, until} from '../serve/support.ts'
import {cast, delegate} from '../subagents/support.ts'
import {sentText} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {calls, closesSessions, desk} from './support.ts'

const SANDBOX = {settings: {approve: 'sandbox' as const}}
const start = (command: string) => calls(['shell', {command, background: true}])
const notices = (entries) => entries.flatMap((entry) => (entry.type === 'notice' ? [plainText(entry.text)] : []))

describe('background jobs in a session', () => {
  needsPrograms('bwrap')
  closesSessions()
  afterEach(stopAll)

  it('outlast a turn and Esc, are read by the model, and keep their own place in the history', async () => {
    const waiting = 'echo early; until [ -e /tmp/go ]; do sleep 0.05; done; echo late; exit 3'
    const finishing = calls(['shell', {command: 'touch /tmp/go'}], ['job', {id: 1, wait: 30}], ['job', {id: 7}])
    const {project, server, entries, open, results} = await desk({}, start(waiting), 'Started.', finishing, 'Done.')
    const session = await open(SANDBOX)
    await session.send('go')
    await session.interrupt()
    expect(results()[0].text).to.equal('early\n[running as job 1]')
    expect(session.status.jobs).to.eql([{id: 1, command: waiting}])
    await session.send('go on')
    expect(sentText(server.requests[2])).to.include('Jobs running: 1.')
    expect(
      results()
        .slice(-2)
        .map(({text}) => text.split('\n').slice(0, 2)),
    ).to.eql([
      ['late', '[exit 3]'],
      ['There is no job 7.', 'None is running.'],
    ])
    await until(() => session.status.jobs.length === 0)
    expect(notices(entries)).to.match(/Job 1 has ended \(exit 3\)/)

    await session.close()
    const {steps} = await (await inProcess(project)).show(session.status.id)
    const commands = steps.filter(({type}) => type === 'command').map(({text, exitCode}) => [text, exitCode])
    expect(commands).to.have.deep.members([
      [waiting, 3],
      ['touch /tmp/go', 0],
    ])
  })

  it('end with the session, before its journal does, and with the subagent that started them', async () => {
    const [own, delegated] = [markedSleep(), markedSleep()]
    const {reply} = cast({
      Begin: [start(own.command), delegate('worker', 'Serve'), 'Done.'],
      Serve: [start(delegated.command), 'Serving.'],
    })
    const {project, open} = await desk({}, ...Array(5).fill(reply))
    const session = await open(SANDBOX)
    await session.send('Begin')
    expect([own.isRunning(), delegated.isRunning()]).to.eql([true, false])
    await session.close()
    expect(own.isRunning()).to.equal(false)
    for (const events of project.journals())
      expect(events.slice(-2).map(({kind}) => kind)).to.eql(['command.finished', 'run.finished'])
  })

  for (const change of [{mode: 'plan'}, {approve: 'auto'}, {hosts: []}] as const) {
    it(`are stopped when the session is narrowed by ${JSON.stringify(change)}, and not by other changes`, async () => {
      const sleep = markedSleep()
      const {entries, open} = await desk({}, start(`touch a; ${sleep.command}`), 'Started.')
      const session = await open({settings: {approve: 'sandbox', hosts: ['localhost:1']}})
      await session.send('go')
      await session.configure({mode: 'test', effort: 'low', network: true})
      expect(sleep.isRunning()).to.equal(true)
      await session.configure(change)
      expect([sleep.isRunning(), session.status.jobs]).to.eql([false, []])
      expect(notices(entries)).to.match(/Job 1 was stopped/)
    })
  }

  it('are listed and opened by /jobs under serve, and leave with their client', async () => {
    const server = `node -e "http.createServer((q, s) => s.end('hello')).listen(4321)"`
    const {project, client} = await served([start(server), 'Started.'])
    const {session} = await client(SANDBOX)
    await session.send('go')
    const {session: watcher} = await client({resume: session.status.id})
    await until(async () => (await watcher.jobs())[0].ports.length > 0)
    const shown: string[] = []
    const host = {
      session: watcher,
      context: {env: {}},
      show: (text) => shown.push(plainText(text)),
      pick: async (_, [first]) => first.value,
    }
    await jobsCommand.run('', host)
    expect(shown[0]).to.include('running, on port 4321')
    expect(await (await fetch(/http:\S+/.exec(shown[1])![0])).text()).to.equal('hello')
    await session.close()
    expect(commandEvents(project).at(-1)).to.include({kind: 'command.finished', ended: 'interrupted'})
  })
})
