// Whether characters that match a known value are that value, or ordinary text that has them too.
import {looksRandom} from '../../secrets/plausibility.ts'
import {isOrdinary, isPrefixLike} from './ordinary.ts'

/** What is known of a value besides its characters. */
export interface Origin {
  readonly rule: string
  /** What stood before it on its line, such as `password: `. */
  readonly lead?: string
  /** It is from a test, an example or a manual, whose values are mostly made up and share much with each other. Undefined if it is from no file. */
  readonly isDemo?: boolean
}

export interface Known extends Origin {
  readonly length: number
  readonly isRandom: boolean
  /** Random, and with no room for a vendor's prefix or an address. */
  readonly isAllRandom: boolean
}

export interface Match {
  readonly text: string
  readonly start: number
  readonly end: number
  readonly isWhole: boolean
}

const LONGEST_UNPREFIXED = 24
/** As many characters of words in a row are no coincidence. */
const SHORTEST_PHRASE = 24
const SHORTEST_NAME = 12
/** Keys and tokens of one kind begin alike for fewer characters than this. */
const LONGEST_HEADER = 48
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i

const isAlphanumeric = (character = ''): boolean => /[A-Za-z\d]/.test(character)

export function knownAs(value: string, origin: Origin): Known {
  const isId = origin.isDemo && origin.rule.startsWith('generic-') && UUID.test(value)
  const isRandom = !isId && !isOrdinary(value) && looksRandom(value.slice(-LONGEST_UNPREFIXED))
  const isAllRandom = isRandom && (value.length < LONGEST_UNPREFIXED || /^[A-Za-z\d]+$/.test(value))
  return {...origin, length: value.length, isRandom, isAllRandom}
}

function isAloneOnLine({text, start, end}: Match): boolean {
  const before = text[start - 1]
  const after = text[end]
  return (before ?? '\n') === '\n' && (after === undefined ? before === '\n' : '\r\n'.includes(after))
}

/** Also straight after an option such as `-p`, an escape or a colour code. */
function beginsWord({text, start}: Match): boolean {
  return /(?:^|[^A-Za-z\d]|(?:^| )-\w|\\[nrt]|%\w\w|\[[\d;]*[mK])$/.test(text.slice(Math.max(0, start - 12), start))
}

const standsApart = (match: Match): boolean => beginsWord(match) && !isAlphanumeric(match.text[match.end])

function speaksForItself(match: Match, {length, isDemo, isRandom, isAllRandom}: Known): boolean {
  const part = match.text.slice(match.start, match.end)
  if (isDemo && !isRandom) return false
  if (!match.isWhole) {
    // Among thousands of digests and ids, a few characters match by chance. What was cut off a value begins a word.
    if ((part.length < Math.min(SHORTEST_NAME, length) && !beginsWord(match)) || new Set(part.slice(0, 100)).size < 3)
      return false
    const isPartOfAnother = !standsApart(match) && part.length < Math.min(0.75 * length, LONGEST_HEADER)
    if (isDemo && isPartOfAnother) return false
  }
  if (isAllRandom || !(isRandom ? isPrefixLike(part) : isOrdinary(part))) return true
  if (!match.isWhole) return part.length >= SHORTEST_PHRASE && /^[\w ]+$/.test(part) && part.includes(' ')
  return part.length >= SHORTEST_NAME || (/\d/.test(part) && standsApart(match))
}

export function isTheValue(match: Match, known: Known): boolean {
  const {text, start, end, isWhole} = match
  const isUnderItsName = known.lead !== undefined && text.endsWith(known.lead, start) && !isAlphanumeric(text[end])
  return (
    (isUnderItsName && (isWhole || !known.isDemo)) || (isWhole && isAloneOnLine(match)) || speaksForItself(match, known)
  )
}
