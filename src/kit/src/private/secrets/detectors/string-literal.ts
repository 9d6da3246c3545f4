// String literals as the common languages write them, and the ways in which they are joined.
import {matchAt} from '../rule.ts'
import {endAt} from './sticky.ts'

/** A value and its place. The two differ in length where it is written in several pieces. */
export interface Value {
  readonly value: string
  readonly start: number
  readonly end: number
}

export interface Quoted extends Value {
  /** Just past the last quote. */
  readonly next: number
}

const OPENER = /(?:[bruflBRUFLN@$]{1,2}|u8|r#{1,2})?("""|'''|\\?["']|`)/y
/** Nix writes a string between two pairs of apostrophes. */
const NIX_STRING = /''([^\s']{6,2048})''(?=;)/y
const BLOCK_BODY = /(\\?\s{0,80})([^]{0,2048}?)\s{0,80}(?="""|''')/y
const ESCAPED_BODY = /(?:[^\\\r\n]|\\[^"'\r\n]){0,2048}/y
/** The second reading is for languages in which a backslash escapes nothing. A quote may be escaped by doubling it. */
const BODIES: Readonly<Record<string, RegExp>> = {
  '"': /(?:[^"\\\r\n]|\\\r?\n|\\.|""){0,2048}(?=")|[^"\r\n]{0,2048}(?=")/y,
  "'": /(?:[^'\\\r\n]|\\\r?\n|\\.|''){0,2048}(?=')|[^'\r\n]{0,2048}(?=')/y,
  '`': /[^`\r\n]{0,2048}(?=`)/y,
}
/** What a log, `cat -n`, `grep -n` or a diff puts before a line. */
export const LINE_PREFIX = String.raw`(?:\[?\d{4}-\d\d-\d\d[T ][\d:.,+Z-]{5,24}\]?| {0,8}\d{1,7}[\t:-]|[\w./-]{1,120}[:-]\d{1,7}[:-]|[+-])`
export const LINE_BREAK = String.raw`\r?\n${LINE_PREFIX}?[ \t]{0,80}(?![ \t])`
const CONTINUATION = new RegExp(String.raw`\\${LINE_BREAK}`, 'g')
const GAP = String.raw`[ \t]{0,8}(?:(?:[\\_\x60]|(?:\/\/|#)[^\r\n]{0,80})?${LINE_BREAK}){0,3}`
/** `+`, PHP's and Perl's `.`, Lua's `..`, Basic's `&`, SQL's `||`, Ruby's `<<`, Elixir's `<>`, or nothing, as in Python and C. */
const JOINER = new RegExp(
  String.raw`(?![,;:)\]}])(?:\.to_(?:owned|string)\(\))?${GAP}(?:(?:\+\+?|\.\.?|&|\|\||<[<>]|~)${GAP}|\.concat\()?(?=[bru@]?["'\x60])`,
  'y',
)
const IS_KEY = /[ \t]{0,8}(?::|=>?)[ \t]/y
const MAX_PIECES = 64

function literalAt(text: string, at: number): Quoted | undefined {
  const [opener, quote = ''] = matchAt(OPENER, text, at) ?? []
  if (opener === undefined) return undefined
  const nix = quote === "'" ? matchAt(NIX_STRING, text, at)?.[1] : undefined
  if (nix) return {value: nix, start: at + 2, end: at + 2 + nix.length, next: at + 4 + nix.length}
  const start = at + opener.length
  if (quote.length === 3) {
    const [body, blank = '', value = ''] = matchAt(BLOCK_BODY, text, start) ?? []
    if (body === undefined) return undefined
    const from = start + blank.length
    return {value: withoutContinuations(value), start: from, end: from + value.length, next: start + body.length + 3}
  }
  const body = matchAt(BODIES[quote] ?? ESCAPED_BODY, text, start)?.[0]
  if (body === undefined || !text.startsWith(quote, start + body.length)) return undefined
  const end = start + body.length
  return {value: withoutContinuations(body), start, end, next: end + quote.length}
}

export function withoutContinuations(written: string): string {
  return written.includes('\n') ? written.replace(CONTINUATION, '') : written
}

/** The literal that is joined to the one that ends just before `at`. */
export function joinedAt(text: string, at: number): Quoted | undefined {
  const next = endAt(JOINER, text, at)
  const piece = next < 0 ? undefined : literalAt(text, next)
  return piece?.value && !matchAt(IS_KEY, text, piece.next) ? piece : undefined
}

/** The literal at `at`, and those that are joined to it. */
export function piecesAt(text: string, at: number): Quoted[] {
  const pieces: Quoted[] = []
  for (let piece = literalAt(text, at); piece && pieces.length < MAX_PIECES; piece = joinedAt(text, piece.next))
    pieces.push(piece)
  return pieces
}

export function joined<T extends Value>(pieces: readonly T[]): T | undefined {
  const [first] = pieces
  const last = pieces.at(-1)
  if (!first || !last || first === last) return first
  return {...last, value: pieces.map(({value}) => value).join(''), start: first.start}
}

/** The start of the one-line literal whose closing quote is at `close`. */
export function openingQuote(text: string, close: number): number | undefined {
  for (let at = close - 1; at >= 0 && at >= close - 2048 && text[at] !== '\n'; at--) {
    if (text[at] === text[close] && text[at - 1] !== '\\') return at
  }
  return undefined
}
