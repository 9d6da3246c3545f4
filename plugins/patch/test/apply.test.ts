import {chmodSync, renameSync, rmSync, statSync} from 'node:fs'
import {expect} from 'chai'
import {scratchFolder} from '../../../test/support/cli.ts'
import {SourceProject} from '../../../test/support/source-project.ts'
import {fakeSecret} from '../../../test/support/fake-secrets.ts'
import {needsPrograms} from '../../../test/support/programs.ts'
import {apply, diffOf, fenced, numbered, text, treeOf, writeEvents} from './support.ts'

const undo = (project: SourceProject, ...args: string[]) => project.json(['patch', 'undo', '--yes', ...args])

describe('patch apply', () => {
  needsPrograms('git')

  it("makes every kind of change in git's diff on a machine without git, and undoes it", async () => {
    const files = {'run.sh': 'echo a\n', 'tool.py': 'pass\n', 'old/name.txt': numbered(20), 'gone.txt': 'bye\n'}
    const [source, project] = [new SourceProject(files), new SourceProject(files)]
    for (const each of [source, project]) chmodSync(each.path('run.sh'), 0o755)
    source.commit().write({'run.sh': 'echo b\n', 'deep/er/né w.txt': 'new\n', empty: '', 'old/name.txt': numbered(21)})
    renameSync(source.path('old/name.txt'), source.path('name.txt'))
    for (const path of ['gone.txt', 'old']) rmSync(source.path(path), {recursive: true})
    chmodSync(source.path('tool.py'), 0o755)
    const diff = source.commit().git('show', '-M')
    rmSync(source.path('.git'), {recursive: true})

    const before = treeOf(project.root)
    project.env.PATH = scratchFolder()
    const {code, result} = await apply(project, diff)
    expect(code).to.equal(0)
    expect(treeOf(project.root)).to.eql(treeOf(source.root))
    expect(result.files.map(({status}) => status)).to.include.members(['added', 'deleted', 'renamed', 'modified'])
    expect(writeEvents(project).map(({kind}) => kind)).to.eql(['write.proposed', 'write.approved', 'write.applied'])
    expect((await undo(project)).code).to.equal(0)
    expect(treeOf(project.root)).to.eql(before)
  })

  it("leaves a repository's index and branches alone, in a workspace below its top", async () => {
    const project = new SourceProject({'app/f': 'a\n'}).commit()
    const before = treeOf(project.path('.git'))
    await apply(project, diffOf('f', 'a\n', 'b\n'), '--workspace', 'app')
    expect(project.read('app/f')).to.equal('b\n')
    expect(treeOf(project.path('.git'))).to.eql(before)
  })

  it('writes nothing if one hunk does not fit', async () => {
    const project = new SourceProject({f: 'a\n', g: 'a\n'})
    const {code, error} = await apply(project, diffOf('f', 'a\n', 'b\n') + diffOf('g', 'other\n', 'b\n'))
    expect([code, error.code, project.read('f')]).to.eql([1, 'patch_conflict', 'a\n'])
  })

  it('prints the true diff but writes nothing, with nobody to ask or with --dry-run', async () => {
    const project = new SourceProject({f: 'a\nb\n'})
    const input = fenced(text('--- f', '+++ f', '@@', '-b', '+B'))
    const unasked = await project.run(['patch', 'apply', '-'], {input})
    expect(unasked.code).to.equal(1)
    expect(unasked.stderr).to.include('Pass --yes').and.include('3 repairs')
    const dry = await project.run(['patch', 'apply', '-', '--dry-run'], {input})
    expect([dry.code, dry.stdout]).to.eql([0, `diff --git a/f b/f\n${diffOf('f', 'a\nb\n', 'a\nB\n')}`])
    expect(project.read('f')).to.equal('a\nb\n')
  })

  it('warns of a secret that it would add, and neither shows nor journals the value', async () => {
    const token = fakeSecret('github-personal-token')
    const project = new SourceProject({'a.js': 'run()\n'})
    const input = diffOf('a.js', 'run()\n', `run('${token}')\n`)
    const {stdout, stderr} = await project.run(['patch', 'apply', '-', '--dry-run'], {input})
    expect(stderr).to.include('this change adds 1 finding').and.include('a.js:1')
    expect(stdout + stderr + project.storedText()).not.to.include(token)
  })
})

describe('patch check', () => {
  it('reads a diff that was saved as UTF-16, and writes nothing', async () => {
    const saved = Buffer.from(`\ufeff${diffOf('f', 'é\n', 'b\n').replaceAll('\n', '\r\n')}`, 'utf16le')
    const project = new SourceProject({f: 'é\n', 'x.diff': saved})
    const {code, result} = await project.json(['patch', 'check', 'x.diff'])
    expect([code, result.applied, project.read('f')]).to.eql([0, false, 'é\n'])
    expect(result.files[0]).to.include({path: 'f', status: 'modified'})
  })
})

describe('patch undo and patch log', () => {
  const original = numbered(20)
  const patched = original.replace('line 10\n', 'ten\n')

  it('spares later edits, even on the next line, and a later change of mode', async () => {
    const project = new SourceProject({f: original})
    await apply(project, diffOf('f', original, patched))
    const edit = (content: string) => `top\n${content.replace('line 11\n', 'mine\n')}`
    chmodSync(project.write({f: edit(patched)}).path('f'), 0o700)
    expect((await undo(project)).code).to.equal(0)
    expect(project.read('f')).to.equal(edit(original))
    expect(statSync(project.path('f')).mode & 0o777).to.equal(0o700)
  })

  it('refuses as a whole if a later edit is in the same lines, or in a file that it would delete', async () => {
    const project = new SourceProject({f: original})
    await apply(project, diffOf('f', original, patched) + diffOf('new', undefined, 'x\n'))
    for (const files of [{f: patched.replace('ten', 'TEN')}, {f: patched, new: 'x\nmine\n'}]) {
      const before = treeOf(project.write(files).root)
      expect((await undo(project)).error.code).to.equal('patch_conflict')
      expect(treeOf(project.root)).to.eql(before)
    }
  })

  it('steps back through the log of its own workspace', async () => {
    const project = new SourceProject({f: 'a\n', 'other/x': ''})
    const first = (await apply(project, diffOf('f', 'a\n', 'b\n'))).result.changeId
    await apply(project, diffOf('f', 'b\n', 'c\n'))
    expect((await undo(project, '--workspace', 'other')).error.code).to.equal('not_found')
    await undo(project)
    expect(project.read('f')).to.equal('b\n')
    expect((await undo(project)).result.undoes).to.equal(first)
    expect(project.read('f')).to.equal('a\n')

    const {changes} = (await project.json(['patch', 'log'])).result
    expect(changes.map(({undone}) => undone)).to.eql([false, false, true, true])
    expect((await project.run(['patch', 'log', first])).stdout).to.include('-a\n+b\n')
  })
})
