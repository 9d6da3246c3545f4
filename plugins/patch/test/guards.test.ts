import {linkSync, readFileSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {scratchFolder} from '../../../test/support/cli.ts'
import {SourceProject} from '../../../test/support/source-project.ts'
import {inProcess} from './in-process.ts'
import {apply, diffOf, refusalOf, text, treeOf, writeEvents} from './support.ts'

describe('the guard on paths', () => {
  const outside = scratchFolder()
  const project = new SourceProject({'ok.txt': 'a\n', 'real/x': 'a\n', '.env': 'a\n'}).write({victim: 'a\n'}, outside)
  symlinkSync(outside, project.path('out'))
  symlinkSync('real', project.path('alias'))
  symlinkSync(join(outside, 'victim'), project.path('link'))
  symlinkSync(join(outside, 'absent'), project.path('dangling'))
  let gate: Awaited<ReturnType<typeof inProcess>>
  before(async () => (gate = await inProcess(project)))

  const PATHS = [
    ...['../x', 'real/../../x', '..\\x', '~/x', join(outside, 'victim')],
    ...['out/victim', 'out/new', 'alias/x', 'link', 'dangling'],
    ...['.git/hooks/pre-commit', '.GIT/config', 'sub/.git/config', '.git', 'git~1/config', '.g\u200cit/config'],
    ...['.env', 'app/.env.local', '.ENV', 'tls/server.key', 'id_ed25519', '.ssh/config', '.npmrc'],
    ...['.terminal221b/config.json', 'a\x1b[2Jb', 'a\u202eb'],
  ]
  for (const path of PATHS) {
    it(`refuses ${JSON.stringify(path.replace(outside, '/outside'))} in every form of change`, async () => {
      const diffs = [
        text('--- /dev/null', `+++ ${path}`, '@@', '+x'),
        text(`--- ${path}`, '+++ /dev/null', '@@', '-a'),
        // A second file, with no "diff --git" line of its own.
        `diff --git a/ok.txt b/ok.txt\n${diffOf('ok.txt', 'a\n', 'b\n')}${text(`--- ${path}`, `+++ ${path}`, '@@ -1 +1 @@', '-a', '+b')}`,
        text('diff --git a/ok.txt b/moved', 'rename from ok.txt', `rename to ${path}`),
        text('diff --git a/moved b/new', `rename from ${path}`, 'rename to new'),
        text('diff --git a/moved b/new', `copy from ${path}`, 'copy to new'),
        text(path, '<<<<<<< SEARCH', 'a', '=======', 'b', '>>>>>>> REPLACE'),
      ]
      for (const proposal of [
        ...diffs.map((diff) => ({kind: 'diff', diff}) as const),
        {kind: 'edit', path, old: 'a', new: 'b'} as const,
        {kind: 'write', path, content: 'b'} as const,
      ]) {
        expect((await refusalOf(gate.plan(proposal))).code, JSON.stringify(proposal)).to.equal('path_refused')
      }
    })
  }

  it('refuses to make a link or a submodule', async () => {
    for (const mode of [120000, 160000]) {
      const diff = `diff --git a/n b/n\nnew file mode ${mode}\n${diffOf('n', undefined, 'x\n')}`
      expect((await refusalOf(gate.plan({kind: 'diff', diff}))).code).to.equal('path_refused')
    }
  })

  it('admits names that only look forbidden', async () => {
    for (const path of ['.env.example', '.github/ci.yml', '.gitignore', 'a..b', 'my notes/日本.txt', '-rf']) {
      const {changes} = await gate.plan({kind: 'diff', diff: text('--- /dev/null', `+++ b/${path}`, '@@', '+x')})
      expect(changes.map((change) => change.path)).to.eql([path])
    }
  })

  it('writes none of a diff that has one refused path, and journals why', async () => {
    const other = new SourceProject({'ok.txt': 'a\n'})
    const before = treeOf(other.root)
    const {code, error} = await apply(other, diffOf('ok.txt', 'a\n', 'b\n') + diffOf('.env', undefined, 'A=1\n'))
    expect([code, error.code]).to.eql([1, 'path_refused'])
    expect(treeOf(other.root)).to.eql(before)
    expect(writeEvents(other).map(({kind}) => kind)).to.eql(['write.refused'])
  })

  it('does not write through a hard link to a file elsewhere', async () => {
    const other = new SourceProject()
    linkSync(join(outside, 'victim'), other.path('hard'))
    await apply(other, diffOf('hard', 'a\n', 'b\n'))
    expect([other.read('hard'), readFileSync(join(outside, 'victim'), 'utf8')]).to.eql(['b\n', 'a\n'])
  })
})
