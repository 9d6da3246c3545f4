import {CliError} from '@terminal221b/contracts'
import {withoutEnding} from '../diff/text.ts'

/** How closely a hunk's lines resemble the file's, from the strictest. Line endings count in none. */
export const MATCH_LEVELS = ['exact', 'trailing-space', 'indentation'] as const
export type MatchLevel = (typeof MATCH_LEVELS)[number]

// A model is shown U+FFFD for bytes that are not UTF-8.
const readable = (text: string): string => text.toWellFormed().replace(/\ufffd+/g, '\ufffd')

const KEYS: Record<MatchLevel, (text: string) => string> = {
  exact: (text) => text,
  'trailing-space': (text) => readable(text).trimEnd(),
  // Other kinds of space are not indentation: added lines would bring them into the file.
  indentation: (text) =>
    readable(text)
      .trimEnd()
      .replace(/^[ \t]+/, ''),
}

const MIN_STEP_SIGHTINGS = 3
const MAX_COMPARISONS = 200_000_000

export function indentOf(text: string): string {
  return /^[ \t]*/.exec(text)?.[0] ?? ''
}

/** What each line that is indented further than the one above adds. One space only aligns, as in a block comment. */
export function indentSteps(texts: readonly string[]): string[] {
  const indents = texts.filter((text) => text.trim() !== '').map(indentOf)
  const steps = indents.map((indent, at) => indent.slice((indents[at - 1] ?? indent).length))
  return steps.filter((step) => step !== '' && step !== ' ')
}

interface LineIndex {
  readonly keys: readonly string[]
  readonly positions: Map<string, number[]>
}

/** A file's lines, searchable at each level of matching. */
export class Target {
  readonly path: string
  /** With their endings. */
  readonly lines: readonly string[]
  readonly #indexes = new Map<MatchLevel, LineIndex>()
  #comparisons = 0
  #step: [step: string, count: number] | undefined

  constructor(path: string, lines: readonly string[]) {
    this.path = path
    this.lines = lines
  }

  /** What the file most often indents by. Empty if it shows none. */
  get indentStep(): string {
    return this.#commonestStep()[0]
  }

  /** Whether the file shows its step often enough for it to settle a doubt. */
  get isStepEstablished(): boolean {
    return this.#commonestStep()[1] >= MIN_STEP_SIGHTINGS
  }

  text(at: number): string {
    return withoutEnding(this.lines[at] ?? '')
  }

  fits(wanted: readonly string[], at: number, level: MatchLevel): boolean {
    const key = KEYS[level]
    if (at < 0 || at + wanted.length > this.lines.length) return false
    return wanted.every((text, offset) => key(text) === key(this.text(at + offset)))
  }

  /** Every position at which the lines fit. */
  find(wanted: readonly string[], level: MatchLevel): number[] {
    const index = this.#index(level)
    const keys = wanted.map(KEYS[level])
    const occurrences = keys.map((key) => index.positions.get(key) ?? [])
    const count = (offset: number): number => occurrences[offset]?.length ?? 0
    const rarest = keys.reduce((best, _, offset) => (count(offset) < count(best) ? offset : best), 0)
    this.#spend(count(rarest) * (keys.length + 20))
    const starts = (occurrences[rarest] ?? []).map((position) => position - rarest)
    return starts.filter((start) => keys.every((key, offset) => index.keys[start + offset] === key))
  }

  /** The position at which most of the lines fit, rare ones counting for more. */
  nearest(wanted: readonly string[], hint = 0): number | undefined {
    const {positions} = this.#index('indentation')
    const scores = new Map<number, number>()
    for (const [offset, text] of wanted.entries()) {
      const found = (text.trim() && positions.get(KEYS.indentation(text))) || []
      for (const position of found.slice(0, 100)) {
        scores.set(position - offset, (scores.get(position - offset) ?? 0) + 1 / found.length)
      }
    }
    const [best] = [...scores].sort(([a, x], [b, y]) => y - x || Math.abs(a - hint) - Math.abs(b - hint))
    return best?.[0]
  }

  #commonestStep(): [step: string, count: number] {
    if (!this.#step) {
      const counts = new Map<string, number>()
      for (const step of indentSteps(this.lines)) counts.set(step, (counts.get(step) ?? 0) + 1)
      this.#step = [...counts].sort((a, b) => b[1] - a[1])[0] ?? ['', 0]
    }
    return this.#step
  }

  #spend(comparisons: number): void {
    this.#comparisons += comparisons
    if (this.#comparisons <= MAX_COMPARISONS) return
    throw new CliError('limit_exceeded', `${this.path} repeats itself too much to place this diff by content.`, [
      'Give each hunk its true line numbers.',
    ])
  }

  #index(level: MatchLevel): LineIndex {
    let index = this.#indexes.get(level)
    if (!index) {
      index = {keys: this.lines.map((line) => KEYS[level](withoutEnding(line))), positions: new Map()}
      for (const [position, key] of index.keys.entries()) {
        const known = index.positions.get(key)
        if (known) known.push(position)
        else index.positions.set(key, [position])
      }
      this.#indexes.set(level, index)
    }
    return index
  }
}
