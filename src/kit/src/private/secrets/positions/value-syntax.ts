// The ways in which a value is written, each read to its true end.
import {matchAt} from '../rule.ts'

export interface Value {
  /** As it is written, without its quotes. */
  readonly text: string
  readonly start: number
}

export type ValueReader = (text: string, at: number) => Value | undefined

/** What grep, a numbered listing or a diff puts before a line. */
export const LINE_PREFIX = String.raw`(?:[\w@./-]{1,160}[:-])?(?: {0,6}\d{1,7}[\t:|→-])?[+-]?`
/** From the end of one line to the first word of the next. */
export const NEXT_LINE = String.raw`[ \t]{0,40}\r?\n(?:${LINE_PREFIX}(?=[ \t<"'])|(?:${LINE_PREFIX})??)[ \t]{0,80}`
/** Between two words that may stand on one line or on two. */
export const GAP = String.raw`(?:${NEXT_LINE}|[ \t]{1,80})`

/** The quotes may be escaped, as in a string of a program. SQL and YAML write a quote within the value twice. */
const QUOTED = /(\\{0,3}["'`])((?:(?!\1)(?:[^\r\n\\]|\\.)|(?<!["'`])\1\1(?=[^\0- ,;)])){0,1024}\\??)\1/y
/** A quote ends a word only where it closes the string that the word stands in. */
const WORD = /(?:(?!\\?["'`](?:[\0- ,;)\]}>]|[.+][\0- $]|\/>|$)|\\[nr]|<\/\w{1,30}>|;(?:[\0- ]|$))[^\0- ]){1,1024}/y

export function quotedAt(text: string, at: number): (Value & {readonly after: number}) | undefined {
  const [whole, quote = '', content = ''] = matchAt(QUOTED, text, at) ?? []
  return whole === undefined ? undefined : {text: content, start: at + quote.length, after: at + whole.length}
}

/** Reads whatever the sticky pattern matches. */
export function matching(pattern: RegExp): ValueReader {
  return (text, at) => {
    const match = matchAt(pattern, text, at)
    return match ? {text: match[0], start: at} : undefined
  }
}

export const bareWordAt = matching(WORD)

/** Reads a value in quotes, or else as `bare` does. */
export function quotedOr(bare: ValueReader): ValueReader {
  return (text, at) => quotedAt(text, at) ?? bare(text, at)
}

export const wordAt = quotedOr(bareWordAt)

/** The part of a value from `offset` on. */
export function tailOf({text, start}: Value, offset: number): Value {
  return {text: text.slice(offset), start: start + offset}
}

/** What follows the first `separator`, as the password does in `user:password`. */
export function partAfter(value: Value, separator: string): Value | undefined {
  const at = value.text.indexOf(separator)
  return at < 0 ? undefined : tailOf(value, at + separator.length)
}

/** Reads `user:password` as `read` does, and gives the password. */
export function afterColon(read: ValueReader): ValueReader {
  return (text, at) => {
    const login = read(text, at)
    return login && partAfter(login, ':')
  }
}

/** A pattern that is put together from parts, to be matched at one place. */
export function sticky(source: string, flags = ''): RegExp {
  return new RegExp(source, `y${flags}`)
}
