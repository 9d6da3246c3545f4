// The credential files of tools, known by what they hold: a command's output has no path.
import {type Detection, type Detector, matchAt} from '../rule.ts'
import type {Phrase} from './phrase.ts'
import {STORED_CREDENTIAL} from './rules.ts'
import {LAST_WORD, LINE_START} from './statements.ts'
import {bareWordAt, GAP, matching, NEXT_LINE, quotedAt, sticky} from './value-syntax.ts'

const NETRC_GAP = String.raw`(?:${GAP}|\\n(?:\\t| {0,8}))`
const POSTGRES_PORTS = ['5432', '5433', '5434', '5439', '6432', '6543', '25060', '26257']
const PGPASS_FIELD = String.raw`(?:[\w.@$-]{1,100}|\*)`
const KEY_OF_32_BYTES = matching(/[A-Za-z\d+/]{43}=/y)

export const TOOL_FILES: readonly Phrase[] = [
  // .netrc
  {
    keywords: ['machine ', 'lt login '],
    lead: String.raw`(?:machine [^\s\\]{1,200}|(?<=defau)lt)(?:${NETRC_GAP}(?:login|account|port) {1,8}[^\s\\]{1,120}){1,3}${NETRC_GAP}password[ \t]{1,8}`,
  },
  {
    keywords: ['machine '],
    lead: String.raw`machine [\w-]{1,60}\.[\w.-]{1,160}${NETRC_GAP}password[ \t]{1,8}`,
    evidence: 'mixed',
  },
  // One line of a .netrc or an .msmtprc, as grep shows it.
  {
    keywords: ['password '],
    lead: String.raw`password {1,20}(?=[^\s=:[*]{8})${LAST_WORD}(?<=(?:^|[\n:+-])[ \t]{0,8}password {1,20})(?![\w.]{1,40}[(,])`,
    evidence: 'mixed',
    onlyForRedaction: true,
  },
  // .pgpass
  {
    keywords: [...POSTGRES_PORTS, '*'].map((port) => `:${port}:`),
    lead: String.raw`(?<=[a-z\d*])(?<![:-]\d{1,7}):(?:\d{4,5}|\*):(?![\d.]{1,15}:)${PGPASS_FIELD}:${PGPASS_FIELD}:(?<!arn:\S{1,300})${LAST_WORD}`,
    value: bareWordAt,
    evidence: 'mixed',
  },
  // A file that is one key, after its name in the output of grep, head or a diff.
  {
    keywords: ['master.key', 'production.key', 'staging.key', 'development.key'],
    lead: String.raw`\w{6,11}\.key(?::(?:1:)?|(?: <==)?\r?\n(?:@@ [^\r\n]{1,40}\r?\n)?[+-]?)`,
    value: matching(/[\da-f]{32}(?:[\da-f]{32})?(?!\w)/y),
  },
  // WireGuard
  {keywords: ['PrivateKey', 'PresharedKey'], lead: String.raw`\w{7,9}Key {0,8}= ?`, value: KEY_OF_32_BYTES},
  {keywords: ['private key: ', 'preshared key: '], lead: String.raw`\w{7,9} key: `, value: KEY_OF_32_BYTES},
  // kubeconfig
  {
    keywords: ['client-key-data'],
    lead: String.raw`client-key-data"?: "?`,
    value: matching(/[A-Za-z\d+/]{40,8000}={0,2}/y),
  },
  {
    keywords: [' token: '],
    lead: String.raw` token: (?<=user:(?:${NEXT_LINE}username: \S{1,100})?${NEXT_LINE}token: )`,
    evidence: 'mixed',
  },
  // RubyGems, Bundler and Yarn
  {
    keywords: ['BUNDLE_'],
    lead: String.raw`BUNDLE_\w{1,80}__(?:COM|ORG|IO|NET|DEV): "?[\w.@%-]{1,80}:`,
    value: bareWordAt,
  },
  {keywords: ['npmAuthIdent'], lead: String.raw`npmAuthIdent: ["']?[\w.@%-]{1,80}:`, value: bareWordAt},
  // ASP.NET
  {keywords: ['validationKey=', 'decryptionKey='], lead: String.raw`\w{10}Key=`, value: quotedAt, evidence: 'random'},
]

/** Docker, npm and Yarn keep `user:password` in base64. */
const ENCODED_LOGIN = /((?:auth\\?["']? ?[:=]|AuthIdent:) ?(?:\\?["'])?)([A-Za-z\d+/]{12,2000}={0,2})(?![\w(.])/y
const STAND_IN_LOGIN = /^[^:]*:(?:(?:my|test|your)?[_-]?(?:pass(?:word)?|secret|token|pwd)\d{0,3}|.{0,5}|[$<{].*[>}])$/i

export const encodedLogin: Detector = {
  keywords: ['auth":', 'auth\\":', 'auth: ', '_auth=', '_auth =', 'AuthIdent'],
  detect(text, at): Detection | undefined {
    const from = text[at] === '_' ? at + 1 : at
    const [, lead, encoded] = matchAt(ENCODED_LOGIN, text, from) ?? []
    if (!lead || !encoded) return undefined
    const login = Buffer.from(encoded, 'base64').toString('latin1')
    if (!/^[!-9;-~]{1,100}:[ -~]+\n?$/.test(login) || STAND_IN_LOGIN.test(login.trimEnd())) return undefined
    const start = from + lead.length
    return {rule: STORED_CREDENTIAL, start, end: start + encoded.length}
  },
}

const HASHED_LOGIN = sticky(
  String.raw`:(?:\$(?:apr1|2[aby]|[156y])\$[\w./$=]{28,130}|\{SHA\}[A-Za-z\d+/]{27}=)(?=[:\r\n]|$)(?<=${LINE_START}[\w.@-]{1,60}:\S{28,140})`,
)

/** A line of an .htpasswd or a shadow file. A hash must be cracked first, so it is reported a level lower. */
export const hashedLogin: Detector = {
  keywords: [':$apr1$', ':$2a$', ':$2b$', ':$2y$', ':$1$', ':$5$', ':$6$', ':$y$', ':{SHA}'],
  detect(text, at): Detection | undefined {
    const match = matchAt(HASHED_LOGIN, text, at)
    return match ? {rule: STORED_CREDENTIAL, start: at + 1, end: at + match[0].length, doubtful: true} : undefined
  },
}
