import {type Detection, matchAt} from '../rule.ts'
import {runShape} from '../runs.ts'

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'
/** The shortest token, of 20 characters, takes 27. */
export const BASE64_RUN = runShape(ALPHABET, 27)
/** Past this it is a document, such as a source map, and only the part that holds the secret is reported. */
export const LONGEST_ENCODED_VALUE = 8000

const SEXTETS = Uint8Array.from({length: 128}, (_, code) => ALPHABET.indexOf(String.fromCharCode(code)))
const WRAPPED_LINE = /\r?\n[ \t]{0,40}([A-Za-z\d+/]{1,76})(?=={0,2}(?:[\r\n"']|$))/y
const PADDING = /={0,2}/y

function isText(byte: number): boolean {
  return byte < 0x7f && (byte >= 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09)
}

/** Rejects identifiers, paths and binary data without decoding them. */
function startsAsText(bytes: Uint8Array, start: number): boolean {
  for (let group = start; group < start + 16; group += 4) {
    let bits = 0
    for (let at = group; at < group + 4; at++) bits = (bits << 6) | (SEXTETS[bytes[at] ?? 0] ?? 0)
    if (!isText(bits >> 16) || !isText((bits >> 8) & 0xff) || !isText(bits & 0xff)) return false
  }
  return true
}

/** Where the encoded text in a run begins. The edge of the window may have cut the run anywhere. */
export function encodedTextStart(bytes: Uint8Array, runStart: number): number | undefined {
  if (runStart === 0) return [0, 1, 2, 3].find((start) => startsAsText(bytes, start))
  return startsAsText(bytes, runStart) ? runStart : undefined
}

/** Encoders break lines at 60, 64 or 76 characters. */
function endOfWrapped(text: string, start: number, runEnd: number): number {
  const width = runEnd - start
  let end = runEnd
  for (let full = [60, 64, 76].includes(width); full && end - start < LONGEST_ENCODED_VALUE - 200;) {
    const line = matchAt(WRAPPED_LINE, text, end)
    end += line?.[0].length ?? 0
    full = line?.[1]?.length === width
  }
  return end
}

/** The secrets that `detect` finds once the run is decoded, placed on their encoded form. */
export function encodedSecrets(
  text: string,
  [start, runEnd]: [number, number],
  detect: (decoded: Buffer) => Detection[],
): {found: Detection[]; end: number} {
  const dataEnd = endOfWrapped(text, start, runEnd)
  const end = dataEnd + (matchAt(PADDING, text, dataEnd)?.[0].length ?? 0)
  const found = detect(Buffer.from(text.slice(start, end), 'base64')).map((inner) =>
    end - start <= LONGEST_ENCODED_VALUE
      ? {...inner, start, end}
      : {...inner, start: start + Math.floor((inner.start * 4) / 3), end: start + Math.ceil((inner.end * 4) / 3)},
  )
  return {found, end}
}
