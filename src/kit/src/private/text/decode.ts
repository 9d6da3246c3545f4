import {getBOMEncoding, legacyHookDecode} from '@exodus/bytes/encoding-lite.js'

/** `utf-8`, `utf-16le` or `utf-16be` if the bytes start with a byte-order mark, else null. */
export {getBOMEncoding as markedEncoding}

const SNIFFED_BYTES = 8000

/** The WHATWG "decode" algorithm: UTF-8 unless a byte-order mark says otherwise. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes)
}

/** Git's test, a NUL near the start, except that marked UTF-16 is text. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).includes(0) && getBOMEncoding(bytes) === null
}
