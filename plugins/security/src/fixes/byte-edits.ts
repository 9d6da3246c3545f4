import type {ByteEdit, FileEdits} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'
import {decodeText, markedEncoding} from '@terminal221b/kit/text'
import {Lines} from '../code/findings.ts'
import type {Edit} from './source-file.ts'

const LINE_FEED = 10

/** A file as it is on disk, which turns edits of its decoded text into edits of its bytes. */
export class StoredFile {
  readonly path: string
  readonly bytes: Uint8Array
  readonly #encoding: string
  #index?: {readonly digest: string; readonly lines: Lines; readonly feeds: readonly number[]}

  constructor(path: string, bytes: Uint8Array) {
    this.path = path
    this.bytes = bytes
    this.#encoding = markedEncoding(bytes) ?? 'utf-8'
  }

  editsOf(edits: readonly Omit<Edit, 'path'>[]): FileEdits {
    const converted = edits.map(({start, end, text, quorum}): ByteEdit => {
      const replacement = Buffer.from(text, this.#encoding === 'utf-8' ? 'utf8' : 'utf16le')
      if (this.#encoding === 'utf-16be') replacement.swap16()
      return {start: this.#byteOffset(start), end: this.#byteOffset(end), replacement, ...(quorum && {quorum})}
    })
    return {path: this.path, digest: this.#indexed().digest, edits: converted}
  }

  #indexed(): {readonly digest: string; readonly lines: Lines; readonly feeds: readonly number[]} {
    if (this.#index) return this.#index
    const feeds: number[] = []
    for (let at = this.bytes.indexOf(LINE_FEED); at >= 0; at = this.bytes.indexOf(LINE_FEED, at + 1)) feeds.push(at)
    return (this.#index = {digest: digestOf(this.bytes), lines: new Lines(decodeText(this.bytes)), feeds})
  }

  /** Asks the decoder how much of the line it takes, which stays right where bytes were invalid. */
  #byteOffset(offset: number): number {
    if (this.#encoding !== 'utf-8') return Math.min(2 + offset * 2, this.bytes.length)
    const {lines, feeds} = this.#indexed()
    const {line, column} = lines.positionOf(offset)
    // From the line feed before it, so that nothing at the line's start is taken for a byte-order mark.
    const from = feeds[line - 2] ?? 0
    const units = line > 1 ? column : column - 1
    let low = from + units
    for (let high = feeds[line - 1] ?? this.bytes.length; low < high;) {
      const middle = Math.ceil((low + high) / 2)
      if (decodeText(this.bytes.subarray(from, middle)).length <= units) low = middle
      else high = middle - 1
    }
    return low
  }
}
