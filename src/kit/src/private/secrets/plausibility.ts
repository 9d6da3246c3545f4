/** For each of a to z, the letters that often follow it in English and in identifiers. */
const FOLLOWERS =
  'bcdgiklmnprstuvxy aeilmouy acehiklmortuy adeilosu acdefgilmnpqrstvwxy aefiloru aehinorsu aeiort abcdefglmnoprstvxz os eis acdeilostuy abeilmopu acdefgiklnostuv abcdfgiklmnoprstuvw aehiloprstu u acdegikmnorstuvy acehiopstuy acehiloprstuy abcegilmnprst aei aehinor cpt mnps e'.split(
    ' ',
  )

const FILLER = /example|sample|dummy|placeholder|redacted|changeme|change[_-]me|replace[_-]?me|xxxxxx|\*\*\*|\.\.\./i
/** Short enough to turn up in a random token, if any mix of cases counted. */
const SHORT_FILLER = /(?:[Yy]our|YOUR)[_-]/
const TEMPLATE =
  /^\$[{(]|[$#][{(][A-Za-z_]{3}|\{\{-? ?[\w.$]|\{% |<%[=-]|^<.*>$|^\[.*\]$|^\{.*\}$|^\(.*\)$|\{(?:\d?|[a-z_.]+|[A-Z_]+)\}|^\$(?:[A-Z_][A-Z_\d]*|[A-Za-z_]{1,18}\d?)$|^%\w+%$|%\(\w+\)s|^%[sv]\b/
/** What chance does not put in a generated password. */
const SURE_TEMPLATE =
  /[$#]\{[\w.]{3,80}[}.( :[]|\$[{(]\w{1,80}[})]|\{\{-? ?[.$]?\w{3,80}[ .}]|^\$\w+$|^\{[\w+/=]+\}$|<%= |%\(\w+\)s/
const JUDGED_LENGTH = 100
/** Of characters that count upwards, as in `12345678`. */
const LONGEST_SEQUENCE = 7

function hasSequence(value: string): boolean {
  let ascending = 1
  for (let index = 1; index < value.length; index++) {
    ascending = value.charCodeAt(index) === value.charCodeAt(index - 1) + 1 ? ascending + 1 : 1
    if (ascending > LONGEST_SEQUENCE) return true
  }
  return false
}

/** Whether it has about as many different characters as chance would give a string of its length and alphabet. */
function isVaried(value: string): boolean {
  const alphabet = /^[\d_.:-]*$/.test(value) ? 10 : /^(?:0x)?[\da-f_.:-]*$/i.test(value) ? 16 : 26
  const expected = alphabet * (1 - (1 - 1 / alphabet) ** value.length)
  return new Set(value).size >= expected * 0.55
}

const isUpper = (code: number): boolean => code >= 65 && code <= 90
const isLower = (code: number): boolean => code >= 97 && code <= 122
const isDigit = (code: number): boolean => code >= 48 && code <= 57
const isAlphanumeric = (code: number): boolean => isLower(code) || isUpper(code) || isDigit(code)

/** The share of neighbouring characters that could stand together in a word. */
function wordiness(value: string): number {
  let wordy = 0
  let pairs = 0
  for (let index = 1; index < value.length; index++) {
    const first = value.charCodeAt(index - 1)
    const second = value.charCodeAt(index)
    if (!isAlphanumeric(first) || !isAlphanumeric(second)) continue
    // Names have humps and numbers too, so these count for less.
    if ((isLower(first) && isUpper(second)) || (isDigit(first) && isDigit(second))) pairs += 0.4
    else {
      pairs++
      if (!isDigit(first) && FOLLOWERS[(first & 31) - 1]?.includes(String.fromCharCode(second | 32))) wordy++
    }
  }
  return pairs < value.length / 5 ? 1 : wordy / pairs
}

/** What documentation and tests put in a token's place. */
export function isFiller(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH)
  return FILLER.test(start) || SHORT_FILLER.test(start) || hasSequence(start) || !isVaried(start)
}

/** A reference to a value that is kept elsewhere. */
export function isTemplate(value: string): boolean {
  return TEMPLATE.test(value) && (SURE_TEMPLATE.test(value) || !looksGenerated(value))
}

/** Entropy alone cannot tell `getAccessTokenHeader` from a key, but its pairs of letters can. */
export function looksRandom(value: string): boolean {
  return wordiness(value.slice(0, JUDGED_LENGTH)) < 0.55 && !isFiller(value)
}

export function readsAsWords(value: string): boolean {
  return wordiness(value.slice(0, JUDGED_LENGTH)) > 0.75
}

const WORDS = /[a-z]{4}[A-Z_. -][a-z]{4}/

/** What a password generator gives. It may hold braces, dots and the like by chance, and so pass for a template or code. */
export function looksGenerated(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH)
  if (start.length < 8 || !/[A-Za-z]/.test(start) || WORDS.test(start) || /[^ -~]/.test(start)) return false
  const marks = new Set(start.replace(/[\w ()[\]{}.,/:-]/g, '')).size
  if (marks < 2 && !(/[a-z]/.test(start) && /[A-Z]/.test(start))) return false
  const runs = start.match(/[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+/g) ?? []
  const wordy = runs.filter((run) => run.length > 3 && /^[a-z]/i.test(run) && readsAsWords(run)).join('')
  const head = start.slice(0, 20)
  return (
    runs.length >= start.length * (marks > 1 ? 0.3 : 0.4) &&
    wordy.length <= start.length / 3 &&
    (!start.includes(' ') || start.split(' ').length <= start.split(/[^\w .,:-]/).length) &&
    new Set(head).size >= head.length * 0.65 &&
    (marks > 1 || !readsAsWords(start.replace(/[^A-Za-z\d]/g, ''))) &&
    !isFiller(start)
  )
}
