import {compileRe2} from './re2.ts'
import type {Span} from './rule.ts'

/** How far a match may lie from its keyword, on the same line. */
const REACH = 512

/** The keyword's line, or as much of it as is within reach. */
function windowAround(text: string, start: number, end: number): Span {
  const from = Math.max(0, start - REACH)
  const after = text.slice(end, end + REACH)
  const lineEnd = after.search(/[\r\n]/)
  return {
    start: from + text.slice(from, start).lastIndexOf('\n') + 1,
    end: end + (lineEnd < 0 ? after.length : lineEnd),
  }
}

/** Where a regex with this keyword is tried. */
export function* windowsOf(text: string, keyword: string): Generator<Span & {readonly keywordAt: number}> {
  let searchedTo = 0
  for (const {index, 0: found} of text.matchAll(new RegExp(keyword.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi'))) {
    const window = windowAround(text, index, index + found.length)
    if (window.end <= searchedTo) continue
    searchedTo = window.end
    yield {...window, keywordAt: index}
  }
}

/** Throws if the regex is not RE2's. The search yields the matches of one window at a time. */
export function windowedSearch(regex: string, keyword: string): (text: string) => Generator<Span[]> {
  const compiled = compileRe2(regex)
  if (compiled.test('')) throw new Error('it matches empty text')

  return function* (text) {
    let reportedTo = 0
    for (const {start, end, keywordAt} of windowsOf(text, keyword)) {
      const spans: Span[] = []
      const matcher = compiled.matcher(text.slice(start, end))
      // Windows overlap on a long line. A match cut off by this one's edge is left to a later one that holds it whole.
      const isCut = end < text.length && !/[\r\n]/.test(text.charAt(end))
      while (matcher.find()) {
        const span = {start: start + matcher.start(), end: start + matcher.end()}
        if (span.start < reportedTo || span.start === span.end) continue
        if (isCut && span.end === end && span.start > keywordAt) break
        spans.push(span)
        reportedTo = span.end
      }
      yield spans
    }
  }
}
