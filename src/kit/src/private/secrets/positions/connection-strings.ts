import {matchAt} from '../rule.ts'
import type {Phrase} from './phrase.ts'
import {bareWordAt, matching, partAfter, quotedAt, quotedOr, tailOf, type Value} from './value-syntax.ts'

const BEFORE_ADDRESS = /(?<=([^\0- "'`]{8,400}))/y
/** A file's name or a line's number, then the variable or the scheme that the user's name follows. */
const BEFORE_USER = /^(?:[\w-]*[./][\w./-]*[:-])?(?:\d+[:-](?=.*:))?[+-]?(?:[\w.-]+=)*(?:\w+:\/\/)?/

/** Go's MySQL driver takes everything between the first colon and the last `@`. */
function beforeGoAddress(text: string, at: number): Value | undefined {
  const [, login] = matchAt(BEFORE_ADDRESS, text, at) ?? []
  if (!login) return undefined
  const lead = BEFORE_USER.exec(login)?.[0].length ?? 0
  return partAfter(tailOf({text: login, start: at - login.length}, lead), ':')
}

/** The last `@` begins the address. */
function beforeAddress(text: string, at: number): Value | undefined {
  const word = bareWordAt(text, at)
  const end = word?.text.lastIndexOf('@') ?? -1
  return word && end > 0 ? {start: at, text: word.text.slice(0, end)} : undefined
}

/** Up to the next parameter, so that a separator within the value does not cut it short. */
function beforeParameter(next: RegExp): (text: string, at: number) => Value | undefined {
  return (text, at) => {
    const word = bareWordAt(text, at)
    return word && {start: at, text: word.text.split(next)[0] ?? ''}
  }
}

const BRACED = /\{((?:[^}\r\n]|\}\}){1,256})\}(?=[;"'\s]|$)/y
const TEMPLATE_NAME = /^(?:[a-z_.[\]'"()]+(?:[A-Z][a-z_.()]{2,20})*|(?:[A-Z][a-z.]{2,20})+|[A-Z_]+|\d)\d?$/
const adoValue = quotedOr(
  beforeParameter(
    /;(?=[A-Za-z][A-Za-z_]{1,40}=|(?:User|Data|Initial|Integrated|Persist|Connect(?:ion)?|Trust|Application|Max|Min|Ssl|SSL)$|$)/,
  ),
)

/** ODBC puts a value with punctuation in braces, as templates put a name. */
function odbcValue(text: string, at: number): Value | undefined {
  const [, braced] = matchAt(BRACED, text, at) ?? []
  return braced && !TEMPLATE_NAME.test(braced) ? {text: braced, start: at + 1} : adoValue(text, at)
}

const PASSWORD_KEYWORDS = ['password=', 'pwd=', 'password =', 'pwd =']
const ADO_KEY = String.raw`(?:server|data source|host|database|initial catalog|user(?: ?id|name)?|uid|driver|dsn|provider|port) ?=`
const LIBPQ_KEY = String.raw`(?:host|hostaddr|dbname|user|port|sslmode)=`
/** Code has commas between its named arguments, or spaces after its semicolons. */
const LIBPQ_PAIRS = String.raw`\S{0,120}[^\s,] (?:\w{2,24}=[^\s,]{1,120} ){0,6}`

export const CONNECTION_STRINGS: readonly Phrase[] = [
  {keywords: ['@tcp(', '@tcp4(', '@tcp6(', '@unix(', '@cloudsql('], lead: '(?=@)', value: beforeGoAddress},
  {
    keywords: ['"mysql",'],
    lead: String.raw`"mysql", ?"(?=[^\s"]{3,300}@/)[\w.-]{1,60}:`,
    value: beforeAddress,
  },
  {
    keywords: ['Oracle.connect(', 'oracledb.connect('],
    lead: String.raw`\w{6,8}\.connect\(["']\w{1,60}/`,
    value: beforeAddress,
  },
  {
    keywords: ['jdbc:oracle:'],
    lead: String.raw`jdbc:oracle:\w{3,4}:[\w$#]{1,60}/`,
    value: (text, at) => quotedAt(text, at) ?? beforeAddress(text, at),
  },
  {
    keywords: PASSWORD_KEYWORDS,
    lead: String.raw`(?:password|pwd)=(?<=[?&](?:amp;)?(?:ssl|(?:trust|key)store)?\w{3,8}=)(?<=(?:jdbc|r2dbc|postgres(?:ql)?|mysql|sqlserver|mongodb|rediss?|clickhouse):[^\s"']{1,400})`,
    value: beforeParameter(/&(?=[A-Za-z][a-z][A-Za-z_.]{1,40}=|amp;)/),
  },
  {
    keywords: PASSWORD_KEYWORDS,
    lead: String.raw`(?:password|pwd)(?<=[;:] ?\w{3,8})(?<=(?:\b${ADO_KEY}(?! ?["'])|jdbc:|sqlserver://)[^\r\n"]{1,300}[;:] ?\w{3,8})(?:=|(?<=["'][^\r\n"']{1,300}) = ?)`,
    value: odbcValue,
  },
  {
    keywords: PASSWORD_KEYWORDS,
    lead: String.raw`(?:password|pwd)=(?<=["']\w{3,8}=)(?=[^\r\n]{1,200};${ADO_KEY})`,
    value: odbcValue,
  },
  {
    keywords: ['password='],
    lead: String.raw`password=(?:(?<=\b${LIBPQ_KEY}${LIBPQ_PAIRS}password=)|(?=${LIBPQ_PAIRS}${LIBPQ_KEY}))`,
  },
  // StackExchange.Redis, and the options of a CIFS mount.
  {
    keywords: ['password='],
    lead: String.raw`password=(?<=(?::\d{4,5}|(?:ssl|abortConnect)=\w{4,5}|[ ,]user(?:name)?=[\w.@-]{1,60}),password=)(?<!\([^\r\n"']{0,200})`,
    value: quotedOr(beforeParameter(/,(?=[A-Za-z_]{2,30}(?:[=,]|$))/)),
  },
  {
    keywords: ['SharedAccessKey=', 'AccountKey='],
    lead: '(?:SharedAccess|Account)Key=',
    value: matching(/[A-Za-z\d+/]{40,100}={0,2}/y),
  },
]

const SIGNATURE = matching(/[\w%+/~=.-]{24,1024}/y)
const PARAMETER = String.raw`(?<=[?&;]|\\u0026)`
/** Another parameter of the same URL, on either side. */
const beside = (names: string): string =>
  String.raw`(?:(?<=\b(?:${names})=[^\s"']{1,600})|(?=[^\s"']{1,1200}(?:[&;]|\\u0026)(?:${names})=))`

export const SIGNED_URLS: readonly Phrase[] = [
  {keywords: ['sig='], lead: `${PARAMETER}sig=${beside('sv|se|sp|skn')}`, value: SIGNATURE},
  {keywords: ['-Amz-Signature=', '-Goog-Signature='], lead: String.raw`-\w{3,4}-Signature=`, value: SIGNATURE},
  {
    keywords: ['Signature='],
    lead: `${PARAMETER}Signature=${beside('AWSAccessKeyId|GoogleAccessId|OSSAccessKeyId|Key-Pair-Id|KeyName')}`,
    value: SIGNATURE,
  },
  {keywords: ['temp_url_sig='], lead: 'temp_url_sig=', value: SIGNATURE},
  {
    keywords: ['.azurewebsites.net/'],
    lead: String.raw`\.azurewebsites\.net/[^\s"'?]{1,200}\?(?:[^\s"']{1,200}?&)?code=`,
    value: SIGNATURE,
  },
  {
    keywords: ['sig=', 'signature='],
    lead: `${PARAMETER}sig(?:nature)?=`,
    value: SIGNATURE,
    evidence: 'random',
    onlyForRedaction: true,
  },
]
