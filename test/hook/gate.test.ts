import {readFileSync, rmSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {parseJournal} from '../../src/kit/src/private/journal/reader.ts'
import {Project} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {hookInput} from './support.ts'

const token = fakeSecret('github-personal-token')
const GATE = ['agents', 'gate']

async function answerTo(project: Project, name: string, input: object, fields = {}, env = {}) {
  const {code, stdout, stderr} = await project.run(GATE, {
    input: hookInput(project, name, input, fields),
    cwd: project.home,
    env,
  })
  expect(code, stderr).to.equal(0)
  return stdout === '' ? 'silent' : JSON.parse(stdout).hookSpecificOutput.permissionDecision
}

describe('agents gate', () => {
  it('denies, asks or stays silent, and keeps parallel calls in one unbroken journal', async () => {
    const project = new Project({'.env': 'A=1', '.terminal221bignore': 'private/\n', 'private/a': ''})
    project.userConfig({policy: {deny: ['git push'], allow: ['npm test']}})
    symlinkSync('.env', project.path('harmless'))
    const file = (path: string) => ({file_path: project.path(path)})
    const cases: [string, object, string][] = [
      ['Bash', {command: 'ls'}, 'silent'],
      ['Bash', {command: 'npm test'}, 'silent'],
      ['Bash', {command: `make KEY=${token}`}, 'ask'],
      ['Bash', {command: 'ls; sh -c "git push"'}, 'deny'],
      ['Monitor', {command: 'git push'}, 'deny'],
      ['Write', {...file('a.txt'), content: token}, 'silent'],
      ['Read', file('harmless'), 'deny'],
      ['Grep', {pattern: 'A', glob: '.env*'}, 'deny'],
      ['Read', file('private/a'), 'deny'],
      ['Grep', {pattern: 'A', path: 'private'}, 'deny'],
      ['Read', {file_path: '~/.config/gh/hosts.yml'}, 'deny'],
      ['Edit', file('.git/config'), 'deny'],
      ['Write', file('.terminal221b/config.json'), 'deny'],
      ['Write', file('.claude/settings.local.json'), 'ask'],
      ['Write', file('../elsewhere'), 'ask'],
      ['mcp__notes__add', {text: token}, 'ask'],
      ['SomethingNew', {}, 'silent'],
    ]
    const answers: string[] = []
    for (let start = 0; start < cases.length; start += 4)
      answers.push(
        ...(await Promise.all(cases.slice(start, start + 4).map(([name, input]) => answerTo(project, name, input)))),
      )
    expect(answers).to.eql(cases.map(([, , answer]) => answer))

    const [events, ...others] = project.journals()
    expect(others).to.eql([])
    expect(
      parseJournal(readFileSync(join(project.state, 'journals', `${events[0].sessionId}.jsonl`))).brokenLines,
    ).to.eql([])
    const decided = events.filter(({kind}) => kind === 'action.decided')
    const asAnswer = ({decision, asked}) => ({denied: 'deny', observed: asked ? 'ask' : 'silent'})[decision]
    expect(decided.map(asAnswer)).to.have.members(answers)
    expect(project.storedText()).not.to.include(token)
  })

  it("takes the project's rules wherever the shell has gone, and answers the same with --json", async () => {
    const project = new Project({'sub/a': ''}).projectConfig({policy: {deny: ['make'], allow: ['npm test']}})
    const [fields, env] = [{cwd: project.path('sub')}, {CLAUDE_PROJECT_DIR: project.root}]
    expect(await answerTo(project, 'Bash', {command: 'npm test'}, fields, env)).to.equal('ask')
    rmSync(join(project.state, 'journals'), {recursive: true})
    const {result} = await project.json(GATE, {input: hookInput(project, 'Bash', {command: 'make'}, fields), env})
    expect(result.hookSpecificOutput).to.include({hookEventName: 'PreToolUse', permissionDecision: 'deny'})
    expect(project.journals()[0][1].kind).to.equal('runtime.attached')
  })

  const valid = (project: Project) => hookInput(project, 'Bash', {command: 'ls'})
  const failures: Record<string, (project: Project) => Promise<{code: number | null; stdout: string; stderr: string}>> =
    {
      'no input': (project) => project.run(GATE),
      'input that is not JSON': (project) => project.run(GATE, {input: '{"a'}),
      'a call with no command': (project) => project.run(GATE, {input: hookInput(project, 'Bash', {})}),
      'an unknown flag': (project) => project.run([...GATE, '--nope'], {input: valid(project)}),
      'a bad profile': (project) => project.run(['--profile', '../x', ...GATE], {input: valid(project)}),
      'a broken config': (project) =>
        project.write({'.terminal221b/config.json': '{'}).run(GATE, {input: valid(project)}),
      'a broken config, for a call that needs none': (project) =>
        project.userConfig({policy: 1}).run(GATE, {input: hookInput(project, 'TodoWrite', {})}),
      'a journal that cannot be written': (project) =>
        project.write({journals: ''}, project.state).run(GATE, {input: valid(project)}),
      'its plugin being disabled': async (project) => {
        await project.run(['plugins', 'disable', 'agents'])
        return project.run(GATE, {input: valid(project)})
      },
      'a crash': (project) => {
        project.write({
          'crash.cjs':
            "process.stdin.once('data', () => process.nextTick(() => { throw new Error('Crashed.') })).pause()",
        })
        return project.run(GATE, {input: valid(project), env: {NODE_OPTIONS: `--require ${project.path('crash.cjs')}`}})
      },
    }
  for (const [cause, attempt] of Object.entries(failures)) {
    it(`exits 2 on ${cause}`, async () => {
      const {code, stdout, stderr} = await attempt(new Project())
      expect({code, stdout}).to.eql({code: 2, stdout: ''})
      expect(stderr).to.match(/^Error: /)
    })
  }
})
