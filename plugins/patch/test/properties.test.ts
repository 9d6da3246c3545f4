import {execFileSync} from 'node:child_process'
import {readFileSync} from 'node:fs'
import {expect} from 'chai'
import fc from 'fast-check'
import {decodeExact, encodeExact} from '../src/diff/text.ts'
import {describePlan} from '../src/gate/candidate.ts'
import {isCliError} from '../../../src/contracts/src/index.ts'
import {needsPrograms} from '../../../test/support/programs.ts'
import {inProcess} from './in-process.ts'
import {type Case, caseOf, printed, seeded, sideOf, spoil, SPOILERS} from './spoil.ts'

const seed = Number(process.env.SEED ?? 221)
const runs = (usual: number) => ({seed, numRuns: usual * Number(process.env.RUNS_FACTOR ?? 1)})

/** Few enough that passages repeat, and with lines that look like a diff's own. */
const WORDS = [
  '',
  '',
  'a',
  'b',
  '}',
  'call(x)',
  '-- note',
  '++ i',
  '- item',
  '+ 1',
  '@@ x',
  'é = "日本"',
  'diff --git a b',
]
const line = fc.oneof(
  fc.constantFrom(...WORDS),
  fc.nat(40).map((number) => `line${number}`),
)
const indented = fc.tuple(fc.nat(2), line).map(([depth, text]) => text && '  '.repeat(depth) + text)

/** A file and an edited version of it. */
function editOf<Line>(lines: fc.Arbitrary<Line>) {
  const splice = fc.tuple(fc.nat(), fc.nat(3), fc.array(lines, {maxLength: 3}))
  return fc
    .tuple(fc.array(lines, {minLength: 1, maxLength: 40, size: 'max'}), fc.array(splice, {minLength: 1, maxLength: 3}))
    .map(([before, splices]) => {
      const after = splices.reduce(
        (all, [at, count, added]) => all.toSpliced(at % (all.length + 1), count, ...added),
        before,
      )
      return [before, after]
    })
}

const textOf = (lines: string[]) => lines.map((text) => `${text}\n`).join('')

/** A spoiled hunk can be, word for word, a true hunk for another place. Nothing could tell it from one. */
function pointsElsewhere(clean: Case, spoiled: Case) {
  const lines = clean.before.split('\n')
  return spoiled.hunks.some((hunk, index) => {
    const [wanted, meant] = [sideOf(hunk, '-'), clean.hunks[index].oldStart - 1]
    const fits = (at: number) => wanted.every((text, offset) => lines[at + offset]?.trimEnd() === text.trimEnd())
    const exactly = (at: number) => wanted.every((text, offset) => lines[at + offset] === text)
    const elsewhere = (test: typeof fits) => [...lines.keys()].some((at) => at !== meant && test(at))
    const stated = hunk.oldStart - 1
    return (
      (stated !== meant && fits(stated)) || (!fits(meant) && elsewhere(fits)) || (!exactly(meant) && elsewhere(exactly))
    )
  })
}

describe('placing a diff, for any edit', () => {
  needsPrograms('git')
  let gate: Awaited<ReturnType<typeof inProcess>>
  before(async () => (gate = await inProcess()))

  it('gives the intended file or a refusal, however the diff is spoiled', async () => {
    const spoilers = fc.subarray(Object.keys(SPOILERS), {minLength: 1, maxLength: 3})
    const tally = {placed: 0, refused: 0}
    const property = fc.asyncProperty(editOf(indented), spoilers, fc.nat(), async ([before, after], names, salt) => {
      const clean = caseOf('file.txt', textOf(before), textOf(after))
      const item = clean.hunks.length > 0 && spoil(clean, names, seeded(salt))
      fc.pre(item && !pointsElsewhere(clean, item))
      try {
        expect((await gate.placed(item.path, item.before, printed(item))).text, printed(item)).to.equal(item.after)
        tally.placed++
      } catch (error) {
        if (!isCliError(error)) throw error
        tally.refused++
      }
    })
    await fc.assert(property, runs(1500))
    expect(tally.refused, 'refusing everything would pass too').to.be.below(tally.placed / 10)
  })

  it("applies git's own diff of any bytes exactly, and shows a diff that git applies to the same effect", async () => {
    const {project, context, plan} = gate
    const ending = fc.constantFrom('\n', '\n', '\r\n')
    const bytes = fc.tuple(fc.oneof(indented, fc.constantFrom('\xe9t\xe9', '\tx ', '```', '\\ y', 'a\rb')), ending)
    const edit = fc.tuple(
      editOf(bytes.map(([text, end]) => Buffer.from(text + end, /日/.test(text) ? 'utf8' : 'latin1'))),
      fc.nat(3),
      fc.nat(3),
    )
    const property = fc.asyncProperty(edit, async ([sides, cuts, contextLines]) => {
      const [before, after] = sides.map((lines, side) =>
        Buffer.concat(lines).subarray(0, (cuts >> side) & 1 ? -1 : undefined),
      )
      // A file that has one kind of line ending keeps it, whatever the diff says.
      const endings = (bytes: Buffer) => new Set(bytes.toString().match(/\r?\n/g))
      fc.pre(
        !before.equals(after) &&
          (endings(before).size !== 1 || endings(Buffer.concat([before, Buffer.of(0), after])).size === 1),
      )
      project.write({'a/f': before, 'b/f': after, f: before})
      const options = {cwd: project.root, env: project.env}
      // t221b:allow[js-shell-command] The only piece that varies is a number.
      const diff = execFileSync(
        'sh',
        ['-c', `git diff --no-index --no-prefix -U${contextLines} a/f b/f || true`],
        options,
      )
      const planned = await plan({kind: 'diff', diff})
      expect(planned.changes[0].after!.bytes.toString('latin1'), diff.toString()).to.equal(after.toString('latin1'))
      expect(
        planned.repairs.filter(({kind}) => kind !== 'position'),
        diff.toString(),
      ).to.eql([])

      execFileSync('git', ['apply'], {
        ...options,
        stdio: 'pipe',
        input: encodeExact((await describePlan(planned, context)).exactDiff),
      })
      expect(readFileSync(project.path('f'))).to.eql(after)
    })
    await fc.assert(property, runs(100))
  })

  it('takes any bytes to text and back', () => {
    const marks = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff])
    const pieces = fc.array(fc.oneof(fc.uint8Array({maxLength: 4}), fc.string({unit: 'binary'}).map(Buffer.from)))
    const property = fc.property(marks, pieces, (mark, rest) => {
      const bytes = Buffer.concat([Buffer.from(mark), ...rest])
      const {text, encoding} = decodeExact(bytes)
      expect(encodeExact(text, encoding)).to.eql(bytes)
    })
    fc.assert(property, runs(1000))
  })
})
