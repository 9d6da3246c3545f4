import type {Hunk, LineRange} from '@terminal221b/kit/line-changes'
import {decodeExact, splitLines} from '../diff/text.ts'
import type {FileChange, FileState} from '../plan/plan.ts'
import {lineDiff} from '../review/line-diff.ts'

const linesOf = (state: FileState | undefined): string[] => (state ? splitLines(decodeExact(state.bytes).text) : [])
const sizeOf = ([first, last]: LineRange): number => last - first + 1

/** Where one file's lines, counted from 1, are on either side of a change. */
export class LineMap {
  readonly #hunks: Hunk[]

  constructor({before, after}: FileChange) {
    let shift = 0
    this.#hunks = lineDiff(linesOf(before), linesOf(after)).map(({start, end, lines}) => {
      const hunk: Hunk = {before: [start + 1, end], after: [start + shift + 1, start + shift + lines.length]}
      shift += lines.length - (end - start)
      return hunk
    })
  }

  /** A line that was rewritten keeps its relative place in its hunk, which may be a fraction. */
  after(line: number): number {
    const hunk = this.#lastFrom('before', line)
    if (!hunk) return line
    const {before, after} = hunk
    if (line > before[1]) return line - before[1] + after[1]
    return after[0] - 0.5 + ((line - before[0] + 0.5) * sizeOf(after)) / sizeOf(before)
  }

  /** The old lines in whose place the change wrote this one, if it did. */
  replacedBy(line: number): LineRange | undefined {
    const hunk = this.#lastFrom('after', line)
    if (!hunk || line > hunk.after[1]) return undefined
    const same = line - hunk.after[0] + hunk.before[0]
    return sizeOf(hunk.before) === sizeOf(hunk.after) ? [same, same] : hunk.before
  }

  /** Whether any of these old lines was rewritten, or has new lines right beside it. */
  touches([first, last]: LineRange): boolean {
    const next = this.#lastFrom('before', last + 1)
    if (next && sizeOf(next.before) === 0 && next.before[0] >= first) return true
    return (this.#lastFrom('before', last)?.before[1] ?? -1) >= first
  }

  /** The last hunk that starts at or above a line. */
  #lastFrom(side: keyof Hunk, line: number): Hunk | undefined {
    let low = 0
    let high = this.#hunks.length
    while (low < high) {
      const middle = (low + high) >> 1
      if ((this.#hunks[middle]?.[side][0] ?? 0) <= line) low = middle + 1
      else high = middle
    }
    return this.#hunks[low - 1]
  }
}
