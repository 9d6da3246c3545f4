import {cpSync, readdirSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import type {LeftFinding} from '../../src/contracts/src/generated/commands/patch-fix.ts'
import {Project, ROOT, scratchFolder} from '../support/cli.ts'
import {text} from '../../plugins/patch/test/support.ts'

describe("a scanner's offers", () => {
  const project = new Project()
  before(async () => {
    const folder = scratchFolder()
    cpSync(join(ROOT, 'fixtures/plugins/offering'), folder, {recursive: true})
    const {code, stderr} = await project.run(['plugins', 'link', folder, '--no-install'])
    expect(code, stderr).to.equal(0)
  })
  beforeEach(() => readdirSync(project.root).forEach((name) => rmSync(project.path(name), {recursive: true})))

  const FIX = ['patch', 'fix']
  async function fix(files: Record<string, string>) {
    const {code, result} = await project.write(files).json([...FIX, '--yes'])
    expect(code).to.equal(0)
    const left = result.left.map(({finding, reason}: LeftFinding) => `${finding.path}:${finding.line} ${reason}`).sort()
    return {result, left, fixed: result.fixed.map(({path, line}: Record<string, string>) => `${path}:${line}`)}
  }

  it('are made together: an equal edit once, and insertions at one offset in order', async () => {
    const {result, fixed} = await fix({f: text('BAD(good)', 'BAD(other)', 'BAD(good)')})
    expect(project.read('f')).to.equal(text('use a', 'use b', 'OK(good)', 'OK(other)', 'OK(good)'))
    expect(fixed).to.eql(['f:1', 'f:2', 'f:3'])
    expect(result.fixes[1]).to.eql({
      summary: 'Mend it the other way',
      caveat: 'Set B first.',
      fingerprints: [result.fixed[1].fingerprint],
    })
  })

  it('make an edit that has a quorum only if enough of them are kept', async () => {
    await fix({f: text('use old', 'BAD(last)', 'BAD(last)'), g: text('use old', 'BAD(last)')})
    expect([project.read('f'), project.read('g')]).to.eql([text('OK(last)', 'OK(last)'), text('use old', 'OK(last)')])
  })

  it("are judged one by one, so that a bad one does not cost its file's others", async () => {
    const ways = ['good', 'useless', 'good', 'harmful', 'lower', 'distant', 'good']
    const {left, fixed} = await fix({f: text(...ways.map((way) => `BAD(${way})`))})
    expect(project.read('f')).to.equal(text('use a', ...ways.map((way) => `${way === 'good' ? 'OK' : 'BAD'}(${way})`)))
    expect(fixed).to.eql(['f:1', 'f:3', 'f:7'])
    expect(left).to.eql([
      'f:3 A rescan still finds it after its fix.',
      'f:5 A rescan shows that its fix would add EVIL in f.',
      'f:6 A rescan still finds it after its fix, as medium.',
      'f:7 A rescan shows that its fix would add EVIL in f.',
    ])
  })

  it("may be in another file than the finding's, and may serve several findings", async () => {
    const {result, fixed} = await fix({f: text('BAD(elsewhere)'), g: text('BAD(elsewhere)'), guard: text('x')})
    expect([fixed, project.read('guard'), result.fixes.length]).to.eql([['f:1', 'g:1'], text('GUARD', 'x'), 1])
  })

  it('are left with a reason if they overlap, are malformed or stale, or touch a guarded path', async () => {
    const ways = ['guarded', 'stale', 'beyond', 'shapeless', 'declined']
    const files = Object.fromEntries(ways.map((way) => [way, text(`BAD(${way})`)]))
    const {left, fixed} = await fix({...files, wide: text('BAD(wide) BAD(good)')})
    expect(fixed).to.eql(['wide:1'])
    expect(left).to.eql([
      'beyond:1 The offering scanner gave no usable edit for it.',
      'declined:1 A column name cannot be a parameter.',
      "guarded:1 .git/config is inside .git, which is git's own.",
      'shapeless:1 The offering scanner gave no usable edit for it.',
      'stale:1 stale changed after it was scanned. Run patch fix again.',
      "wide:1 Its fix overlaps another finding's. Run patch fix again.",
    ])
    for (const way of ways) expect(project.read(way)).to.equal(files[way])
  })

  it('are not taken for fixed when their scanner fails in the rescan', async () => {
    const {left, fixed} = await fix({f: text('BAD(crash)')})
    expect([fixed, project.read('f')]).to.eql([[], text('BAD(crash)')])
    expect(left[0]).to.include('No rescan could confirm its fix')
  })

  it('are kept if a scanner named in --with makes only a low finding of the new code, which is then listed', async () => {
    const {result} = await project.write({f: text('BAD(noted)')}).json([...FIX, '--yes', '--with', 'offering'])
    expect([result.fixed.length, result.newFindings, result.remaining[0].rule]).to.eql([1, [], 'EVIL'])
  })

  it('have their words in the review', async () => {
    const {stderr} = await project.write({f: text('BAD(other)', 'BAD(declined)')}).run([...FIX, '--dry-run'])
    expect(stderr).to.match(/Fix: Mend it the other way\n[^]*f:1: Set B first\.\n[^]*f:2 .*\n +A column name cannot/)
  })
})
