import {spawnSync} from 'node:child_process'
import {chmodSync, renameSync, rmSync} from 'node:fs'
import {expect} from 'chai'
import {isCliError} from '../../../src/contracts/src/index.ts'
import {SourceProject} from '../../../test/support/source-project.ts'
import {needsPrograms} from '../../../test/support/programs.ts'
import {inProcess} from './in-process.ts'
import {type Random, seeded} from './spoil.ts'
import {diffOf, fenced, numbered, refusalOf, text} from './support.ts'

const SEED = Number(process.env.SEED ?? 221)
const HEADER = '--- a/f\n+++ b/f\n'

function edited(content: string, random: Random) {
  const lines = content.split(/(?<=\n)/)
  for (let count = 1 + random(3); count > 0; count--) {
    const added = Array.from({length: 1 + random(2)}, () => `run(${random(1000)})\n`)
    lines.splice(random(lines.length + 1), random(3), ...added.slice(random(2)))
  }
  return lines.join('')
}

/** The lengths at which a beginning of the diff is accepted, each with the repairs that it gets. */
async function acceptedCuts(files: Record<string, string>, diff: string, from = 1) {
  const {plan} = await inProcess(new SourceProject(files))
  const accepted = new Map<number, string[]>()
  for (let length = from; length <= diff.length; length++) {
    try {
      const {repairs} = await plan({kind: 'diff', diff: diff.slice(0, length)})
      accepted.set(
        length,
        repairs.map(({kind}) => kind),
      )
    } catch (error) {
      if (!isCliError(error)) throw error
    }
  }
  expect(accepted.has(diff.length), `the whole of\n${diff}`).to.equal(true)
  return accepted
}

/** Only a cut where something ends, or just before its newline, leaves a text that could have been meant. */
function expectOnlyAt(boundary: RegExp, cuts: Iterable<number>, diff: string) {
  for (const length of cuts) {
    const rest = diff.slice(length).replace(/^\n/, '')
    expect(rest === '' || boundary.test(rest), `cut after:\n${diff.slice(0, length)}`).to.equal(true)
  }
}

describe('a diff that is cut short', () => {
  needsPrograms('git', 'diff')
  const FILES = {f: numbered(24), g: numbered(5)}

  it("is refused at every byte of git's diff, but between hunks, where it is pointed out", async () => {
    const random = seeded(SEED)
    for (let round = 0; round < 6; round++) {
      const source = new SourceProject(FILES).commit().write({f: edited(FILES.f, random), g: edited(FILES.g, random)})
      const diff = source.git('diff', `-U${[3, 3, 3, 1, 2, 0][round]}`)
      const cuts = await acceptedCuts(FILES, diff)
      expectOnlyAt(/^(?:diff --git|@@ -)/, cuts.keys(), diff)
      for (const [length, repairs] of cuts) {
        expect(repairs.includes('incomplete')).to.equal(/^\n?@@/.test(diff.slice(length)))
      }
    }
  })

  it('is refused in the headers and lines of new, deleted, renamed and empty files', async () => {
    const files = {a: numbered(9), gone: 'bye\n', mode: 'x\n', same: 'kept\n', tail: 'a\n'}
    const source = new SourceProject(files).commit()
    source.write({a: numbered(10), empty: '', fresh: 'one\ntwo\n', tail: 'b\n'})
    for (const path of ['a', 'same']) renameSync(source.path(path), source.path(`${path}-moved`))
    rmSync(source.path('gone'))
    chmodSync(source.path('mode'), 0o755)
    const diff = source.commit().git('show', '-M', '--format=')
    expectOnlyAt(/^diff --git/, (await acceptedCuts(files, diff)).keys(), diff)
  })

  it("is refused at every byte of diff's own output, which has no index line", async () => {
    const random = seeded(SEED)
    for (let round = 0; round < 3; round++) {
      const changed = {'b/f': edited(FILES.f, random), 'b/g': edited(FILES.g, random)}
      const {root} = new SourceProject({'a/f': FILES.f, 'a/g': FILES.g, ...changed})
      const diff = spawnSync('diff', ['-ru', 'a', 'b'], {cwd: root, encoding: 'utf8'}).stdout
      expectOnlyAt(/^(?:diff -ru|@@ -)/, (await acceptedCuts(FILES, diff)).keys(), diff)
    }
  })

  const plain = diffOf('f', FILES.f, FILES.f.replace('line 9\n', 'run(9)\n')) + diffOf('g', FILES.g, numbered(4))
  const block = (path: string) => text(path, '<<<<<<< SEARCH', 'line 2', '=======', 'two', '>>>>>>> REPLACE')
  const update = (path: string) => text(`*** Update File: ${path}`, '@@', ' line 1', '-line 2', '+two')
  for (const [form, diff, boundary] of [
    ['a diff with bare headers', plain, /^--- /],
    ['a fenced reply', fenced(plain.replace(/^@@.*/gm, '@@')), /^$/],
    ['SEARCH/REPLACE blocks', block('f') + block('g'), /^g\n/],
    ['"Begin Patch" sections', `*** Begin Patch\n${update('f')}${update('g')}*** End Patch\n`, /^$/],
  ] as const) {
    it(`is refused at every byte of ${form}`, async () => {
      expectOnlyAt(boundary, (await acceptedCuts(FILES, diff)).keys(), diff)
    })
  }

  it('is called cut short, with or without counts', async () => {
    const {placed} = await inProcess()
    const start = text(' line 5', ' line 6', ' line 7', '-line 8')
    for (const hunk of [
      `@@ -5,7 +5,7 @@\n${start}`,
      `@@ -5,7 +5,7 @@\n${start}+ei`,
      `@@ -5,7 +5,7 @@\n${start}+ei\n`,
      `@@ -1 +1 @@\n-line 1\n+one\n@@ -5,7 +5,7 @@\n${start}+eight\n li`,
      `@@\n${start}`,
      `@@\n${start}+ei`,
      '@@ -24 +24 @@\n-line 24\n+run("a',
    ]) {
      expect((await refusalOf(placed('f', FILES.f, HEADER + hunk))).message, hunk).to.include('cut short')
    }
  })

  it('is not taken for a whole one that is miscounted, trimmed or followed by a word', async () => {
    const {placed} = await inProcess()
    const before = text('a', 'b', 'c', 'd', 'e', '', 'g', 'h', 'i', 'j', 'k', 'l')
    const change = text(' a', '-b', '+B')
    for (const diff of [
      `${HEADER}@@ -1,9 +1,10 @@\n${change} c\n d\n e\n`,
      `${HEADER}@@ -1,40 +1,40 @@\n${change}`,
      fenced(`${HEADER}@@ -1,5 +1,5 @@\n${change}`),
      `${HEADER}@@ -1,6 +1,6 @@\n${change} c\n d\n e`,
      `${HEADER}@@\n-b\n+B`,
      `${HEADER}@@\n${change}\`\`\`\n`,
      `${text('f', '<<<<<<< SEARCH', 'b', '=======', 'B', '>>>>>>> REPLACE')}Done.`,
    ]) {
      expect((await placed('f', before, diff)).text, diff).to.equal(before.replace('b', 'B'))
    }
  })

  it("is not taken for git's diff with raised counts, or without its last newline", async () => {
    const {placed} = await inProcess()
    for (const after of [FILES.f.replace('line 9\n', 'nine\n'), `${FILES.f}more (\n`]) {
      const diff = new SourceProject(FILES).commit().write({f: after}).git('diff')
      for (const spoiled of [diff.trimEnd(), diff.replace(/,\d+ (\+\d+),\d+/, ',12 $1,13')]) {
        expect((await placed('f', FILES.f, spoiled)).text, spoiled).to.equal(after)
      }
    }
  })
})
