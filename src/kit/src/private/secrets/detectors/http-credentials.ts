import {isFiller, isTemplate, looksGenerated, looksRandom} from '../plausibility.ts'
import {type Detection, type Detector, matchAt, type DetectOptions, type SecretRule} from '../rule.ts'
import {couldBePassword, isStandIn} from './password.ts'
import {acrossPieces} from './split-token.ts'
import {standsAt} from './sticky.ts'

export const URL_PASSWORD: SecretRule = {id: 'generic-url-password', description: 'Password in a URL', severity: 'high'}
export const AUTHORIZATION: SecretRule = {
  id: 'generic-authorization',
  description: 'Credential in an HTTP header or cookie',
  severity: 'high',
}

/** The password runs to the last at sign here. Few people encode its punctuation, and many clients do without. */
const USER_INFO =
  /(?<=(["'`]?)[\w+.:-]{0,24}[a-z\d])(:\/\/([^\0- :/?#"'`<>\\]{0,100}):)(?=([^\0- ]{3,256})@[\w[${%<])/iy
const HAS_USER = /:\/\/[^\0- :/]{0,100}[:@]/y
/** Git takes a token in the user's place. What Sentry has there is public. */
const TOKEN_AS_USER =
  /(?<=https?):\/\/([\w-]{20,200})(?::(?:x-oauth-basic)?)?@(?![\w.-]{0,100}sentry|[\w.:-]{1,100}\/\d{1,20}\b)/y
const HOST = /@([\w.-]{1,100}|[[${%<])/y
/** A host that no part of a password is likely to pass for. */
const SURE_HOST =
  /@(?:(?:[a-z\d-]{1,63}\.){1,8}(?:[a-z]{2,20}|\d{1,3})|[a-z][a-z\d_-]{1,40}(?=:\d{2})|[a-z][a-z_-]{3,40})(?:[:/?,\s"'`)\\]|$)/y
const ODD = /[/?"'`<>\\]/
/** With these, what follows the colon is a port or a path. */
const NO_PASSWORD = /^(?:\d{1,5}(?:[/?#"'`<,)\\]|$)|\/|[$%{:]\w*[/}])|["'`][,:+.]["'`]?/
const NOWHERE = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|host(?:name)?)$|(?:^|\.)(?:example(?:\.\w+)?|test|invalid)$/
const PLAIN_WORDS = /^[a-z]{6,}(?:[_.-][a-z]{3,}){0,8}$/i
const NAMES_ITSELF = /pass|pwd|secret|token|key|^tiger$|^x-oauth-basic$/i

/** `run` reaches to the last at sign before a blank, which may lie past the URL's quotes or in the next URL. */
function endOfPassword(text: string, start: number, run: string, quote: string): number | undefined {
  let last: number | undefined
  for (let at = 0; at <= run.length && !run.startsWith('://', at); at++) {
    if (run[at] === quote && run[at - 1] !== '\\') break
    if (at < 3 || text[start + at] !== '@') continue
    if (standsAt(SURE_HOST, text, start + at)) return start + at
    if (standsAt(HOST, text, start + at)) last = start + at
  }
  return last
}

function isUrlPassword(password: string, isRealHost: boolean, {forRedaction}: DetectOptions): boolean {
  if (isTemplate(password) || isFiller(password)) return false
  if (looksGenerated(password) && !/^\d{2,5}\//.test(password)) return true
  if (ODD.test(password) && NO_PASSWORD.test(password)) return false
  // On a real host even a plain word counts.
  const isPlain = forRedaction ? /^[\w.~-]{6,}$/.test(password) : isRealHost && PLAIN_WORDS.test(password)
  return (isPlain && !NAMES_ITSELF.test(password)) || couldBePassword(password.replace(/%[\dA-F]{2}/g, ''))
}

function urlPassword(text: string, at: number, options: DetectOptions): Detection | undefined {
  const token = matchAt(TOKEN_AS_USER, text, at)?.[1]
  if (token && /\d/.test(token) && looksRandom(token))
    return {rule: URL_PASSWORD, start: at + 3, end: at + 3 + token.length}
  const [, quote = '', before, user, run = ''] = matchAt(USER_INFO, text, at) ?? []
  if (before === undefined) return undefined
  const start = at + before.length
  const end = endOfPassword(text, start, run, quote)
  if (end === undefined) return undefined
  const password = text.slice(start, end)
  const host = matchAt(HOST, text, end)?.[1] ?? ''
  const local = NOWHERE.test(host)
  if (password === user || !isUrlPassword(password, !local && host.includes('.'), options)) return undefined
  return {rule: URL_PASSWORD, start, end, doubtful: local && !looksRandom(password)}
}

const inUrl = acrossPieces({keywords: ['://'], detect: urlPassword})

/** The credential may be a string of its own: `"Bearer " + "…"`, or `("Bearer", "…")`. */
const APART = String.raw`(?: ?["'] ?[+.,] ?["']| {1,4}|%20)`
const BEARER = new RegExp(String.raw`(bearer${APART})([\w+/~-][\w.+/~|-]{14,2000}[\w+/~-]={0,2})(?![\w(])`, 'iy')
const BASIC = new RegExp(String.raw`(basic${APART})([A-Za-z\d+/]{8,1000}={0,2})(?![\w(])`, 'iy')

function credentialIn(match: RegExpExecArray | null, accepts: (value: string) => boolean): Detection | undefined {
  const [whole, scheme = '', value = ''] = match ?? []
  if (!match || whole === undefined || !accepts(value)) return undefined
  return {rule: AUTHORIZATION, start: match.index + scheme.length, end: match.index + whole.length}
}

function encodesPassword(value: string, {forRedaction}: DetectOptions): boolean {
  const [, user, password] = /^([!-9;-~]*):([ -~]*)$/.exec(Buffer.from(value, 'base64').toString('latin1')) ?? []
  if (user === undefined) return false
  return couldBePassword(password || user) || (forRedaction && user.length > 1 && !isStandIn(password || user))
}

export const HTTP_CREDENTIAL_DETECTORS: readonly Detector[] = [
  {
    keywords: inUrl.keywords,
    detect: (text, at, options) => (standsAt(HAS_USER, text, at) ? inUrl.detect(text, at, options) : undefined),
  },
  acrossPieces({keywords: ['bearer'], detect: (text, at) => credentialIn(matchAt(BEARER, text, at), looksRandom)}),
  {
    keywords: ['basic'],
    detect: (text, at, options) => credentialIn(matchAt(BASIC, text, at), (value) => encodesPassword(value, options)),
  },
]
