import {chmodSync, existsSync, readdirSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {markedSleep, pathWith, until} from '../gate/support.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {inTerminal} from '../support/pty.ts'
import {apply, diffOf, treeOf} from '../../plugins/patch/test/support.ts'

const UNSAFE = 'import yaml\nsettings = yaml.load(stream)\n'
const SAFE = UNSAFE.replace('load', 'safe_load')

function projectOf(files = {}) {
  const project = new Project({'app.py': UNSAFE, ...files})
  project.env.TMPDIR = scratchFolder()
  return project
}

const copiesOf = ({env}: Project) => readdirSync(env.TMPDIR!).filter((name) => name.includes('worktree'))
const fixArguments = (checks: string[]) => ['patch', 'fix', '--yes', ...checks.flatMap((check) => ['--check', check])]
const fix = (project: Project, ...checks: string[]) => project.json(fixArguments(checks))

describe('--check', () => {
  needsPrograms('git', 'bwrap')

  it('sees the fix, uncommitted work and installed packages, and leaves no trace in the repository', async () => {
    const project = projectOf({
      '.gitignore': 'node_modules\n.env\n',
      edited: 'old\n',
      staged: 'old\n',
      removed: '',
    }).commit()
    project.write({edited: 'mine\n', staged: 'mine\n', untracked: 'mine\n', '.env': 'A=1\n'})
    project.write({'node_modules/dep/index.js': 'module.exports = 7'}).git('add', 'staged')
    project.git('rm', '-q', 'removed')
    const marker = join(project.home, 'hook-ran')
    for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction', 'monitor']) {
      project.write({[`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${marker}\ncat\n`})
      chmodSync(project.path(`.git/hooks/${hook}`), 0o755)
    }
    project.write({'.git/info/attributes': '* filter=own\n'})
    for (const key of ['core.fsmonitor', 'filter.own.smudge'])
      project.git('config', key, project.path('.git/hooks/monitor'))
    const before = treeOf(project.root)

    const {code, result} = await fix(
      project,
      'grep -q safe_load app.py',
      'test "$(cat edited staged untracked | uniq)" = mine && test ! -e removed',
      `node -e 'process.exit(require("dep") - 7)'`,
      'git -c core.fsmonitor=false diff --name-only HEAD | grep -q app.py',
      'echo made >output && rm edited',
      `! grep -s safe_load ${project.path('app.py')}`,
      `! grep -s A=1 .env ${project.path('.env')}`,
      `echo x >>${project.path('edited')}; ! touch node_modules/dep/x`,
    )
    expect(result.checks.filter(({passed, sandboxed}) => !passed || !sandboxed)).to.eql([])
    expect([code, result.checks.length]).to.eql([0, 8])
    expect(treeOf(project.root)).to.eql({...before, 'app.py': before['app.py'].replace(UNSAFE, SAFE)})
    expect([existsSync(marker), copiesOf(project)]).to.eql([false, []])
  })

  it('writes nothing when a check fails, even with --yes, and says whether the change is to blame', async () => {
    const project = projectOf()
    const {code, stderr} = await project.run(fixArguments(['grep yaml.load app.py', 'echo no network; exit 3']))
    expect([code, project.read('app.py'), copiesOf(project)]).to.eql([2, UNSAFE, []])
    expect(stderr).to.match(/failed {2}grep yaml.load app.py {2}\(exit 1\)\n +failed/)
    expect(stderr).to.match(/\(exit 3\)\n +\| no network\n +It fails without the change too/)
    expect(stderr).to.include('A check failed before any fix').and.not.include('Fixes 1 finding')
  })

  it('runs on the untouched tree first, leaves out the fix that fails with its output, and makes the rest', async () => {
    const project = projectOf({'b.py': `${UNSAFE}tagged = yaml.load(other)\n`})
    const check = 'if grep "tagged = yaml.safe" b.py; then echo unknown tag; exit 4; fi'
    const {code, result, stderr} = await fix(project, 'grep -q safe_load app.py', check)
    expect([code, project.read('app.py'), project.read('b.py')]).to.eql([0, SAFE, `${SAFE}tagged = yaml.load(other)\n`])
    expect(stderr).to.match(/^Checking without the change: grep/)
    expect(result.checks.map(({passed}: Record<string, string>) => passed)).to.eql([true, true])
    const [{finding, checks}] = result.left
    expect([finding, result.left.length]).to.eql([result.remaining[0], 1])
    expect(checks[0]).to.include({command: check, status: 4, failsUnchanged: false})
    expect(checks[0].output).to.include('unknown tag')
  })

  it('says when a fix fails only beside another', async () => {
    const project = projectOf({'b.py': UNSAFE})
    const {code, stderr} = await project.run(fixArguments(['grep -q yaml.load app.py b.py || { echo both; exit 1; }']))
    expect([code, project.read('app.py'), project.read('b.py')]).to.eql([0, SAFE, UNSAFE])
    expect(stderr).to.match(/Leaves out 1 fix\n +b.py:2: .*though not alone.\n +failed .*\n +\| both/)
  })

  it('exits 2 when every fix fails, and does not search when the check failed already', async () => {
    const project = projectOf({'b.py': UNSAFE})
    const each = await fix(project, '! grep safe_load app.py b.py')
    expect([each.code, each.result.status, each.result.left.length, each.result.fixed]).to.eql([
      2,
      'checks-failed',
      2,
      [],
    ])
    const broken = await fix(project, 'false')
    expect([broken.code, broken.result.left, broken.result.checks[0].failsUnchanged]).to.eql([2, [], true])
    expect([broken.stderr.match(/Checking/g)!.length, project.read('b.py')]).to.eql([2, UNSAFE])
  })

  it('fails a change that passes its check but adds a finding', async () => {
    const project = projectOf({'app.py': SAFE})
    const {code, result} = await apply(project, diffOf('app.py', SAFE, UNSAFE), '--check', 'true')
    expect([code, result.status, result.newFindings.length]).to.eql([2, 'checks-failed', 1])
  })

  it("runs in the workspace's own folder of a larger repository, and before the first commit", async () => {
    const project = projectOf({'sub/app.py': UNSAFE})
    project.git('init', '-q')
    const check = 'grep safe_load app.py && grep yaml.load ../app.py'
    expect((await project.json([...fixArguments([check]), '--workspace', 'sub'])).code).to.equal(0)
    expect([project.read('sub/app.py'), project.read('app.py')]).to.eql([SAFE, UNSAFE])
  })

  it('refuses with no sandbox, unless that is allowed, and needs no git', async () => {
    const project = projectOf()
    project.env.PATH = pathWith('sh', 'bash', 'grep')
    expect((await fix(project, 'true')).error.code).to.equal('sandbox_unavailable')
    const {result} = await project.json([...fixArguments(['grep safe_load app.py']), '--allow-unsandboxed'])
    expect(result.checks[0]).to.include({passed: true, sandboxed: false})
  })

  for (const signal of ['SIGINT', 'SIGKILL'] as const) {
    it(`leaves no worktree after ${signal}${signal === 'SIGKILL' ? ', once checks have run again' : ''}`, async () => {
      const project = projectOf().commit()
      const before = treeOf(project.root)
      const sleep = markedSleep()
      const {child, finished} = project.start(fixArguments([sleep.command]))
      await until(sleep.isRunning)
      expect(copiesOf(project)).to.have.length(1)
      child.kill(signal)
      await finished
      await until(() => !sleep.isRunning())
      expect(treeOf(project.root)).to.eql(before)
      if (signal === 'SIGKILL') await fix(project, 'true')
      expect(copiesOf(project)).to.eql([])
    })
  }
})

describe('patch fix with no --check', () => {
  needsPrograms('bwrap')
  const tested = (test: string) => projectOf({'b.py': UNSAFE, 'package.json': JSON.stringify({scripts: {test}})})

  async function answering(project: Project, answer: string) {
    const terminal = inTerminal(project, ['patch', 'fix'])
    await terminal.waitFor('Test the fixes with npm test, in the sandbox? [Y/n]')
    terminal.type(`${answer}\r`)
    const screen = await terminal.waitFor('Type APPLY', 90_000)
    terminal.type('APPLY\r')
    expect(await terminal.exited).to.equal(0)
    return screen
  }

  it("only names the project's tests where nobody is asked, and says what a rescan does not show", async () => {
    const project = tested('exit 1 # never run')
    expect((await project.json(['patch', 'fix', '--dry-run'])).result.suggestedChecks).to.eql(['npm test'])
    const {code, stderr} = await project.run(fixArguments([]))
    expect([code, project.read('app.py')]).to.eql([0, SAFE])
    expect(stderr).to.match(/a rescan does not show that the program still works.\n.* --check 'npm test'/)
  })

  it('runs them at a terminal if the user agrees', async () => {
    const project = tested('! grep safe_load b.py')
    expect(await answering(project, '')).to.match(/Leaves out 1 fix[^]*passed {2}npm test/)
    expect([project.read('app.py'), project.read('b.py')]).to.eql([SAFE, UNSAFE])
  })

  it('goes on without them if the user declines, or if they fail already', async () => {
    expect(await answering(tested('false'), 'n'))
      .to.include('The fixes are untested')
      .and.not.include('Checking')
    expect(await answering(tested('false'), 'y')).to.match(/fail before any fix[^]*Fixes 2 findings/)
  })
})
