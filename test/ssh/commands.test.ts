import assert from 'node:assert/strict'
import {existsSync, readdirSync, readlinkSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import type {ApprovalQuestion} from '@terminal221b/contracts'
import {until} from '../agent/support.ts'
import {REMOTE_HOME} from './sshd.ts'
import {usesSshd} from './support.ts'

const own = (command: string, more = {}) => ({command, approval: 'own', ...more}) as const
/** Appends to a file until it is stopped, in the background too. */
const BEATING = 'beat() { while :; do echo >>beats; sleep 0.05; done; }; beat & beat'

async function expectStopped(far: {read(file: string): string}) {
  for (let before = ''; before !== far.read('beats'); await setTimeout(400)) before = far.read('beats')
}

describe('the command gate over SSH', () => {
  const remoteDesk = usesSshd()

  it('runs in bubblewrap on the remote, over the one connection, and sees what changed', async () => {
    const {far, start, relay, project, sshd, workspace} = await remoteDesk({a: 'a', b: 'b', c: 'c'})
    const {commands} = await start()
    const result = await commands.run(
      own('pwd; echo é >&2; echo A >a; touch -d 2001-01-01 a; rm b; echo >new; exit 255'),
    )
    assert.deepEqual(
      [result.stdout, result.stderr, result.status, result.sandboxed],
      [`${far.folder}\n`, 'é\n', 255, true],
    )
    assert.deepEqual(result.changed, [
      {path: 'a', status: 'modified'},
      {path: 'b', status: 'deleted'},
      {path: 'new', status: 'added'},
    ])
    assert.deepEqual(far.all(), ['a', 'c', 'new'])
    assert.deepEqual(readdirSync(join(sshd.home, '.local/state/terminal221b/remote')), ['lock'])
    assert.equal(relay.connections, 1)
    const [[run, started]] = project.journals()
    assert.deepEqual([run.workspace, started.cwd, started.sandbox], [workspace, far.folder, 'bubblewrap'])
  })

  it('guards and sees what lies under a name that is not UTF-8, and lists no ignored file', async () => {
    const {far, start} = await remoteDesk({'.gitignore': '*.log\n'})
    far.git('init', '-q')
    const maker = await start()
    await maker.commands.run(own(`mkdir $'caf\\xe9'; cd caf*; echo hidden >.env; echo >a; git init -q inner`))
    const {commands} = await start()
    const {stdout, changed} = await commands.run(
      own('cd caf*; cat .env; echo 2 | tee a >b.log; echo >inner/.git/hooks/pre-commit && echo armed'),
    )
    assert.deepEqual([stdout, changed], ['', [{path: 'caf\\xe9/a', status: 'modified'}]])
  })

  it('hides secrets, guards git and the home, and has no network', async () => {
    const {far, start, project, sshd} = await remoteDesk({'deep/.env': 'hidden-1', 'tracked.pem': 'hidden-2', a: 'a'})
    project.write({'.ssh/id_ed25519': 'hidden-3', notes: 'shown'}, sshd.home)
    far.git('init', '-q')
    far.git('add', 'tracked.pem', 'a')
    far.git('commit', '-qm', 'First')
    const {commands} = await start()
    const writes = ['~/made', '.git/hooks/pre-commit', '.git/config', '.terminal221b/config.json', '.git/commondir']
    const script = `cat deep/.env tracked.pem ~/.ssh/* ~/notes; echo; git diff --stat; git log --format=%s
      for path in ${writes.join(' ')}; do echo x >>$path && echo wrote $path; done; grep -c : /proc/net/dev`
    assert.match((await commands.run(own(script))).stdout, /^hidden-2shown\nFirst\n1\n$/)
    assert.match((await commands.run(own('cat tracked.pem; git diff', {profile: 'strict'}))).stdout, /^ +$/)
    assert.match((await commands.run(own('git config user.name x 2>&1 || echo refused'))).output, /over SSH[^]*refused/)
    assert.ok(!existsSync(far.path('.terminal221b')) && !existsSync(far.path('.git/commondir')))
    assert.equal((await commands.run(own('cat ~/notes', {profile: 'strict'}))).status, 1)
    assert.match((await commands.run(own('echo >a', {readOnly: true}))).stderr, /Read-only/)
  })

  it('sets aside a hook in a new repository, and puts back a guarded link', async () => {
    const {far, start} = await remoteDesk({'scripts/hooks/readme': ''})
    far.git('init', '-q', '--template=')
    far.link('../scripts/hooks', '.git/hooks')
    const {commands} = await start()
    const {warnings} = await commands.run(
      own('git init -q sub; echo >sub/.git/hooks/pre-commit; rm .git/hooks; mkdir .git/hooks'),
    )
    assert.equal(warnings.length, 2)
    assert.ok(existsSync(far.path('sub/.git/hooks.untrusted/pre-commit')))
    assert.equal(readlinkSync(far.path('.git/hooks')), '../scripts/hooks')
  })

  it("judges by the remote's files, under the user's and the remote project's rules", async () => {
    const config = {policy: {deny: ['git push'], allow: ['make']}}
    const {far, start, project} = await remoteDesk({
      a: '',
      '.env': '',
      '.terminal221b/config.json': JSON.stringify(config),
    })
    far.link('.env', 'innocent.txt')
    far.link('/etc', 'out')
    project.userConfig({policy: {deny: ['curl'], workspaces: {[far.folder]: ['touch x']}}})
    const {commands, warnings} = await start()
    const expected = {
      ...{'cat a': 'allow', 'cat innocent.txt': 'ask', 'cat *.txt': 'ask', 'cat out/hostname': 'ask', 'cat ~/x': 'ask'},
      ...{'git push': 'deny', 'curl x': 'deny', make: 'ask', 'touch x': 'ask'},
    }
    for (const [command, decision] of Object.entries(expected))
      assert.equal((await commands.judge(command)).decision, decision, command)
    await assert.rejects(commands.run({command: 'git push', approval: 'always'}), {code: 'command_denied'})
    assert.match(warnings.join(), /Ignoring policy.allow in ssh:.*can only tighten/)
    assert.equal(
      (await commands.run({command: 'touch y', approval: 'ask', ask: async () => 'always'})).approvedBy,
      'prompt',
    )
    assert.equal((await commands.run({command: 'touch y', approval: 'ask'})).approvedBy, 'rule')
  })

  it("gives the remote no provider's key, and a command no secret of the remote's", async () => {
    const {start, project, sshd} = await remoteDesk({})
    Object.assign(project.env, {OPENROUTER_API_KEY: 'local', DEPLOY_KEY: 'remote', A_NOTE: 'two\nlines=2'})
    project.write({'.bashrc': 'echo noise; echo noise >&2; env >~/seen'}, sshd.home)
    const {commands} = await start()
    const {output} = await commands.run(own('echo "$A_NOTE|$DEPLOY_KEY|$lines|$HOME"'))
    project.write({'.bashrc': ''}, sshd.home)
    assert.equal(output, `two\nlines=2|||${REMOTE_HOME}\n`)
    const seen = (await commands.run(own('cat ~/seen'))).stdout
    assert.match(seen, /DEPLOY_KEY/)
    assert.doesNotMatch(seen, /OPENROUTER|ANTHROPIC/)
  })

  it('keeps the guards up while commands overlap', async () => {
    const {far, start} = await remoteDesk({})
    const {commands} = await start()
    const long = commands.run(
      own('touch began; until [ -e go ]; do sleep 0.05; done; echo {} >.terminal221b/config.json'),
    )
    await until(() => existsSync(far.path('began')))
    await commands.run(own('true'))
    far.write({go: ''})
    assert.match((await long).stderr, /Read-only/)
    assert.deepEqual(far.all(), ['began', 'go'])
  })

  it('refuses what needs this machine', async () => {
    const {start, project} = await remoteDesk({a: 'a\n'})
    const {commands, processes, workspace, context} = await start()
    const refusal = /needs a workspace on this machine, and this one is on holmes@/
    await assert.rejects(commands.run(own('ls', {root: project.root})), refusal)
    await assert.rejects(
      processes.run('git', ['status'], {cwd: workspace.root, env: {}, timeoutMs: 1000, maxOutputBytes: 9}),
      refusal,
    )
    const options = {approval: () => undefined, summary: '', checks: ['true']}
    const patcher = await context.extensions.load('patcher')
    await assert.rejects(patcher.apply({kind: 'edit', path: 'a', old: 'a', new: 'b'}, options, context), refusal)
  })
})

for (const bare of [false, true]) {
  describe(`ending a remote command, ${bare ? 'with no sandbox' : 'in the sandbox'}`, () => {
    const remoteDesk = usesSshd({bare})

    it('leaves nothing running after its end, a time-out or an interruption', async () => {
      const {far, start, workspace} = await remoteDesk({beats: ''})
      const stop = new AbortController()
      const {commands} = await start(workspace, stop.signal)
      assert.equal((await commands.run(own(BEATING.replace(/beat$/, 'sleep 0.1')))).status, 0)
      await expectStopped(far)
      const late = await commands.run(own(BEATING, {timeoutMs: 300}))
      assert.deepEqual([late.status, late.timedOut], [124, true])
      await expectStopped(far)
      await assert.rejects(commands.run(own(`echo go; ${BEATING}`, {onOutput: () => stop.abort()})), {
        code: 'interrupted',
      })
      await expectStopped(far)
      assert.deepEqual(far.all(), ['beats'])
    })

    it('stops it when the link drops, says so, and goes on over a new link', async () => {
      const {far, start, relay, project} = await remoteDesk({})
      const {commands} = await start()
      const running = commands.run(own(BEATING))
      await until(() => existsSync(far.path('beats')))
      relay.cut()
      await assert.rejects(running, {code: 'offline', message: /link dropped while the command ran/})
      await expectStopped(far)
      const finished = project.journals()[0].at(-1)
      assert.deepEqual([finished.ended, finished.observed], ['disconnected', [{path: 'beats', status: 'added'}]])
      assert.equal((await commands.run(own('ls'))).stdout, 'beats\n')
      assert.equal(relay.connections, 2)
    })

    if (!bare) return
    it('asks for every command, whatever the mode and the rules say', async () => {
      const {far, start, project} = await remoteDesk({a: 'a'})
      project.userConfig({policy: {allow: ['ls'], deny: ['curl']}})
      const {commands} = await start()
      const asked: ApprovalQuestion[] = []
      const ask = async (question: ApprovalQuestion) => (asked.push(question), 'always' as const)
      assert.equal((await commands.sandbox()).state, 'missing')
      for (const approval of ['always', 'auto', 'ask'] as const) {
        await assert.rejects(commands.run({command: 'ls', approval, allowUnsandboxed: true}), {code: 'refused'})
        const {approvedBy, sandboxed, stdout} = await commands.run({command: 'ls', approval, ask})
        assert.deepEqual([approvedBy, sandboxed, stdout], ['prompt', false, 'a\n'])
      }
      assert.deepEqual(
        asked.map(({rules}) => rules),
        [[], [], []],
      )
      await assert.rejects(commands.run({command: 'curl x', approval: 'always', ask}), {code: 'command_denied'})
      await assert.rejects(commands.run({command: 'rm a', approval: 'ask', ask, readOnly: true}), {
        code: 'sandbox_unavailable',
      })
      assert.deepEqual((await commands.run(own('sleep 1; echo >a'))).changed, [{path: 'a', status: 'modified'}])
      assert.equal(far.read('a'), '\n')
    })
  })
}
