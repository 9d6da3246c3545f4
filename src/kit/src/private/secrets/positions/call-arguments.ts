// The arguments of a call, in any of the languages that put commas between them.
import {matchAt} from '../rule.ts'
import {NEXT_LINE, quotedAt, sticky, type Value} from './value-syntax.ts'

const LONGEST_CALL = 600
const MOST_ARGUMENTS = 6
const PLAIN = /[^()[\]{}"'`\\,;\n]{0,600}/y
const SPACE = String.raw`(?:${NEXT_LINE}|[ \t]{0,8})`
/** What turns a string into the bytes or the object that the function takes. */
const CONVERSION = String.raw`(?:new )?(?:\[\]byte|bytes(?:\.fromhex)?|Buffer\.from|(?:new )?TextEncoder\(\)\.encode|[\w.]{0,40}(?:GetBytes|[Dd]ecode(?:String|64)?|FromBase64String|unhexlify|\.parse|createSecretKey)|Base64\.getDecoder\(\)\.decode|Some|String::from)\(`
const LEAD = sticky(
  String.raw`${SPACE}(?:(\w{1,24}) ?[=:] ?)?(?:${CONVERSION}${SPACE})?(?:[bur@&]|br|rb)?(?=\\?["'\x60])`,
)
const NEXT_PART = sticky(String.raw`${SPACE}[+.]${SPACE}(?=["'])`)
/** Anything else makes the string a part of the value, such as a prefix or a format. */
const ARGUMENT_END =
  /\s{0,80}(?:[,)\]};#]|\.(?:encode|getBytes|toCharArray|as_bytes|as_ref|to_string|to_owned|into|toByteArray|b|freeze)\b|$)|[ \t]{0,8}\r?\n/y

/** The text of a sum of strings is what they add up to. */
export interface Argument extends Value {
  readonly end: number
  /** The name that it is passed by, if any. */
  readonly label: string | undefined
}

function literalAt(text: string, at: number): Argument | undefined {
  const lead = matchAt(LEAD, text, at)
  const first = lead && quotedAt(text, at + lead[0].length)
  if (!first) return undefined
  let last = first
  let sum = first.text
  for (let plus; last.after < at + LONGEST_CALL && (plus = matchAt(NEXT_PART, text, last.after));) {
    const next = quotedAt(text, last.after + plus[0].length)
    if (!next) break
    last = next
    sum += next.text
  }
  if (!matchAt(ARGUMENT_END, text, last.after)) return undefined
  return {label: lead[1], start: first.start, text: sum, end: last.start + last.text.length}
}

/** One entry for each argument from `from` on: its string, or undefined where it is anything else. */
export function argumentsAt(text: string, from: number): Array<Argument | undefined> {
  const found = [literalAt(text, from)]
  // Ruby needs no parentheses, and then the line ends the call.
  const endsWithLine = text[from - 1] === ' '
  const limit = Math.min(text.length, from + LONGEST_CALL)
  for (let at = from, depth = 0; depth >= 0 && found.length < MOST_ARGUMENTS; at++) {
    at += matchAt(PLAIN, text, at)?.[0].length ?? 0
    if (at >= limit) break
    const character = text[at] ?? ''
    if ('([{'.includes(character)) depth++
    else if (')]}'.includes(character)) depth--
    else if ('"\'`\\'.includes(character)) at = (quotedAt(text, at)?.after ?? at + 1) - 1
    else if (depth === 0 && character === ',') found.push(literalAt(text, at + 1))
    else if (depth === 0 && (character === ';' || (character === '\n' && endsWithLine))) break
  }
  return found
}
