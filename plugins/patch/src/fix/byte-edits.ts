import type {ByteEdit} from '@terminal221b/contracts'
import {byPosition} from '../diff/line-edits.ts'

const REPLACED = 1
const INSERTED = 2

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0

/** Half of a wrapper, such as `escape(` or its `)`. */
function isHalf({replacement, start, end}: ByteEdit): boolean {
  const text = start === end ? Buffer.from(replacement).toString('latin1') : ''
  return countOf(text, /[([{]/g) !== countOf(text, /[)\]}]/g)
}

/** One file's edits from several fixes. Equal edits become one object, so that a set of them makes each once. */
export class EditSet {
  /** A cell for each gap between bytes, and one for each byte. */
  readonly #cells: Uint8Array
  readonly #edits = new Map<string, ByteEdit>()

  constructor(size: number) {
    this.#cells = new Uint8Array(2 * size + 1)
  }

  /** Whether one fix's edits can be made beside those entered so far. */
  admits(edits: readonly ByteEdit[]): boolean {
    const fresh = keyed(edits).flatMap(([key, edit]) => (this.#edits.has(key) ? [] : [edit]))
    // Two wrappers that end at one place each need their own bracket.
    const halves = fresh.filter(isHalf).length
    if (halves > 0 && halves < edits.filter(isHalf).length) return false
    return fresh.every(({start, end}) =>
      start === end ? this.#cells[2 * start] !== REPLACED : !this.#cells.subarray(2 * start + 1, 2 * end).some(Boolean),
    )
  }

  enter(edits: readonly ByteEdit[]): ByteEdit[] {
    return keyed(edits).map(([key, edit]) => {
      const known = this.#edits.get(key)
      if (known) return known
      this.#edits.set(key, edit)
      if (edit.start === edit.end) this.#cells[2 * edit.start] = INSERTED
      else this.#cells.fill(REPLACED, 2 * edit.start + 1, 2 * edit.end)
      return edit
    })
  }
}

/** A fix that makes one insertion twice means it twice. */
export function keyed(edits: readonly ByteEdit[]): [string, ByteEdit][] {
  const seen = new Map<string, number>()
  return edits.map((edit) => {
    const key = `${edit.start} ${edit.end} ${Buffer.from(edit.replacement).toString('base64')}`
    const occurrence = (seen.get(key) ?? 0) + 1
    seen.set(key, occurrence)
    return [`${key} ${occurrence}`, edit]
  })
}

/** Insertions at one offset are made in the order given. */
export function applyByteEdits(source: Buffer, edits: Iterable<ByteEdit>): Buffer {
  let position = 0
  const parts = [...edits].sort(byPosition).flatMap(({start, end, replacement}) => {
    const kept = source.subarray(position, start)
    position = end
    return [kept, replacement]
  })
  return Buffer.concat([...parts, source.subarray(position)])
}
