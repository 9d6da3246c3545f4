import {TextDecoder} from '@exodus/bytes/encoding-lite.js'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {decodeText, markedEncoding} from '../text/decode.ts'
import {groupBy} from './order.ts'

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>

/** Opens the file that a finding is in, or another on its trace, as it was scanned. */
export type OpenSource = (finding: Finding, path?: string) => Chunks

/** The source around a finding. It decides the fingerprint and allow comments, and never leaves the scan. */
export interface Excerpt {
  readonly above: string
  /** The first line, split where the match starts and ends. Without columns all of it is the match. */
  readonly before: string
  readonly match: string
  readonly after: string
  /** The match's further lines. Of a very long match, only the last ones. */
  readonly rest: readonly string[]
}

/** How much of a line is kept on each side of a match, since a minified file is one line. */
const REACH = 500
const MAX_MATCH = 8192
const MAX_LINES = 200

interface Window {
  readonly line: number
  readonly from: number
  readonly to: number
  text: string
}

function windowsOf({line = 0, column, endLine = line, endColumn}: Finding): Window[] {
  const on = (line: number, from: number, to: number): Window => ({line, from: Math.max(0, from), to, text: ''})
  const start = (column ?? 1) - 1
  const end = Math.min(start + MAX_MATCH, endLine === line && endColumn ? endColumn - 1 : Infinity)
  const windows = [
    on(line - 1, 0, REACH),
    on(line, start - REACH, start),
    on(line, start, end),
    on(line, end, end + REACH),
  ]
  const further = Math.min(endLine - line, MAX_LINES)
  for (let back = further - 1; back >= 0; back--) windows.push(on(endLine - back, 0, MAX_MATCH))
  return windows
}

/** Reads no further than the last window, and holds one chunk at a time. */
async function fill(windows: readonly Window[], chunks: Chunks): Promise<void> {
  const wanted = groupBy(windows, (window) => window.line)
  const lastLine = windows.reduce((last, window) => Math.max(last, window.line), 0)
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let line = 1
  let column = 0
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(markedEncoding(chunk) ?? 'utf-8')
    const text = decoder.decode(chunk, {stream: true})
    for (let start = 0; start < text.length;) {
      const lineFeed = text.indexOf('\n', start)
      const end = lineFeed < 0 ? text.length : lineFeed
      for (const window of wanted.get(line) ?? []) {
        const from = Math.max(start, start + window.from - column)
        const to = Math.min(end, start + window.to - column)
        // A bare slice would keep its whole chunk alive.
        if (from < to) window.text += structuredClone(text.slice(from, to))
      }
      column = lineFeed < 0 ? column + end - start : 0
      if (lineFeed >= 0 && ++line > lastLine) return
      start = end + 1
    }
  }
}

/** For findings of one file, in the order given. The file is opened only if one of them names a line. */
export async function readExcerpts(findings: readonly Finding[], open: OpenSource): Promise<Map<Finding, Excerpt>> {
  const windows = new Map(findings.map((finding) => [finding, windowsOf(finding)]))
  const placed = findings.find((finding) => finding.line)
  if (placed) await fill([...windows.values()].flat(), open(placed))
  return new Map(
    Array.from(windows, ([finding, own]) => {
      const [above = '', before = '', match = '', after = '', ...rest] = own.map((window) => window.text)
      return [finding, {above, before, match, after, rest}]
    }),
  )
}

export function firstLineOf({before, match, after}: Excerpt): string {
  return before + match + after
}

/** The whole text, or undefined if it is larger than `maxBytes`. */
export async function wholeText(chunks: Chunks, maxBytes: number): Promise<string | undefined> {
  const held: Uint8Array[] = []
  let size = 0
  for await (const chunk of chunks) {
    if ((size += chunk.length) > maxBytes) return undefined
    held.push(chunk)
  }
  return decodeText(Buffer.concat(held))
}
