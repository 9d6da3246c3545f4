// The ways in which models spoil a diff, shared by the property tests and the benchmark.
import {structuredPatch} from 'diff'

/** A whole number from 0 up to `bound`. */
export type Random = (bound: number) => number

export function seeded(seed: number): Random {
  let state = seed >>> 0
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((Math.imul(state ^ (state >>> 15), 2246822507) >>> 0) / (2 ** 32 / bound))
  }
}

export interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  lines: string[]
}

/** An edit of one file, and the diff that is meant to make it. */
export interface Case {
  path: string
  before: string
  after: string
  hunks: Hunk[]
  prefixes: [string, string]
  bare?: boolean
  blocks?: boolean
  /** Applied in turn to the printed diff. */
  finishes: ((text: string) => string)[]
}

export function caseOf(path: string, before: string, after: string): Case {
  const {hunks} = structuredPatch(path, path, before, after, '', '', {context: 3})
  return {path, before, after, hunks, prefixes: ['a/', 'b/'], finishes: []}
}

export const sideOf = (hunk: Hunk, sign: '-' | '+') =>
  hunk.lines.filter((line) => line === '' || line[0] === ' ' || line[0] === sign).map((line) => line.slice(1))

export function printed({path, hunks, prefixes, bare, blocks, finishes}: Case) {
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`
  const header = (hunk: Hunk) => `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`
  const block = (hunk: Hunk) => [
    path,
    '<<<<<<< SEARCH',
    ...sideOf(hunk, '-'),
    '=======',
    ...sideOf(hunk, '+'),
    '>>>>>>> REPLACE',
  ]
  const rows = blocks
    ? hunks.flatMap(block)
    : [
        `--- ${prefixes[0]}${path}`,
        `+++ ${prefixes[1]}${path}`,
        ...hunks.flatMap((hunk) => [bare ? '@@' : header(hunk), ...hunk.lines]),
      ]
  return finishes.reduce((text, finish) => finish(text), `${rows.join('\n')}\n`)
}

const mapHunks = (item: Case, change: (hunk: Hunk) => Partial<Hunk>): Case => ({
  ...item,
  hunks: item.hunks.map((hunk) => ({...hunk, ...change(hunk)})),
})

const mapTexts = (item: Case, change: (text: string, sign: string) => string) =>
  mapHunks(item, ({lines}) => ({
    lines: lines.map((line) => (/^[-+ ]/.test(line) ? line[0] + change(line.slice(1), line[0]) : line)),
  }))

const finished = (item: Case, finish: (text: string) => string) => ({...item, finishes: [...item.finishes, finish]})
const nonZero = (random: Random, bound: number) => (1 + random(bound)) * (random(2) ? 1 : -1)

function dedented(item: Case) {
  return mapHunks(item, ({lines}) => {
    const indents = lines.filter((line) => /^[-+ ]\s*\S/.test(line)).map((line) => /^.([ \t]*)/.exec(line)![1])
    const [shortest = ''] = indents.toSorted((a, b) => a.length - b.length)
    const shared = indents.every((indent) => indent.startsWith(shortest)) ? shortest.length : 0
    return {lines: lines.map((line) => (/^[-+ ]\s*\S/.test(line) ? line[0] + line.slice(1 + shared) : line))}
  })
}

/** In the order in which several can be applied. Each keeps the intended result, or changes it along with the file. */
export const SPOILERS: Record<string, (item: Case, random: Random) => Case> = {
  'wrong counts': (item, random) =>
    mapHunks(item, (hunk) => ({
      oldLines: Math.max(1, hunk.oldLines + nonZero(random, 4)),
      newLines: Math.max(1, hunk.newLines + nonZero(random, 4)),
    })),
  'wrong line numbers': (item, random) =>
    mapHunks(item, (hunk) => {
      const shift = nonZero(random, 40)
      return {oldStart: Math.max(1, hunk.oldStart + shift), newStart: Math.max(1, hunk.newStart + shift)}
    }),
  'bare @@': (item) => ({...item, bare: true}),
  'no a/ prefixes': (item) => ({...item, prefixes: ['', '']}),
  'trailing space': (item, random) =>
    mapTexts(item, (text, sign) =>
      sign === '+' ? text : text.trimEnd() + ' '.repeat(random(3) === 0 ? 1 + random(2) : 0),
    ),
  'tabs and spaces': (item) =>
    mapTexts(item, (text) =>
      /^\t/m.test(item.before)
        ? text.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length))
        : text.replace(/^(?: {2})+/, (spaces) => '\t'.repeat(spaces.length / 2)),
    ),
  'outer indentation lost': dedented,
  'blank context without its space': (item) =>
    mapHunks(item, ({lines}) => ({lines: lines.map((line) => (line === ' ' ? '' : line))})),
  'SEARCH/REPLACE': (item) => ({...item, blocks: true}),
  'prose and fences': (item, random) => {
    const [open, close] = random(3) === 0 ? ['', ''] : ['```diff\n', '```\n']
    const summary = 'This does two things:\n\n- Checks the input\n- Keeps the `old` behaviour\n'
    return finished(item, (text) => `Here is the change:\n\n${open}${text}${close}\n${summary}`)
  },
  'LF diff, CRLF file': (item) => ({
    ...item,
    before: item.before.replaceAll('\n', '\r\n'),
    after: item.after.replaceAll('\n', '\r\n'),
  }),
  'CRLF diff': (item) => finished(item, (text) => text.replaceAll('\n', '\r\n')),
  'final newline cut': (item) => finished(item, (text) => text.replace(/\r?\n$/, '')),
}

const REINDENTING = ['tabs and spaces', 'outer indentation lost']

const showsInOldLines = (clean: Hunk, spoiled: Hunk) =>
  sideOf(clean, '-').some((text, line) => text.trim() && text !== sideOf(spoiled, '-')[line])

/**
 * Reindenting that touches only added lines leaves a true diff of some other edit, which no tool could tell apart.
 * A diff's hunks vouch for each other, while each SEARCH block stands alone.
 */
function isHidden(clean: Case, spoiled: Case, asBlocks: boolean) {
  const touched = clean.hunks.flatMap((hunk, at) =>
    hunk.lines.join() === spoiled.hunks[at].lines.join() ? [] : [showsInOldLines(hunk, spoiled.hunks[at])],
  )
  return asBlocks ? touched.includes(false) : !touched.includes(true)
}

/** Undefined if one of the spoilers finds nothing to spoil. */
export function spoil(clean: Case, names: readonly string[], random: Random) {
  let item = clean
  for (const [name, spoiler] of Object.entries(SPOILERS)) {
    if (!names.includes(name)) continue
    const next = spoiler(item, random)
    if (
      REINDENTING.includes(name) &&
      next.hunks.some(({lines}, at) => lines.join() !== item.hunks[at].lines.join()) &&
      isHidden(item, next, names.includes('SEARCH/REPLACE'))
    )
      return undefined
    if (names.length === 1 && printed(next) === printed(item) && next.before === item.before) return undefined
    item = next
  }
  return item
}
