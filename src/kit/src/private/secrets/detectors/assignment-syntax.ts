// How the common languages and formats tie a value to a name.
import {matchAt, type DetectOptions} from '../rule.ts'
import {runShape} from '../runs.ts'
import {type SecretName, secretName} from './secret-name.ts'
import {endAt, standsAt} from './sticky.ts'

const QUOTE = String.raw`\\?["'\x60]`
const BLANK = String.raw`[ \t]{0,40}`
/** What may close a name: `headers["name"]`, `get("name")`, `getName()`, `"${name}"`. */
const CLOSE = String.raw`(?:\}?${QUOTE}[\])]{0,2}|\(\)|\])?`
const TYPE = String.raw`(?: ?: ?[\w&'[\]<>?. |]{3,32}| (?:As )?[Ss]tring| \[\]byte|\[\w{0,12}\]| \{ get;[\w ;]{0,20}\})(?=${BLANK}=\s[^"'\r\n]{0,80}["'\x60\r\n]|=["'])`
const VALUE_FIELD = String.raw`(?:${QUOTE})?,?(?: {1,40}|\r?\n(?:[^\r\n]{0,120}?[ \t])?)["']?[vV]alue["']?${BLANK}[:=]`
const FORMS = {
  compared: String.raw`${CLOSE}(?:\.(?:trim|strip|as_str|toString)\(\))?(?:${BLANK}(?:[=!]==?|<>)| -?c?(?:eq|ne) |\??\.(?:[eE]quals\w{0,10}|contentEquals|eql\?)\()`,
  fallback: String.raw`${CLOSE}(?=${BLANK}(?:\|\|[^=]|\?\?[^=]|\?:\s["']|or [^a-z]|or \w{1,40}[.(]|\{ ?["']|\| ?default)|\s{0,80}\.(?:unwrap_or|orElse|getOrElse))`,
  assigned: String.raw`${CLOSE}(?:${TYPE})?${BLANK}(?:=>|(?:[:?]|\?\?|\|\|)?=|:|<-)`,
  /** `<add key="name" value="…">`, and the `env` of Kubernetes. */
  field: VALUE_FIELD,
  /** `set("name", "value")` and `strcmp(name, "value")`. */
  listed: String.raw`${QUOTE} ?,|,(?= ?["'])`,
  /** `setName("value")` and `#define NAME "value"`. */
  called: String.raw`\((?=[\w.[\]]{0,30}\(?["'])|[ \t]{1,40}(?=[@L]?${QUOTE})`,
  element: String.raw`(?: [\w:]{1,24}="[^"\r\n]{0,200}"){0,4}>(?:\s{0,80}<!\[CDATA\[)?`,
  said: String.raw` is:? `,
  /** `--name value`, a Dockerfile's `ENV`, and the settings of many a server. */
  spaced: String.raw`[ \t]{1,40}(?![A-Za-z][a-z]{0,14}[.,:)]?\s|\w{6,60}[(,)])(?=[^\s=:]\S{5})`,
}
type Form = keyof typeof FORMS
const FORM_NAMES = Object.keys(FORMS) as Form[]
/** The rest of a name, but not of `author` or `oauth`. Bundlers tell two variables of one name apart as `name$1`. */
const NAME_END =
  /(?![aA]uth(?!oriz)[a-z]|(?<=[olO])[aA]uth)[\w-]{2,40}(?![\w/;)*-]|\.(?![eE]q|contentE|trim|strip|as_str|toS|unwrap_or|orElse|getOrElse)|\([^)\r\n"'(]{1,30}[,)]|,\s[^"']|,? (?!string)[a-z]{3,14}[\s.,)])(?:\$\d{1,3})?/y
const OPERATOR = new RegExp(
  `(?:${Object.values(FORMS)
    .map((form) => `(${form})`)
    .join('|')})${BLANK}`,
  'y',
)
const NAME_CHARACTERS = runShape('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.-', 1).members
/** What touches a name and is no part of it: the letter of an escape, or the file and line of `grep -C`. */
const BEFORE_NAME = /(?<=\\)[nrt]|[\w.-]{0,48}?-\d{1,7}-(?=[A-Za-z])/y
const SETTINGS_FILE =
  /(?:^|[/.])(?:env(?:[.-][\w.-]{1,40})?|envrc|ya?ml|ini|cfg|conf|cnf|properties|xml|config|service|npmrc|pypirc|s3cfg|credentials)(?:\.(?:bak|old|orig|dist|example|sample|template|tmpl|tpl|erb|j2))?$/

/** Every value that is reported has one: a digit, a mark, letters in no word's order or length, or four words. */
const SIGN = String.raw`\d|\w[!@#$%^&*~|]|[#%^~|?;,+}\]][A-Za-z]|[a-z][A-Z][a-z]?[A-Z]|[A-Z][A-Z][a-z]|[a-z]{12}|[A-Z]{12}`
const PHRASE = String.raw`(?:[^\r\n"']{0,60}["'])?(?:[A-Za-z]{20}(?![\w(.])|(?:[A-Za-z]{3,12}[ -]){3}[A-Za-z]{3})`
const NOT_A_MAPPING = String.raw`(?![ \t]{0,80}(?!value:|default:)[\w-]{1,40}:\s)`
const GOES_ON = String.raw`(?:[^\r\n]{0,200}(?:[(?[|>+\\&_.-]|"""|<<\S{2,24})|#[^\r\n]{0,200})?\r?\n${NOT_A_MAPPING}`
const CONTINUED = String.raw`[^\r\n;]{0,200}(?:["']\r?\n[ \t]{0,80}["']|\r?\n[ \t]{1,80}(?:[?|+]|\.orElse|\.unwrap|\. ))`
/** Most names in code are followed by plain words or expressions, which a scan need not take apart. */
const PROMISING = new RegExp(String.raw`[^\r\n]{0,160}?(?:${SIGN})|${PHRASE}|${GOES_ON}|${CONTINUED}`, 'y')

/** Under a bare `key`, only a long value counts. */
const ROOM_FOR_KEY =
  /[^\r\n]{0,100}?(?:(?<![\w+/-])[\w+/=!@#$%^&*-]{20}|["'] ?[+\\]|["']\r?\n[ \t]{0,80}["'+])|[|>(]?[+-]?\r?\n|["']?\S{20}/y

/** A name, and where what is tied to it begins. */
export interface Binding {
  readonly name: string
  readonly named: SecretName
  readonly start: number
  readonly form: Form
  readonly operator: string
  readonly valueAt: number
}

export function isSettingsFile(path: string): boolean {
  return SETTINGS_FILE.test(path)
}

function startOfName(text: string, at: number): number {
  let start = at
  while (start > 0 && at - start < 48 && NAME_CHARACTERS[text.charCodeAt(start - 1)] === 1) start--
  return start === at ? at : Math.min(at, Math.max(start, endAt(BEFORE_NAME, text, start)))
}

function mayHoldValue(text: string, at: number, {kind}: SecretName): boolean {
  return (kind !== 'key' || standsAt(ROOM_FOR_KEY, text, at)) && standsAt(PROMISING, text, at)
}

/** The name that goes on at `at`, if it is a secret's and anything is tied to it. */
export function bindingAt(text: string, at: number, {forRedaction}: DetectOptions): Binding | undefined {
  const end = endAt(NAME_END, text, at)
  const valueAt = end < 0 ? end : endAt(OPERATOR, text, end)
  if (valueAt < 0) return undefined
  const start = startOfName(text, at)
  const name = text.slice(start, end)
  const named = secretName(name)
  const match = named && (forRedaction || mayHoldValue(text, valueAt, named)) && matchAt(OPERATOR, text, end)
  if (!match) return undefined
  let group = 1
  while (match[group] === undefined) group++
  return {
    name,
    named,
    start,
    form: FORM_NAMES[group - 1] ?? 'assigned',
    operator: match[group] ?? '',
    valueAt,
  }
}
