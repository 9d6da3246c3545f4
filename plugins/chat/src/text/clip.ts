import {counted} from '@terminal221b/contracts'

const MARKER_BYTES = 64

const isContinuation = (byte = 0): boolean => (byte & 0xc0) === 0x80

/** The head and tail of a text in at most `maxBytes`, cut on code points. Redact first: half a secret goes unrecognised. */
export function clipped(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text.toWellFormed()
  const bytes = Buffer.from(text)
  let headEnd = Math.max(0, Math.floor((maxBytes - MARKER_BYTES) / 2))
  let tailStart = bytes.length - headEnd
  while (isContinuation(bytes[headEnd])) headEnd--
  while (isContinuation(bytes[tailStart])) tailStart++
  const marker = `\n[… ${counted(tailStart - headEnd, 'byte')} left out …]\n`
  return bytes.toString('utf8', 0, headEnd) + marker + bytes.toString('utf8', tailStart)
}
