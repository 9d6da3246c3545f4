// Values without quotes, whose end depends on what they stand in: a line of settings, a command, a URL or a YAML block.
import {matchAt} from '../rule.ts'
import {endAt, standsAt} from './sticky.ts'
import {joined, LINE_BREAK, type Value, withoutContinuations} from './string-literal.ts'

const WORD = new RegExp(String.raw`(?:\\${LINE_BREAK}(?=[^\s-])(?!\d{4}-\d\d-)|[^\0- ]){4,2048}`, 'y')
/** Up to a comment. */
const LINE =
  /[^\0- "'=:]{1,80}(?: {1,2}\w(?:[^\0- "'=:]|'(?=[a-z])){0,80}){1,11}(?=[ \t]{0,80}(?:[\r\n]|$)|[ \t]{1,80}[#;])/y
const ENDS_LINE = /[ \t]{0,80}(?:[\r\n]|$)|[ \t]{1,80}(?:[#;]|\/\/)/y
/** What no language would read as more than one token. */
const TOKEN = /[\w+/!@#$%^*~.-][\w+/!@#$%^*~.=?|:-]{5,1024}(?=[\0- "'`\\&;,<})]|$)/y
const NEXT_PAIR =
  /[&;,](?:amp;)?(?:id|[a-z_]{3,24}|[a-z]{2,16}\.[a-z][\w.]{2,60}|[A-Z][a-z]{2}[A-Za-z]{1,24}|[A-Z_]{4,32})=|;(?:User|Initial|Data|Persist|Integrated)$|\\[rn](?:\\|[\w-]{3,32}[:=])/
/** The end of a string or an element that the word is in. */
const CLOSING = /\\?["'`]\W{0,4}$|["'],["']|<\/\w/
/** Brackets and separators that follow a token are no part of it. Among other such marks they may be. */
const CLOSED_TOKEN = /^([\w+/=.!@#$%^&*~-]{1,2048})(?:[)\]}]{0,2}[,;]|[)}])$/
/** Giving up on these keeps text that is nothing but names from being read again at each of them. */
const PAIRS = /(?:[\w.-]{3,64}=){3}/y
const RUNS_ON = new RegExp(String.raw`${PAIRS.source}|[^\0- ]{2049}`, 'y')
const BLOCK_HEADER = /(?:[|>][+-]?\d?[+-]?|<<[<~-]?["']?[A-Z_]{2,20}["']?)?[ \t]{0,40}(?:#[^\r\n]{0,200})?\r?\n/y
const HERE_DOCUMENT = new RegExp(String.raw`\S{1,30}${LINE_BREAK}`, 'y')
const BLANKS = /[ \t]{1,80}/y
const REST_OF_LINE = /[^\n]{0,2048}\n/y
const ITEM = /- (["']?)(?=([^\0- "']{4,1024})\1[ \t]{0,40}(?:[\r\n#]|$))/y
const MAX_BLOCK_LINES = 64

const valueAt = (start: number, written: string): Value => ({
  value: withoutContinuations(written),
  start,
  end: start + written.length,
})

function matched(pattern: RegExp, text: string, at: number): Value | undefined {
  const written = matchAt(pattern, text, at)?.[0]
  return written === undefined ? undefined : valueAt(at, written)
}

export const tokenAt = (text: string, at: number): Value | undefined =>
  standsAt(PAIRS, text, at) ? undefined : matched(TOKEN, text, at)
export const wordsAt = (text: string, at: number): Value | undefined => matched(LINE, text, at)
export const endsLine = (text: string, at: number): boolean => standsAt(ENDS_LINE, text, at)

function upTo(word: string, end: RegExp | string): string {
  const at = typeof end === 'string' ? word.indexOf(end) : word.search(end)
  return at < 0 ? word : word.slice(0, at)
}

/** All up to the next blank, less what belongs to the surroundings. `before` is the character ahead of the name. */
export function wordAt(text: string, at: number, before: string, isOwnLine: boolean): Value | undefined {
  let word = standsAt(RUNS_ON, text, at) ? undefined : matchAt(WORD, text, at)?.[0]
  if (word === undefined) return undefined
  if (isOwnLine && endsLine(text, at + word.length) && !NEXT_PAIR.test(word)) return valueAt(at, word)
  // ODBC puts a value with punctuation in braces.
  if (before === ';' && word.startsWith('{')) return valueAt(at + 1, upTo(word.slice(1), /\}(?:[;"']|$)/))
  if (before === '?' || before === '&') word = upTo(word, /[&#"'`<>\\)]/)
  else if (before === ';') word = upTo(word, /[;"]|'\W{0,3}$/)
  else if (/["'`]/.test(before)) word = upTo(upTo(word, NEXT_PAIR), before).replace(/[\\;]$/, '')
  else word = upTo(upTo(word, NEXT_PAIR), CLOSING).replace(CLOSED_TOKEN, '$1')
  return valueAt(at, word)
}

function hereDocumentAt(text: string, at: number): Value[] {
  const start = endAt(HERE_DOCUMENT, text, at)
  const content = start < 0 ? undefined : matched(WORD, text, start)
  return content && endsLine(text, content.end) ? [content] : []
}

/** Where the text of each line below begins, while it is indented past `column`. */
function* linesBelow(text: string, from: number, column: number): Generator<number> {
  for (let line = from, count = 0; line > 0 && count < MAX_BLOCK_LINES; count++) {
    // A line number may have grown by a digit, and a diff's minus passes for part of the name.
    const margin = /[\d:+-]/.test(text.charAt(line + column)) ? column + 1 : column
    const start = endAt(BLANKS, text, line + margin)
    if (start < 0 || text.slice(line, line + margin).includes('\n')) return
    yield start
    line = endAt(REST_OF_LINE, text, start)
  }
}

/**
 * What YAML or a here-document puts on the lines below: one text, or the items of a list. Those are indented past the
 * name's column, so skipping that many characters also skips whatever a diff, grep or a log has put before each line.
 */
export function blockAt(text: string, at: number, nameStart: number): Value[] {
  const below = endAt(BLOCK_HEADER, text, at)
  if (below < 0) return []
  if (text[at] === '<') return hereDocumentAt(text, at)
  const ahead = text.slice(Math.max(0, nameStart - 200), nameStart)
  const isScalar = text[at] === '|' || text[at] === '>'
  const lines: Value[] = []
  let isList = false
  for (const start of linesBelow(text, below, ahead.length - ahead.lastIndexOf('\n') - 1)) {
    const item = isScalar ? null : matchAt(ITEM, text, start)
    if (item) {
      isList = true
      lines.push(valueAt(start + item[0].length, item[2] ?? ''))
      continue
    }
    const content = (lines.length === 0 && wordsAt(text, start)) || matched(WORD, text, start)
    if (
      !content ||
      !endsLine(text, content.end) ||
      (isScalar ? /^[\w.-]+:$/ : /^[\w.-]+:$|^[#"']|^- /).test(content.value)
    )
      break
    lines.push(content)
  }
  const whole = isList ? undefined : joined(lines)
  return whole ? [whole] : lines
}
