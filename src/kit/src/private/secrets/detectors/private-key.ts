import {type Detection, type Detector, matchAt, type SecretRule} from '../rule.ts'

export const PRIVATE_KEY: SecretRule = {
  id: 'private-key',
  description: 'Private key (PEM, OpenSSH, PGP or PuTTY)',
  severity: 'critical',
}

const BEGIN = /(?<=(-{4,5} ?BEGIN [A-Z\d ]{0,24}))PRIVATE KEY(?: BLOCK)? ?-{4,5}/y
const END = /-{4,5} ?END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y
/**
 * What stands between a key's lines in a file, a string, a comment, a diff or a numbered listing. No text may fit in
 * two ways, or a failed match would take exponential time.
 */
const GAP = String.raw`(?:\\[nr]|&#x?\w{2};|[\0- "'\x60+,.;#*>|\\()-]|//|\d{1,6}[\t:|→]){0,200}`
/** The rest of the line, or one word where the lines were joined. */
const HEADER_VALUE = String.raw`(?:[^\r\n\\]{0,200}(?=[\r\n\\])|[^\0- \\]{1,80}(?= ))`
const HEADERS = String.raw`(?:${GAP}(?:Proc-Type|DEK-Info|Version|Comment|Subject): ${HEADER_VALUE}){0,4}`
const FIRST_LINE = new RegExp(String.raw`${HEADERS}${GAP}[A-Za-z\d][A-Za-z\d+/]{30}`, 'y')
const NEXT_LINE = new RegExp(String.raw`(?:[A-Za-z\d+/=]|\\/){0,8192}(?:${GAP}(?=[A-Za-z\d+/]{40}))?`, 'y')
const LAST_LINE = /(?:\r?\n|\\n)[A-Za-z\d+/]{2,39}={1,2}/y
/** A line behind a prefix that could be anything: grep's file name, or a log's time. */
const PREFIXED_LINE = /(?:\r?\n|\\n)(?:(?!\\n)[^\r\n]){1,300}?(?<![A-Za-z\d+/])[A-Za-z\d+/]{60,76}(?=[\r\n]|\\n|$)/y

/** For a key that was cut short, or whose end marker is missing. */
function endOfLines(text: string, from: number): number {
  let end = from
  for (let taken = 1; taken > 0; end += taken) taken = matchAt(NEXT_LINE, text, end)?.[0].length ?? 0
  return end + (matchAt(LAST_LINE, text, end)?.[0].length ?? 0)
}

function endOfPrefixedLines(text: string, from: number): number {
  let end = from
  for (let taken = 1; taken > 0; end += taken) taken = matchAt(PREFIXED_LINE, text, end)?.[0].length ?? 0
  return end
}

const isVaried = (line: string): boolean => new Set(line.slice(-30)).size >= 8

function armoured(text: string, at: number): Detection | undefined {
  const begin = matchAt(BEGIN, text, at)
  if (!begin) return undefined
  const body = at + begin[0].length
  const [plain, prefixed] = [FIRST_LINE, PREFIXED_LINE].map((line) => matchAt(line, text, body)?.[0])
  const firstLine = plain ?? prefixed
  if (!firstLine || !isVaried(firstLine)) return undefined
  const opening = begin[1] ?? ''
  const linesEnd = Math.max(endOfLines(text, body + firstLine.length), endOfPrefixedLines(text, body))
  // The marker may be a short last line and a PGP checksum away, each with its prefix.
  const marker = text.slice(linesEnd, linesEnd + 300 + 3 * (prefixed?.length ?? 0)).search(/-{4,5} ?END /)
  const closing = marker < 0 ? null : matchAt(END, text, linesEnd + marker)
  const end = closing ? closing.index + closing[0].length : linesEnd
  return {
    rule: PRIVATE_KEY,
    start: at - opening.length,
    end,
    doubtful: firstLine.includes('DEK-Info') || opening.includes('ENCRYPTED'),
  }
}

/** A key's first line without the armour: version 0, then the RSA algorithm identifier or modulus. */
const BARE_RSA =
  /(?<=(?<![A-Za-z\d+/])MI[A-Za-z\d+/]{4})IBA(?:DANBgkqhkiG9w0BAQEFAAS|AKCA[QYg]EA|AKBgQ)[A-Za-z\d+/]{40}/y

function bare(text: string, at: number): Detection | undefined {
  return matchAt(BARE_RSA, text, at) ? {rule: PRIVATE_KEY, start: at - 6, end: endOfLines(text, at)} : undefined
}

const PUTTY_LINES = /(Private-Lines: \d{1,3}\r?\n)[A-Za-z\d+/]{40}/y

function putty(text: string, at: number): Detection | undefined {
  const heading = matchAt(PUTTY_LINES, text, at)?.[1]
  if (heading === undefined) return undefined
  return {rule: PRIVATE_KEY, start: at + heading.length, end: endOfLines(text, at + heading.length)}
}

export const PRIVATE_KEY_DETECTORS: readonly Detector[] = [
  {keywords: ['PRIVATE KEY'], detect: armoured},
  {keywords: ['IBADANBg', 'IBAAK'], detect: bare},
  {keywords: ['Private-Lines'], detect: putty},
]
