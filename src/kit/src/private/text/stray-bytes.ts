// A file's name, like its text, may hold bytes that are not UTF-8. In a string, each is the lone surrogate U+DC00 plus
// that byte, which no valid text has, so the string turns back into the very same bytes.
import {isUtf8} from 'node:buffer'

export const STRAY_BYTE = /[\udc80-\udcff]/gu

const SEQUENCE_OR_STRAY_BYTE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g

export function decodeBytes(data: Uint8Array): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength)
  if (isUtf8(bytes)) return bytes.toString()
  return bytes
    .toString('latin1')
    .replace(SEQUENCE_OR_STRAY_BYTE, (run) =>
      run.length === 1 ? String.fromCharCode(0xdc00 + run.charCodeAt(0)) : Buffer.from(run, 'latin1').toString(),
    )
}

export function encodeBytes(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text)
  const parts = text.split(/([\udc80-\udcff])/u)
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 1 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))),
  )
}

/** A path as `node:fs` must be given it, which would put U+FFFD in the place of a stray byte. */
export const onDisk = (path: string): string | Buffer => (path.isWellFormed() ? path : encodeBytes(path))

/** With each stray byte as `\xe9`. For people, models and JSON, since many parsers refuse a lone surrogate. */
export function spelledOut(text: string): string {
  return text.isWellFormed()
    ? text
    : text.replace(STRAY_BYTE, (byte) => `\\x${(byte.charCodeAt(0) & 0xff).toString(16)}`)
}
