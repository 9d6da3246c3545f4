import type {Span} from './known/known-values.ts'

/** A margin of any kind, a colour code, or the mark of a diff by words. */
const BEFORE = String.raw`(?<=^\+?|[\s:"'>|]|(?<!sha\d{3})-|\{\+|\x1b\[[\d;]{0,12}m\+?)`
const AFTER = String.raw`(?=(?:\\n)?["', +\\]{0,4}\r?$|-\]|\+\}|\x1b)`
/** PEM and PGP wrap at 64 characters, and OpenSSH at 70. */
const FULL_LINE = new RegExp(String.raw`${BEFORE}(?:[A-Za-z\d+/]{64}|[A-Za-z\d+/]{70})${AFTER}`, 'g')
const LAST_LINE = new RegExp(String.raw`${BEFORE}[A-Za-z\d+/]{2,69}={0,2}${AFTER}`, 'g')
const ARMOUR = /-{4,5} ?(BEGIN|END) ([A-Z\d ]{1,40})-{4,5}/
/** XML has elements in place of armour. */
const PUBLIC_ELEMENT = /<(\/?)(?:\w{1,12}:)?(?:X509Certificate|SignatureValue|Modulus)>/g
const LONGEST_ROW = 400

const isMixed = (line: string): boolean => /[a-z]/.test(line) && /[A-Z]/.test(line) && !/[a-z]{16}/.test(line)

/**
 * Lines of a private key that are shown without its BEGIN line, as by `tail`. Only armour can tell them from a
 * certificate's, so lines that have none are held back too.
 */
export function strayKeyLines(text: string): Span[] {
  if (!/[A-Za-z\d+/]{64}|END [A-Z\d ]{0,24}PRIVATE KEY/.test(text) || !text.includes('\n')) return []
  const spans: Span[] = []
  let block: Span[] = []
  /** A short line is a key's only where it ends one. */
  let short: Span[] = []
  let isPublic = false
  const close = (isKey: boolean, hasEnded: boolean): void => {
    const isLast = ({end}: Span): boolean => hasEnded || (block.length > 0 && text[end - 1] === '=')
    if (isKey) for (const span of [...block, ...short.filter(isLast)]) spans.push(span)
    block = []
    short = []
  }
  let offset = 0
  for (const whole of text.split('\n')) {
    const row = whole.length > LONGEST_ROW ? '' : whole
    const spansOf = (pattern: RegExp): Span[] =>
      Array.from(row.matchAll(pattern), ({index, 0: {length}}) => ({
        rule: 'private-key',
        start: offset + index,
        end: offset + index + length,
      }))
    const [, edge, label = ''] = ARMOUR.exec(row) ?? []
    const full = spansOf(FULL_LINE).filter(({start, end}) => isMixed(text.slice(start, end)))
    const element = [...row.matchAll(PUBLIC_ELEMENT)].at(-1)
    if (element) {
      close(false, false)
      isPublic = !element[1]
    } else if (edge) {
      close(edge === 'END' ? label.includes('PRIVATE') : !isPublic, edge === 'END')
      isPublic = edge === 'BEGIN' && !label.includes('PRIVATE')
    } else {
      if (short.length > 0) close(!isPublic, false)
      block.push(...full)
      short = spansOf(LAST_LINE).filter(({end}) => full.length === 0 || text[end - 1] === '=')
      if (full.length + short.length === 0) close(!isPublic, false)
      // A certificate that was cut short has no END line.
      if (/^(?:@@|diff |--$)/.test(row)) isPublic = false
    }
    offset += whole.length + 1
  }
  close(!isPublic, false)
  return spans
}
