import {chmodSync, existsSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {digestOf} from '../../src/kit/src/private/digest.ts'
import {repairAdvice} from '../../src/kit/src/private/sandbox/repair.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {needsPrograms} from '../support/programs.ts'
import {commandEvents, failureOf, gateOf, markedSleep, pathWith, sandboxed, until} from './support.ts'

function answering(answer: string) {
  const questions = []
  return {questions, ask: async (question) => (questions.push(question), answer)}
}

describe('the command gate', () => {
  needsPrograms('bwrap')

  it('approves by mode, and journals how', async () => {
    const project = new Project().userConfig({policy: {allow: ['touch ruled']}})
    const gate = await gateOf(project)
    const cases = [
      ['own', 'touch a', 'own'],
      ['ask', 'ls', 'prompt'],
      ['ask', 'touch ruled', 'rule'],
      ['auto', 'ls', 'policy'],
      ['auto', 'touch b', 'prompt'],
      ['always', 'touch c', 'mode'],
    ]
    const {ask, questions} = answering('once')
    for (const [approval, command] of cases) await gate.run({command, approval, ask})
    expect(questions.map(({command}) => command)).to.eql(['ls', 'touch b'])
    const started = commandEvents(project).filter(({kind}) => kind === 'command.started')
    expect(started.map(({command, approvedBy, sandboxed}) => [command, approvedBy, sandboxed])).to.eql(
      cases.map(([, command, approvedBy]) => [command, approvedBy, true]),
    )
  })

  it('runs nothing that is denied, declined or unattended, and journals why', async () => {
    const project = new Project().projectConfig({policy: {deny: ['touch denied']}})
    const gate = await gateOf(project)
    const requests = [
      ...['own', 'ask', 'auto', 'always'].map((approval) => ({command: 'touch a; touch denied', approval})),
      {command: 'touch a', approval: 'auto', ask: answering('deny').ask},
      {command: 'touch a', approval: 'auto'},
    ]
    const codes = []
    for (const request of requests) codes.push((await failureOf(gate.run(request))).code)
    expect(codes).to.eql([...Array(4).fill('command_denied'), 'refused', 'refused'])
    expect(commandEvents(project).map(({by}) => by)).to.eql([...Array(4).fill('rule'), 'user', 'unattended'])
    expect(existsSync(project.path('a'))).to.equal(false)
  })

  it('saves "always" for the part that asked, in this workspace, and does not ask again', async () => {
    const project = new Project({'x.sh': 'echo y'}).userConfig({model: 'kept'})
    const {ask, questions} = answering('always')
    const request = {command: 'sh x.sh | grep y', approval: 'auto', ask}
    const gate = await gateOf(project)
    expect((await gate.run(request)).approvedBy).to.equal('prompt')
    expect((await gate.run(request)).approvedBy).to.equal('rule')
    expect((await (await gateOf(project)).run({...request, command: 'sh x.sh | wc -l'})).approvedBy).to.equal('rule')
    expect(questions.map(({rules}) => rules)).to.eql([['sh x.sh']])
    expect(JSON.parse(readFileSync(join(project.home, '.config/terminal221b/config.json'), 'utf8'))).to.eql({
      model: 'kept',
      policy: {workspaces: {[project.root]: ['sh x.sh']}},
    })
    const elsewhere = await gateOf(new Project(), {HOME: project.home})
    expect((await elsewhere.judge('sh x.sh')).decision).to.equal('ask')
  })

  it('stores no secret from a command, as a rule or in the journal', async () => {
    const project = new Project()
    const token = fakeSecret('github-personal-token')
    await sandboxed(project, `TOKEN=${token} true`, {approval: 'auto', ask: answering('always').ask})
    expect(project.storedText()).to.include('command.finished').and.not.include(token)
  })

  it('journals what changed as observed', async () => {
    const project = new Project({'.gitignore': 'out', kept: '', edited: 'a', gone: ''})
    const command =
      'touch -r edited /tmp/t; printf b > edited; touch -r /tmp/t edited; rm gone; printf c | tee new > out'
    const {changed} = await sandboxed(project, command)
    expect(changed).to.eql([
      {path: 'edited', status: 'modified', digest: digestOf('b')},
      {path: 'gone', status: 'deleted'},
      {path: 'new', status: 'added', digest: digestOf('c')},
    ])
    expect(commandEvents(project).at(-1).observed).to.eql(changed)
  })

  it('streams all output and keeps its head and tail', async () => {
    let streamed = ''
    const onOutput = (text: string) => (streamed += text)
    const result = await sandboxed(new Project(), 'seq 100000; echo é >&2; exit 3', {maxOutputBytes: 100, onOutput})
    expect(streamed.split('\n')).to.have.length(100_002)
    expect(result).to.include({status: 3, stderr: 'é\n', truncated: true})
    expect(result.stdout).to.match(/^1\n2\n[\d\n]{0,50}\[… [\d,]+ bytes left out …\]\n9999\d\n[\d\n]+100000\n$/)
  })

  for (const isSandboxed of [true, false]) {
    describe(isSandboxed ? 'in the sandbox' : 'with no sandbox', () => {
      const how = () => (isSandboxed ? {} : {env: {PATH: pathWith('sleep')}, allowUnsandboxed: true})

      it('ends on exit, and takes background processes with it', async () => {
        const sleep = markedSleep()
        const result = await sandboxed(new Project(), `${sleep.command} & echo hi`, how())
        expect(result).to.include({status: 0, stdout: 'hi\n', sandboxed: isSandboxed})
        await until(() => !sleep.isRunning())
      })

      it('ends the whole group on a time-out, even if it will not listen', async () => {
        const sleep = markedSleep()
        const command = `trap '' TERM; echo before; ${sleep.command} & ${sleep.command}`
        const result = await sandboxed(new Project(), command, {...how(), timeoutMs: 1000})
        expect(result).to.include({status: 124, timedOut: true, stdout: 'before\n'})
        await until(() => !sleep.isRunning())
      })

      it('lets an interrupted command clean up', async () => {
        const [project, sleep, controller] = [new Project(), markedSleep(), new AbortController()]
        const running = sandboxed(project, `trap ': > cleaned' INT; ${sleep.command}`, {
          ...how(),
          signal: controller.signal,
        })
        await until(sleep.isRunning)
        controller.abort()
        expect((await failureOf(running)).code).to.equal('interrupted')
        expect(commandEvents(project).at(-1)).to.include({ended: 'interrupted', observedCount: 1})
        expect(readdirSync(project.root)).to.eql(['cleaned'])
      })
    })
  }

  it('refuses without a sandbox, and never takes one from the workspace', async () => {
    const project = new Project({'bin/bwrap': '#!/bin/sh\n'})
    chmodSync(project.path('bin/bwrap'), 0o755)
    const gate = await gateOf(project, {PATH: `${project.path('bin')}:bin`})
    expect((await gate.sandbox()).state).to.equal('missing')
    const error = await failureOf(gate.check({command: 'true'}))
    expect([error.code, ...error.suggestions].join()).to.match(
      /sandbox_unavailable.*install bubblewrap.*--allow-unsandboxed/,
    )
    await gate.run({command: 'true', approval: 'own', allowUnsandboxed: true, readOnly: true})
    const [refused, started] = commandEvents(project)
    expect(refused).to.include({kind: 'command.refused', by: 'sandbox'})
    expect(started).to.include({sandboxed: false, network: true, readOnly: false})
  })

  it('says how to mend a sandbox that does not work, and goes on without it only if allowed to', async () => {
    const [project, folder] = [new Project(), scratchFolder()]
    project.write({bwrap: '#!/bin/sh\necho no namespaces >&2; exit 1'}, folder)
    chmodSync(join(folder, 'bwrap'), 0o755)
    const error = await failureOf(sandboxed(project, 'true', {env: {PATH: folder}}))
    expect(error.message).to.include('no namespaces')
    expect(error.suggestions.join('\n')).to.match(/^(sudo|docker run) [^]*--allow-unsandboxed/m)
    expect(await sandboxed(project, 'true', {env: {PATH: folder}, allowUnsandboxed: true})).to.include({status: 0})
    expect(commandEvents(project).find(({kind}) => kind === 'command.started')).to.include({sandboxed: false})
  })

  it('tells the causes of a blocked bubblewrap apart', async () => {
    const adviceFor = async (files) => {
      const disk = {kindOf: async (path) => files[path], read: async (path) => Buffer.from(files[path] ?? '')}
      return (await repairAdvice('/usr/bin/bwrap', disk)).filter((line) => /^(sudo|docker)/.test(line)).join()
    }
    expect(await adviceFor({'/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n'})).to.equal(
      'sudo apparmor_parser --replace /etc/apparmor.d/bwrap',
    )
    expect(await adviceFor({'/proc/sys/user/max_user_namespaces': '0\n'})).to.equal('sudo sysctl --system')
    expect(await adviceFor({'/.dockerenv': {}})).to.match(/^docker run [^,]*$/)
  })

  it('cannot be loosened by an untrusted project', async () => {
    const project = new Project().projectConfig({
      policy: {allow: ['touch *']},
      sandbox: {profile: 'strict', network: true},
    })
    expect((await project.json(['policy', 'check', 'touch a'])).result.decision).to.equal('ask')
    await project.run(['policy', 'exec', '--sandbox', 'standard', '--', 'true'])
    expect(commandEvents(project)[0]).to.include({profile: 'strict', network: false})
  })
})
