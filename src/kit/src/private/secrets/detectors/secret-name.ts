import {lazy} from '../../lazy.ts'

/** What a name says about its value. A `key` might also be a map's, so its value must say more. */
export type NameKind = 'secret' | 'password' | 'key'

/** One of them is in every name that `kindOfName` knows. `pw` is too short for a keyword, so it comes with what may follow. */
export const NAME_KEYWORDS: readonly string[] = [
  ...'key token secret pass pwd pswd _psw cred auth psk salt pepper dsn bearer kennwort senha'.split(' '),
  ...['=', ':', '_', '>', ' =', '  ', ' :', ' !', '":', "':", '",', "',", '"]', "']", '")', "')", '" ', ' "'].map(
    (next) => `pw${next}`,
  ),
]

const PASSWORD =
  /(?:passwor[dt]|passwd|passphrase|passcode|pwd|pswd|kennwort)$|^(?:db|pg|sql|mysql|mongo|redis|amqp|mqtt|smtp|imap|e?mail|s?ftp|ssh|vpn|ldap|proxy|wifi|store|key|user|admin|root|bind|app|master|require)?(?:pass|ps?w)$|^(?:psk|senha|masterauth)$/
const SECRET =
  /(?:secret|token|credentials?|(?:api|access|secret|private|priv|auth|app|license|master|signing|encryption|shared)key)$|^(?:auth|authorization|bearer|creds?|salt|pepper|dsn|passwords|apikeys)$/
const SECRET_KEY_KINDS =
  /^(?:api|access|secret|private|priv|auth|app|application|license|master|signing|encryption|account|client|admin|service|subscription|shared|deploy|hmac|aes|jwt|consumer|write|root|functions|rapidapi)$/
/** Before any noun: the value is public, or is not the secret itself. */
const HARMLESS_KINDS =
  /^(?:pub|publishable|anon|csrf|xsrf|encrypted|sealed|hashed|fake|dummy|mock|example|sample|invalid)$/
/** Before a key or a token: it is a lookup key, a cursor, or a coin's address. A cache's password is still one. */
const LOOKUP_KINDS =
  /^(?:site|cache|primary|foreign|sort|partition|row|idempotency|storage|object|index|host|websocket|socket|blob|lock|change|request|page|next|continuation|sync|cancellation)$/
/** After the noun: the value is something about the secret. */
const ATTRIBUTES =
  /^(?:ids?|names?|path|file|filename|dir|url|uri|endpoint|type|kind|hash|digest|checksum|sha\d*|md5|fingerprint|thumbprint|arn|ref|version|prefix|suffix|header|field|label|length|size|address|addr|mint|program|contract|pattern|regexp?|format|chars|alphabet|algorithm|env|var|param|policy|error|message|text|hint|selector|class|code|usage|identifier|encrypted|ciphertext|public|pub|used|provider|expires|expiry|time|date|at)$/
/** Before a password: the name is of a page or a button. */
const ACTIONS = /^(?:forgot|forgotten|reset|change|show|hide|enter|choose|edit|first|second)$/
/** After the noun: which of several it is. */
const VARIANTS = /^(?:prod|production|live|staging|stage|dev|qa|default|value|plain|old|new|root|admin|db|str|string)$/

/** `awsSecretKey`, `AWS_SECRET_KEY` and `aws.secret-key` all give the same words. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*/g) ?? []).map((word) => word.toLowerCase())
}

export function kindOfName(words: readonly string[]): NameKind | undefined {
  for (let index = words.length - 1; index >= Math.max(0, words.length - 3); index--) {
    const word = words[index] ?? ''
    const previous = words[index - 1] ?? ''
    if (word === 'header' && /^auth/.test(previous)) continue
    if (ATTRIBUTES.test(word) || /^[cx]srf/.test(word)) return undefined
    const noun = word.replace(/\d+$/, '')
    const isPassword = PASSWORD.test(noun) || (/^(?:phrase|word)$/.test(noun) && previous === 'pass')
    const isSecretKey = /^keys?$/.test(noun) && SECRET_KEY_KINDS.test(previous)
    if (noun !== 'key' && !isSecretKey && !isPassword && !SECRET.test(noun)) continue
    const kinds = words.slice(Math.max(0, index - 2), index)
    if (kinds.some((kind) => HARMLESS_KINDS.test(kind) || (kind === 'public' && !isPassword))) return undefined
    if (isPassword && ACTIONS.test(previous)) return 'key'
    if (isPassword) return words.slice(index + 1).every((each) => VARIANTS.test(each)) ? 'password' : 'secret'
    const mayBeLookUp = /^(?:key|token)$/.test(noun) && !SECRET_KEY_KINDS.test(previous)
    if (mayBeLookUp && kinds.some((kind) => LOOKUP_KINDS.test(kind))) return undefined
    return noun === 'key' && !isSecretKey ? 'key' : 'secret'
  }
  return undefined
}

export interface SecretName {
  readonly kind: NameKind
  readonly words: readonly string[]
  /** Whether it ends in its noun, as `client_secret` does and `secret_store` does not. */
  readonly isExact: boolean
  /** In capitals, as constants and the environment's variables are. */
  readonly isConstant: boolean
  /** Of `Authorization`, whose value may begin with a scheme. */
  readonly isHeader: boolean
}

/** Directives of nginx and Apache. */
const FORWARDS_REQUESTS = /^(?:(?:proxy|fastcgi|uwsgi|scgi|grpc|memcached)_pass|ProxyPass)$/
const MAX_KNOWN_NAMES = 16_384
const knownNames = lazy(() => new Map<string, SecretName | null>())

/** Code repeats its names, so the answers are kept. */
export function secretName(name: string): SecretName | null {
  const known = knownNames()
  let answer = known.get(name)
  if (answer === undefined) {
    // A bare slice would keep its whole text alive.
    const copy = ` ${name}`.slice(1)
    const words = wordsOf(copy)
    const kind = FORWARDS_REQUESTS.test(copy) ? undefined : kindOfName(words)
    answer = kind
      ? {
          kind,
          words,
          isConstant: copy === copy.toUpperCase(),
          isHeader: /(?:authorization|auth(?:orization)?header)$/.test(words.join('')),
          isExact:
            kind === 'password' ||
            (kind === 'secret' && (words.at(-1) === 'base' || kindOfName(words.slice(-1)) !== undefined)),
        }
      : null
    if (known.size >= MAX_KNOWN_NAMES) known.clear()
    known.set(copy, answer)
  }
  return answer
}
