// The strings that an expression may evaluate to: itself, a wrapped one, a fallback, or a branch of a condition.
import {matchAt} from '../rule.ts'
import {joined, LINE_BREAK, piecesAt, type Value} from './string-literal.ts'

export interface Candidate extends Value {
  /** False where a bare word might be a variable, or a string might be a mere argument. */
  readonly literal: boolean
  /** Without quotes. */
  readonly bare?: boolean
  /** More words follow, so it may be the first of a sentence. */
  readonly inProse?: boolean
}

/** An expression goes on past the end of a line that ends in, or is followed by, an operator. */
const GOES_ON = new RegExp(
  String.raw`(?<=[(,?[|] ?)${LINE_BREAK}|${LINE_BREAK}(?=\? |: |\|\||\.(?:orElse|unwrap_or))`,
  'y',
)
const BEFORE_STRING = /[^"'`\r\n;]{0,160}/y
const LINE_BREAKS = new RegExp(LINE_BREAK, 'g')
/** Calls that give their argument back in another type. */
const WRAPPER =
  /(?:\b(?:from|of|Some|Ok|new|valueOf|ofNullable|just|str|bytes?|bytearray|[Ss]tring\w{0,4}|Secret\w{0,8}|Sensitive\w{0,6}|sensitive|Password|[Pp]tr(?:\.To)?|To|[Gg]etBytes|encode|b64(?:en|de)code|btoa|atob|toBytes|unsafePlainText|secret|TEXT|_T|ref|useState|freeze|Field)(?:<\w{1,20}>)?!?\(\s{0,80}(?:\w{1,12}: )?|SecureString (?:-\w{1,12} ){0,3}|^[\s(]{0,80}|^\{|^\/\*.{0,80}\*\/ ?|^\$\(echo (?:-n )?)$/
const FALLBACK =
  /(?:\|\||\?\??|\?:|\s:|\b(?:or|else|then)|\bdefault(?:Value)?\s?[=:(]?|\) ?(?:\{|do)|\b(?:unwrap_or\w{0,5}|[oO]rElse\w{0,3})\((?:\|_?\w?\||\(\) ?->)?|(?:env\w{0,12}|fetch|get\w{0,16}|config|coalesce|lookup|or)\([^()]{1,100},)\s{0,80}$/i
/** The string is what is looked up, or what a condition tests. */
const NOT_THE_VALUE = /(?:[=!]=|[\w)\]]\[|(?:env|environ|fetch|var|property|header|param\w{0,5})\()\s{0,80}$/i
const IS_KEY = /\s?(?::(?!:)|=>|[=!]=)/y
const PREFIX = /(?<=(?<!\w)([bruflBRUFLN@$]{1,2}|u8|r#{1,2})|(\\))/y
const REACH = 240

/** The strings of the expression at `from`, which ends with its statement or its place in a list. */
export function stringsOf(text: string, from: number): Candidate[] {
  const found: Candidate[] = []
  const stop = from + (matchAt(BEFORE_STRING, text, from)?.[0].length ?? 0)
  if (!/["'`]/.test(text.charAt(stop)) && (text[stop - 1] === ',' || !matchAt(GOES_ON, text, stop))) return found
  let depth = 0
  for (let at = from, limit = Math.min(text.length, from + REACH); at < limit && depth >= 0; at++) {
    const character = text.charAt(at)
    if (character === ';' || (character === ',' && depth === 0)) break
    if (character === '(' || character === '[' || character === '{') depth++
    else if (character === ')' || character === ']' || character === '}') depth--
    else if (character === '\r' || character === '\n') {
      const gap = matchAt(GOES_ON, text, at)?.[0]
      if (!gap) break
      at += gap.length - 1
    } else if (text[at - 1] === ' ' && (character === '#' || text.startsWith('//', at))) break
    else if (character === '"' || character === "'" || character === '`') {
      const opener = at === from ? at : Math.max(from, at - (matchAt(PREFIX, text, at)?.slice(1).join('').length ?? 0))
      const pieces = piecesAt(text, opener)
      // As in "Bearer " + "…".
      const string = joined(pieces.length > 1 && /^\w+ $/.test(pieces[0]?.value ?? '') ? pieces.slice(1) : pieces)
      if (!string) break
      at = string.next - 1
      if (string.value.length < 6) continue
      const lead = text.slice(from, opener).replace(LINE_BREAKS, ' ')
      const isFallback = lead !== '' && FALLBACK.test(lead)
      const literal = lead === '' || isFallback || WRAPPER.test(lead)
      const isArgument =
        !literal && /[(,[]\s{0,80}$/.test(lead) && !/\{/.test(lead) && !matchAt(IS_KEY, text, string.next)
      if ((literal || isArgument) && !NOT_THE_VALUE.test(lead))
        found.push({value: string.value, start: string.start, end: string.end, literal})
    }
  }
  return found
}
