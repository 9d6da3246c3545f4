import {CliError, counted, type RunContext} from '@terminal221b/contracts'
import {readInputFile} from '@terminal221b/kit/files'
import {MAX_JSON_BYTES, parseJson} from '@terminal221b/kit/json'
import {decodeText} from '@terminal221b/kit/text'
import {isFields} from './sarif/fields.ts'

const FINGERPRINT = /^[0-9a-f]{1,16}(?:-\d*)?$/
const ADVICE = [
  'Give one fingerprint a line, or findings as JSON: terminal221b security scan --json | jq ".findings[]"',
]

/** jq prints one value after another, with nothing between them. */
function jsonValues(text: string, name: string): unknown {
  const values: string[] = []
  let depth = 0
  let start = 0
  let inString = false
  for (const {0: token, index} of text.matchAll(/\\[^]|["[\]{}]/g)) {
    if (token === '"') inString = !inString
    else if (!inString) depth += '[{'.includes(token) ? 1 : -1
    if (depth === 0 && !inString) values.push(text.slice(start, (start = index + 1)))
  }
  const isSeveral = values.length > 1 && text.slice(start).trim() === ''
  return parseJson(Buffer.from(isSeveral ? `[${values.join(',')}]` : text), name)
}

/** A scan's suppressed findings are not among its `findings`, so they are not chosen. */
function entriesIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(entriesIn)
  return isFields(value) && Array.isArray(value.findings) ? entriesIn(value.findings) : [value]
}

/** What is not a fingerprint is never quoted: the wrong file may have been given. */
export function parseFingerprints(bytes: Uint8Array, name: string, warn?: (message: string) => void): string[] {
  const text = decodeText(bytes).trim()
  const entries = /^["[{]/.test(text)
    ? entriesIn(jsonValues(text, name))
    : (text.replace(/#.*/g, '').match(/[^\s,]+/g) ?? [])
  const packed = new Set<unknown>(entries.filter((given) => isFields(given) && typeof given.archive === 'string'))
  if (packed.size > 0) warn?.(`Left out ${counted(packed.size, 'finding')} inside archives, which no patch can change.`)
  return entries.flatMap((given, index) => {
    if (packed.has(given)) return []
    const entry = isFields(given) ? given.fingerprint : given
    if (typeof entry === 'string' && FINGERPRINT.test(entry)) return entry
    throw new CliError(
      'invalid_input',
      `${name}: entry ${index + 1} is not a fingerprint, or a finding that has one.`,
      ADVICE,
    )
  })
}

/** `-` is stdin. */
export async function readFingerprints(file: string, {terminal}: RunContext): Promise<string[]> {
  const warn = (message: string): void => terminal.warn(message)
  return file === '-'
    ? parseFingerprints(await terminal.readStdin({maxBytes: MAX_JSON_BYTES}), 'Standard input', warn)
    : parseFingerprints(readInputFile(file, MAX_JSON_BYTES), file, warn)
}
