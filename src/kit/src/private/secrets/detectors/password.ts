import {isFiller, isTemplate, looksGenerated, looksRandom, readsAsWords} from '../plausibility.ts'

const STAND_IN =
  /^(?:my|the|some|test|fake|new|old|bad|wrong|db|user|admin|root|top|super)?[_-]?(?:p[a@]ss(?:w[o0]r?d|phrase)?|pwd?|s[e3]cr[e3]t|t[o0]ken|key|test(?:ing)?|foo(?:bar)?|abc)[_-]?\d{0,6}!?$/i
const PASSWORD_HASH = /^(?:\*[\dA-F]{40}$|\$\w{1,12}\$|\{[A-Z\d-]+\}|(?:pbkdf2|argon2|bcrypt|scrypt|md5|sha\d+)\w*[$:])/

export function isPasswordHash(value: string): boolean {
  return PASSWORD_HASH.test(value)
}

/** `db-password-v2`, `S3_SECRET`, `auth.password.min8`: what a password is called, or where it is kept. */
const NAMES_A_SECRET =
  /^(?=.{0,80}(?:passw|passphrase|pwd|secret|token|credential|(?<![a-z])(?:pass|key|auth)(?![a-z])))[a-z\d]{1,24}(?:[_./:-][a-z\d]{1,24}){1,9}$/i
/** Labels, prompts and messages have one of these, and a passphrase of drawn words seldom does. */
const PROSE =
  /(?<![a-z])(?:the|an?|is|are|be|of|to|for|in|on|or|and|not?|with|your?|this|that|must|should|can|will|if|as|at|by|from|here|please|enter|required?|optional|invalid|wrong|new|use[dr]?|set|value|string|name|default|empty|char\w*|pass\w*|secret|tokens?|keys?|auth\w*|cred\w*|config|admin|prod\w*|service|de|la|le|el)(?![a-z])/i
const DRAWN_WORDS =
  /^[A-Za-z][a-z]{2,11}\d{0,4}(?:([ ._-])[A-Za-z][a-z]{2,11}\d{0,4})(?:\1[A-Za-z]?[a-z]{2,11}\d{0,4}|\1\d{1,4}){2,9}[!?]?$/
const WORDS_AND_NUMBER = /^(?=.{0,40}[a-z]{3})(?=.{0,80}(?:\d\d|\d.{0,40}\W$))[\w ]{1,80}[!?#*$]{0,4}$/i
const MADE_UP = /test|fake|mock|demo|secret|passw|p@ss|abc123|123abc|12345|qwerty/i
const MOSTLY_FOREIGN = /[^\0-~].{0,40}[^\0-~].{0,40}[^\0-~].{0,40}[^\0-~].{0,40}[^\0-~]/

export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || NAMES_A_SECRET.test(value) || isTemplate(value) || isFiller(value)
}

export function isProse(value: string): boolean {
  return MOSTLY_FOREIGN.test(value) || (value.includes(' ') && PROSE.test(value))
}

/** Four words or more with no grammar between them. A sentence has a capital at its start and nowhere else. */
export function isPassphrase(value: string): boolean {
  const parted = /^[A-Za-z]{20,64}$/.test(value) ? value.replace(/(?<=[a-z])(?=[A-Z])/g, ' ') : value
  return DRAWN_WORDS.test(parted) && !PROSE.test(parted) && !/^(?:[A-Z][a-z]+ [a-z]|[a-z]+ [A-Z])/.test(parted)
}

function isMixed(word: string): boolean {
  return /[a-z]/i.test(word) && (/\d/.test(word) || /\w[!@#$%^&*]/.test(word))
}

/** People choose passwords that are far from random, so this asks only for a mix that no plain word or name has. */
export function couldBePassword(value: string): boolean {
  if (value.length < 6 || isPasswordHash(value) || isStandIn(value)) return false
  if (looksGenerated(value)) return true
  if (isProse(value)) return false
  if (isPassphrase(value)) return true
  if (value.includes(' '))
    return (
      WORDS_AND_NUMBER.test(value) ||
      value.split(' ').some((word) => word.length > 5 && /\d/.test(word) && isMixed(word))
    )
  return isMixed(value) || (value.length >= 12 && looksRandom(value))
}

/** Of a password: long or varied enough that somebody meant it to protect something. */
export function isStrong(value: string): boolean {
  if (MADE_UP.test(value)) return false
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^A-Za-z\d_.-]/].filter((kind) => kind.test(value)).length
  if (value.length < 10) return value.length >= 8 && (kinds === 4 || (kinds === 3 && !readsAsWords(value)))
  return kinds >= 3 || !readsAsWords(value) || isPassphrase(value)
}
