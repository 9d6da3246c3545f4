// Whether a value is a secret, given the name that it is tied to.
import {isFiller, isTemplate, looksGenerated, looksRandom} from '../plausibility.ts'
import type {Detection, DetectOptions, SecretRule} from '../rule.ts'
import type {Candidate} from './expression.ts'
import {AUTHORIZATION} from './http-credentials.ts'
import {couldBePassword, isPasswordHash, isStandIn, isStrong} from './password.ts'
import type {SecretName} from './secret-name.ts'
import {EVM_KEY, isDevelopmentKey} from './wallet.ts'

export const GENERIC_SECRET: SecretRule = {
  id: 'generic-secret',
  description: 'Random value assigned to a name such as token, secret or API key',
  severity: 'high',
}
export const GENERIC_PASSWORD: SecretRule = {
  id: 'generic-password',
  description: 'Password written into code or configuration',
  severity: 'medium',
}
/** A strong one among settings is likely to be in use. */
const DEPLOYED_PASSWORD: SecretRule = {...GENERIC_PASSWORD, severity: 'high'}

type Verdict = Pick<Detection, 'rule' | 'doubtful'>

/** Values that are random and not secret. */
const NOT_SECRET = new RegExp(
  [
    /^(?:(?:sha\d+|md5)[-:=]|h1:|openpgp4fpr:)|:\$(?:apr1|2[aby])\$/, // digests
    /^(?:ENC[[(]|AQICA|Ag[A-D].{300}|\$ANSIBLE_VAULT|\{cipher\})/, // SOPS, Jasypt, KMS and sealed ciphertext
    /^(?:(?:vault|encrypted|arn|urn|data|op|unix):|[\w+:]{1,24}:\/\/|\.{0,2}\/[\w.-]+\/[a-z.]|~\/)|^[\w./@\\:*$~{}-]+\.[a-z]{2,4}$/, // places
    /^(?:pk[_.-]|phc_|age1|ssh-|AAAA[BCE]|MII[A-Z]..(?:CC|AN)|LS0tLS1CRUdJTi|6L[\w-]{7}AAAA)/, // public keys
    /^0x[\da-fA-F]{40}$|^\[?[\da-f]{0,4}(?::[\da-f]{0,4}){3,7}(?:\]|$)|^(?=.*\D)[\d.:TZ+-]+$|^\d+,$|-0000-0000-/, // addresses, numbers, times and blanked ids
    /^--[a-z]{2,20}\d?(?:[ =-]|$)/, // options
    /-----BEGIN|@(?:tcp|unix)\(|\b(?:host|[Ss]erver|dbname)=|aws4_request|\[REDACTED/, // what other rules find a part of, or have masked
  ]
    .map(({source}) => source)
    .join('|'),
)
/** Spares most values the closer look. */
const PLAIN_WORDS =
  /^(?=.{0,19}$)(?:[A-Z]?[a-z]{2,11}(?![a-z])[_.-]?){1,2}$|^[A-Z]{1,11}(?:_[A-Z]{1,11}){0,4}$|^\/?[a-z]{1,14}(?:[_./:][a-z]{1,14}){1,12}$/
const MEMBER = /^[&*!]?[\w$]{1,40}(?:(?:\??\.|->|::)[A-Za-z_$#][\w$]{0,23})+[,;]?$/
const CODE = /^\+.*\+$|^\s|\s$|[([]\W|[)\]][,;.]|=>|&&|\|\||\(\w*\)|^[\w$.:&*!]+[([{<]|^\[\d*\]\w|\\[dswu]/
/** A variable in a list, a generic type, a call, or YAML's alias. */
const IDENTIFIER =
  /^(?:[a-z][a-z\d]*(?:[A-Z][a-z]+\d*)*[,;]|\w+<[\w&'<]+>+[,;]?|[\w$.]+\([\w$.,]*\);?|\*[a-z][a-z\d_-]*)$|\w{3}\(\)|^\$?[a-z]\w{2,40}(?:::|->|\.)[a-zA-Z_]{3}[\w:]*[(<]|^\[\d*\][a-z]{3}|^![01],/
/** A regular expression, or a statement of minified code. */
const SURE_CODE = /\[(?:a-[fz]|A-[FZ]|0-9)|^\/\^\[|[,;(=][\w$]{1,3}\.[a-z]{4}\w{0,24}[(=]/
const EXPRESSION =
  /^(?:new |[A-Za-z]{4}\w{0,40}[(<][\w$]{1,40}, |[a-z]{1,3}\.[A-Z][a-z]{2}\w{0,40}<|[A-Za-z]{4,40}\$\d[,;]?$|0x[\dA-F]{1,8}[,;]$)/
const DIRECTORY = /^(?:\/[\w.-]+)+\/?$|^[A-Z]:\\/
/** A capital, a digit and a mark, as in a stand-in that somebody may really use. */
const MEETS_A_POLICY = /^(?=.{0,30}\d)(?=.{0,30}[!@#$%&*])[A-Z][\w!@#$%&*]{9,30}$/
/** About passwords, or in any language with a number among many words. */
const A_MESSAGE = /pass|char|least|\n|^(?:\S{1,40} ){3,40}\d{1,3}(?: \S{1,40}){3}/i
const STAND_IN = /test|fake|mock|secret|passw|abc123|123abc/i
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i
/** The word before the credential in an `Authorization` header. */
const SCHEME = /^(?:[A-Za-z][\w-]{1,24} (?:(?:token|api_?key|key)=\\?"?)?|key=)(?=[^\s"]{6,2048}"?$)/
const INNER_QUOTE = /^\\?"(?=[^"]{6,2048}"$)/
const SETTINGS_IN_CODE =
  /\.(?:json[c5]?|toml|tf|tfvars|hcl)$|(?:^|\/)(?:Dockerfile[\w.]{0,20}|(?:[\w.-]{0,40}[._-])?(?:settings|config|configuration|secrets|credentials)(?:[._-][\w.-]{1,40})?\.\w{1,4}|(?:config|settings|environments|initializers)\/[\w.-]{1,60})$/i
/** Values that a setting with a password's name has when it holds none. */
const NO_VALUE =
  /^(?:true|false|null|none|nil|undefined|string|str|text|bytes|boolean|number|required|optional|enabled|disabled|function|postgres|changeit|omit|[\W\d]{0,5})[,;]?$/i

/** Random punctuation often looks like code, but code has few digits among it. */
function isCode({value, literal, bare}: Candidate, {inSettings}: DetectOptions): boolean {
  if (SURE_CODE.test(value) || (bare && (IDENTIFIER.test(value) || EXPRESSION.test(value)))) return true
  if (MEMBER.test(value)) {
    const isText = literal && (!bare || inSettings)
    if (isText && /[a-z]\d{2,4}$/.test(value)) return false
    return !literal || !looksGenerated(value) || /^[a-z]{3,}\d?\.|\.[A-Z]?[a-z]{3}/.test(value)
  }
  if (!CODE.test(value) || (literal && looksGenerated(value))) return false
  return bare || value.includes(' ') || value.split(/\d+/).length - 1 < value.length / 20
}

const isChosenNumber = (digits: string): boolean => !isFiller(digits) && !/^0?123456|654321/.test(digits)

function isEvmKey({words, isConstant}: SecretName, value: string): boolean {
  if (!/^(?:0x)?[\da-f]{64}$/i.test(value) || isFiller(value)) return false
  const joined = words.join('')
  const likeEvm = value.length === 66 || isConstant
  return /deployer|wallet|^eth/.test(joined) || (likeEvm && /priv(?:ate)?key|signer/.test(joined))
}

function isRandomEnough({kind}: SecretName, {value, literal}: Candidate): boolean {
  if (value.length < (kind === 'key' ? 20 : 16)) return false
  if (/[^!-~]/.test(value) ? !looksGenerated(value) : !looksRandom(value)) return false
  if ((kind === 'key' && UUID.test(value)) || (value.length < 28 && STAND_IN.test(value))) return false
  return literal || /\d/.test(value) || value.length >= 20
}

function isChosen(
  {kind, isExact, isConstant}: SecretName,
  {value, literal}: Candidate,
  {inSettings}: DetectOptions,
): boolean {
  if (kind === 'password' && !literal)
    return value.length >= 12 && /\d/.test(value) && looksGenerated(value) && looksRandom(value)
  if (kind === 'password') return couldBePassword(value)
  // A token is seldom chosen, and `secret` also names the place where one is kept.
  if (!isExact || !literal || value.includes(' ')) return false
  if (isConstant && inSettings && value.length >= 12) return couldBePassword(value)
  const isMixedCase = /[A-Z]/.test(value) && /[a-z]/.test(value)
  return isMixedCase && couldBePassword(value) && isStrong(value) && (looksGenerated(value) || /[\d!]$/.test(value))
}

/** Too little for a report: any word or sentence as a password, and short or wordy values of other secrets. */
function isWorthMasking(named: SecretName, candidate: Candidate, {inSettings}: DetectOptions): boolean {
  const {kind, isExact, isConstant, words} = named
  const {value, literal, bare, inProse} = candidate
  if (kind === 'password' && MEETS_A_POLICY.test(value) && !isFiller(value)) return true
  if (isStandIn(value) || NO_VALUE.test(value)) return false
  if (value.includes(' ')) {
    const isMeant = /\d/.test(value) || ((isConstant || words.at(-1) === 'passphrase') && /^[a-z]/.test(value))
    return kind === 'password' && literal && (!bare || inSettings) && isMeant && !A_MESSAGE.test(value)
  }
  if (kind === 'key') return value.length >= 12 && /\d/.test(value) && looksRandom(value) && !UUID.test(value)
  if (looksGenerated(value) || (value.length >= 10 && /\d/.test(value) && looksRandom(value))) return true
  if (!literal || !isExact || inProse || value.length < 8) return false
  if (kind === 'secret') return !value.includes('#') && couldBePassword(value)
  // Not a label, which has one capital, nor, where quotes might be missing, a variable or a type.
  const isLabel = /^[A-Z][a-z]+$|[^ -~]|[Pp]ass|PASS|[Pp]wd/.test(value)
  const mayBeCode = bare && !inSettings && /[^A-Za-z\d-]|^[A-Z]+$|^[a-z]*(?:[A-Z][a-z]{2,})+$/.test(value)
  return !isLabel && !mayBeCode
}

function chosenVerdict({kind}: SecretName, {value, literal}: Candidate, {inSettings, path}: DetectOptions): Verdict {
  const isDeployed = literal && (inSettings || SETTINGS_IN_CODE.test(path)) && isStrong(value)
  if (kind !== 'password') return {rule: GENERIC_SECRET, doubtful: !isDeployed}
  return {rule: isDeployed ? DEPLOYED_PASSWORD : GENERIC_PASSWORD}
}

function verdictOn(named: SecretName, candidate: Candidate, options: DetectOptions): Verdict | undefined {
  const {value} = candidate
  const {kind, words} = named
  if (kind === 'key' && value.length < (options.forRedaction ? 12 : 20)) return undefined
  if (PLAIN_WORDS.test(value) && !(options.forRedaction && kind === 'password')) return undefined
  if (isTemplate(value) || isDevelopmentKey(value)) return undefined
  if (isEvmKey(named, value)) return {rule: EVM_KEY}
  if (NOT_SECRET.test(value) || isPasswordHash(value) || isCode(candidate, options)) return undefined
  // These hold a user's name or a host too, and other rules find the password in them.
  if (/^(?:dsn|creds)$/.test(words.at(-1) ?? '') && /[:@?;]/.test(value)) return undefined
  if (/pwd$/.test(words.at(-1) ?? '') && DIRECTORY.test(value)) return undefined
  if (/^\d+$/.test(value))
    return options.forRedaction && kind === 'password' && isChosenNumber(value) ? {rule: GENERIC_PASSWORD} : undefined
  if (isRandomEnough(named, candidate))
    return {rule: GENERIC_SECRET, doubtful: words.length === 1 && (kind === 'key' || words[0] === 'salt')}
  if (isChosen(named, candidate, options)) return chosenVerdict(named, candidate, options)
  if (!options.forRedaction || !isWorthMasking(named, candidate, options)) return undefined
  return {rule: kind === 'password' ? GENERIC_PASSWORD : GENERIC_SECRET, doubtful: true}
}

/** Without a scheme such as `Bearer`, or a second pair of quotes. */
function unwrapped({isHeader}: SecretName, candidate: Candidate): Candidate | undefined {
  const {value, start, end} = candidate
  const [lead] = ((isHeader || /^(?:Bearer|Basic) /.test(value)) && SCHEME.exec(value)) || INNER_QUOTE.exec(value) || []
  if (lead === undefined) return candidate
  // What Basic encodes says more than its looks, and has its own detector.
  if (/^basic /i.test(lead)) return undefined
  const tail = /\\?"$/.exec(value)?.[0].length ?? 0
  return {
    ...candidate,
    value: value.slice(lead.length, value.length - tail),
    start: start + lead.length,
    end: end - tail,
  }
}

export function judge(named: SecretName, written: Candidate, options: DetectOptions): Detection | undefined {
  const candidate = written.value.length < 6 ? undefined : unwrapped(named, written)
  const verdict = candidate && verdictOn(named, candidate, options)
  if (!verdict) return undefined
  return {...verdict, ...(named.isHeader && {rule: AUTHORIZATION}), start: candidate.start, end: candidate.end}
}
