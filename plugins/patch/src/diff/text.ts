import {isUtf8} from 'node:buffer'
import {decodeBytes, encodeBytes} from '@terminal221b/kit/text'

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

/**
 * Text that turns back into the very bytes it came from. A byte-order mark stays its first character, and a byte that
 * is not UTF-8 becomes the lone surrogate U+DC00 plus that byte.
 */
export interface ExactText {
  readonly text: string
  readonly encoding: Encoding
}

export const BOM = '\ufeff'

export function decodeExact(data: Uint8Array): ExactText {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength)
  if (isUtf8(bytes)) return {text: bytes.toString(), encoding: 'utf-8'}
  const mark = bytes.length % 2 === 0 ? bytes.readUint16BE() : 0
  if (mark === 0xfffe) return {text: bytes.toString('utf16le'), encoding: 'utf-16le'}
  if (mark === 0xfeff) return {text: Buffer.from(bytes).swap16().toString('utf16le'), encoding: 'utf-16be'}
  return {text: decodeBytes(bytes), encoding: 'utf-8'}
}

export function encodeExact(text: string, encoding: Encoding = 'utf-8'): Buffer {
  if (encoding === 'utf-16le') return Buffer.from(text, 'utf16le')
  if (encoding === 'utf-16be') return Buffer.from(text, 'utf16le').swap16()
  return encodeBytes(text)
}

/** Each line keeps its ending, so joining them gives the text again. */
export function splitLines(text: string): string[] {
  const lines: string[] = []
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length
    lines.push(text.slice(start, end))
    start = end
  }
  return lines
}

export type Ending = '\n' | '\r\n' | ''

export function endingOf(line: string): Ending {
  if (line.endsWith('\r\n')) return '\r\n'
  return line.endsWith('\n') ? '\n' : ''
}

export function withoutEnding(line: string): string {
  return line.slice(0, line.length - endingOf(line).length)
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text
}
