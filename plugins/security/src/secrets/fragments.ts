import {KB} from '@terminal221b/kit/text'
import type {Position} from './cursor.ts'

/** In UTF-8, more than an excerpt takes on each side of a match, and of the last of several lines. */
const REACH = 2 * KB
const LAST_LINE_REACH = 24 * KB
const PADDING = 64 * KB
const LINE_FEED = 0x0a

/** A line, or a part of one. */
export interface Fragment extends Position {
  readonly text: string
}

/** The start of the character that the offset lies in. */
function characterStart(bytes: Buffer, offset: number): number {
  let start = offset
  while (start > offset - 3 && (bytes[start] ?? 0) >> 6 === 0b10) start--
  return start
}

/** The text around the secret that lies from `start` to `end`, and begins at `from`. */
export function fragmentsAround(bytes: Buffer, start: number, end: number, from: Position): Fragment[] {
  const lineStart = (offset: number): number => (offset > 0 ? bytes.lastIndexOf(LINE_FEED, offset - 1) + 1 : 0)
  const upTo = (offset: number, reach: number): number => {
    const length = bytes.subarray(offset, offset + reach).indexOf(LINE_FEED)
    return length < 0 ? characterStart(bytes, offset + reach) : offset + length
  }
  const own = lineStart(start)
  const first = Math.max(own, characterStart(bytes, start - REACH))
  const column = from.column - bytes.toString('utf8', first, start).length
  const last = upTo(end, bytes.subarray(start, end).includes(LINE_FEED) ? LAST_LINE_REACH : REACH)
  const lines = bytes.toString('utf8', first, last).split('\n')
  const fragments = lines.map((text, index) => ({line: from.line + index, column: index === 0 ? column : 1, text}))
  if (own === 0) return fragments
  const above = lineStart(own - 1)
  return [{line: from.line - 1, column: 1, text: bytes.toString('utf8', above, upTo(above, REACH))}, ...fragments]
}

function* repeated(character: string, count: number): Generator<string> {
  for (let left = count; left > 0; left -= PADDING) yield character.repeat(Math.min(left, PADDING))
}

/** A text with each fragment at its place and blanks between. It stands in for a stream, which cannot be read twice. */
export function* textWith(fragments: readonly Fragment[]): Generator<Uint8Array> {
  let line = 1
  let column = 1
  for (const fragment of fragments.toSorted((a, b) => a.line - b.line || a.column - b.column)) {
    for (const feeds of repeated('\n', fragment.line - line)) yield Buffer.from(feeds)
    if (fragment.line > line) {
      line = fragment.line
      column = 1
    }
    for (const blanks of repeated(' ', fragment.column - column)) yield Buffer.from(blanks)
    const fresh = fragment.text.slice(Math.max(0, column - fragment.column))
    if (fresh) yield Buffer.from(fresh)
    column = Math.max(column, fragment.column + fragment.text.length)
  }
}
