import {looksRandom, readsAsWords} from '../../secrets/plausibility.ts'

/** Dates, versions and addresses. */
const NUMBERS = /^(?:\W{0,3}\d{1,5}(?!\d)){2,}\W{0,3}$|^\W*$/
const JUDGED_LENGTH = 100

/** Whether healthy code or prose could well hold this text by chance. */
export function isOrdinary(text: string): boolean {
  const start = text.slice(0, JUDGED_LENGTH)
  if (new Set(start).size < 4 || NUMBERS.test(start)) return true
  // Capitals at random, digits inside a word, or punctuation that joins no names, are a password's.
  if (/[a-z][A-Z][a-z]?[A-Z]|\d[A-Za-z]{1,40}\d|[A-Za-z]\d{5}|\d{6}|[^\w\s./:@'",=()\x80-\uffff-]/.test(start))
    return false
  return readsAsWords(start.replace(/\d+/g, ' '))
}

/** For a part of a random value, which may read as words by chance: only what a prefix, a name or an address looks like. */
export function isPrefixLike(text: string): boolean {
  const parted = text.replace(/(.)\1{5,}|(?<=[a-z]{4})(?=[A-Z][a-z]{4})/g, ' ')
  return isOrdinary(text) && !/[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(parted)
}

/** What every briefing holds. */
const OURS = /\[REDACTED:[^\]]{1,12}\]|terminal221b|t221b|\b\d{4}-\d\d-\d\d\b/g
const NAMES_A_SECRET = /(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key)["']? ?[:=]/i

/** False for plain words, which need not wait for the workspace to be searched. */
export function mayHoldValue(text: string): boolean {
  if (NAMES_A_SECRET.test(text)) return true
  for (const [word] of text.replace(OURS, ' ').matchAll(/\S{6,}/g)) {
    if ((/\d/.test(word) && /[A-Za-z]/.test(word)) || /\w[!#$%^&*+~|@]|\?\w|\d{6}/.test(word)) return true
    if (word.split(/[^A-Za-z]/).some((part) => part.length >= 8 && looksRandom(part))) return true
  }
  return false
}
