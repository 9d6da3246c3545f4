import {diffArrays} from 'diff'

/** Lines from 1. `first` is one more than `last` where there are none. */
export type LineRange = readonly [first: number, last: number]

/** Lines that an edit replaced, and those that took their place. */
export interface Hunk {
  readonly before: LineRange
  readonly after: LineRange
}

/** The search is quadratic in this. A file with more edits counts as rewritten. */
const MAX_EDITS = 4000

/** Without indentation and endings, which an edit may change and leave the line what it was. */
export const bareLines = (text: string): string[] => text.split('\n').map((line) => line.trim())

export const inRange = (line: number, [first, last]: LineRange): boolean => first <= line && line <= last

export function hunksBetween(before: string[], after: string[]): Hunk[] {
  const parts = diffArrays(before, after, {maxEditLength: MAX_EDITS})
  if (!parts) return [{before: [1, before.length], after: [1, after.length]}]
  const hunks: Hunk[] = []
  let old = 0
  let now = 0
  let start: [number, number] | undefined
  for (const {added, removed, count} of [...parts, {added: false, removed: false, count: 0}]) {
    if (added || removed) start ??= [old + 1, now + 1]
    else if (start) {
      hunks.push({before: [start[0], old], after: [start[1], now]})
      start = undefined
    }
    if (!added) old += count
    if (!removed) now += count
  }
  return hunks
}

/** Where a line was before the edit, unless the edit wrote it. */
export function lineBefore(line: number, hunks: readonly Hunk[]): number | undefined {
  const above = hunks.findLast(({after}) => after[0] <= line)
  if (!above) return line
  return inRange(line, above.after) ? undefined : line - above.after[1] + above.before[1]
}
