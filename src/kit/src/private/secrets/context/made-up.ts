// Signs in a value itself that somebody typed it for the occasion.
import {isFiller, looksRandom} from '../plausibility.ts'

const JUDGED_LENGTH = 100
/** In one letter case, so that chance puts none of them in a real token. */
const STAND_IN =
  /[Tt]est|TEST|[Ff]ake|FAKE|[Mm]ock|MOCK|[Ii]nvalid|notreal|[Ss]ecret|SECRET|deadbeef|123456|abcdef|ABCDEF|abc123|ABC123|123abc/
/** Chance would put these in a long token too often. */
const SHORT_STAND_IN = /1234|abcd|pass|pw0rd|qwer|asdf/i
const SHORT_LENGTH = 24
/** Below this, chosen and random cannot be told apart, and nearly all are chosen. */
const MIN_RANDOM_LENGTH = 12
const NOBODYS_CLAIM =
  /example\.(?:com|org|net)|localhost|127\.0\.0\.1|"(?:test|foo|joe|alice|bob|(?:john|jane)[ ._]?doe)\b/i

const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString('latin1')

export const hasStandIn = (value: string): boolean => STAND_IN.test(value)

/** What a short value spells in base64, less the user's name of a Basic credential. */
function spelled(value: string): string | undefined {
  if (!/^[A-Za-z\d+/]{12,80}={0,2}$/.test(value)) return undefined
  const text = decoded(value).trimEnd()
  return /^[\w :%!-]+$/.test(text) ? text.slice(text.indexOf(':') + 1) || text : undefined
}

export function isEncodedFiller(value: string): boolean {
  const words = spelled(value)
  return words !== undefined && isFiller(words)
}

/** A key's bytes are random, so armour around a sentence holds none. */
export function isArmouredText(value: string): boolean {
  const body = /^-{5}BEGIN [A-Z ]{1,40}-{5}\s{1,200}([A-Za-z\d+/]{28})/.exec(value)?.[1]
  return body !== undefined && /^[\w ,.'-]+$/.test(decoded(body))
}

/** Enough to pass over a value in a test or a manual. Anywhere else, people do use such passwords. */
export function readsAsMadeUp(value: string): boolean {
  const claims = /^eyJ[\w-]{1,4000}\.([\w-]{8,4000})/.exec(value)?.[1]
  if (claims) return NOBODYS_CLAIM.test(decoded(claims))
  const text = (spelled(value) ?? value).slice(0, JUDGED_LENGTH)
  if (text.length < MIN_RANDOM_LENGTH || !looksRandom(text) || hasStandIn(text)) return true
  return text.length < SHORT_LENGTH && SHORT_STAND_IN.test(text)
}
