export const GRAM = 8
/** A value this short is entered whole, with zeros for its missing characters. */
export const SHORTEST = 6

const FIELDS = 3
const FILTER_BITS = 20

/** The two alphabets of base64 count as one. */
const folded = (code: number): number => (code === 0x2d ? 0x2b : code === 0x5f ? 0x2f : (code ^ (code >> 8)) & 0xff)
const filterSlot = (low: number): number => Math.imul(low, 0x9e3779b1) >>> (32 - FILTER_BITS)

/** Every eight characters in a row of any number of strings, so that one pass over a text finds any part of any of them. */
export class GramTable {
  /** Open addressing. A row is a gram's two halves and its owner, who is never 0. */
  #rows = new Int32Array(FIELDS << 10)
  #count = 0
  readonly #filter = new Uint8Array(1 << (FILTER_BITS - 3))

  /** A gram that two strings share stays with the first. */
  add(text: string, owner: number): void {
    if (text.length < SHORTEST) return
    let high = 0
    let low = 0
    for (let at = 0; at < text.length; at++) {
      high = (high << 8) | (low >>> 24)
      low = (low << 8) | folded(text.charCodeAt(at))
      if (at < Math.min(GRAM, text.length) - 1) continue
      if (2 * FIELDS * this.#count > this.#rows.length) this.#grow()
      this.#enter(high, low, owner)
    }
  }

  /** Visits each stretch of the text that overlapping grams cover, with the owner of its last one. */
  search(text: string, visit: (start: number, end: number, owner: number) => void): void {
    const filter = this.#filter
    let high = 0
    let low = 0
    let start = 0
    let end = 0
    let owner = 0
    for (let at = 0; at < text.length; at++) {
      high = (high << 8) | (low >>> 24)
      low = (low << 8) | folded(text.charCodeAt(at))
      const slot = filterSlot(low)
      if (((filter[slot >> 3] ?? 0) & (1 << (slot & 7))) === 0) continue
      for (let length = Math.min(GRAM, at + 1); length >= SHORTEST; length--) {
        const found = this.#rows[this.#rowOf(high & (-1 >>> (8 * (GRAM - length))), low) + 2]
        if (!found) continue
        const from = at + 1 - length
        if (from >= end) {
          if (owner) visit(start, end, owner)
          start = from
        }
        start = Math.min(start, from)
        end = at + 1
        owner = found
        break
      }
    }
    if (owner) visit(start, end, owner)
  }

  #rowOf(high: number, low: number): number {
    const rows = this.#rows
    const capacity = rows.length / FIELDS
    const mixed = Math.imul(Math.imul(high, 0x85ebca6b) ^ low, 0x9e3779b1)
    for (let slot = mixed >>> (Math.clz32(capacity) + 1); ; slot = (slot + 1) & (capacity - 1)) {
      const row = FIELDS * slot
      if (rows[row + 2] === 0 || (rows[row] === high && rows[row + 1] === low)) return row
    }
  }

  #enter(high: number, low: number, owner: number): void {
    const rows = this.#rows
    const row = this.#rowOf(high, low)
    if (rows[row + 2] !== 0) return
    rows[row] = high
    rows[row + 1] = low
    rows[row + 2] = owner
    this.#count++
    const slot = filterSlot(low)
    this.#filter[slot >> 3] = (this.#filter[slot >> 3] ?? 0) | (1 << (slot & 7))
  }

  #grow(): void {
    const old = this.#rows
    this.#rows = new Int32Array(2 * old.length)
    this.#count = 0
    for (let row = 0; row < old.length; row += FIELDS) {
      const owner = old[row + 2]
      if (owner) this.#enter(old[row] ?? 0, old[row + 1] ?? 0, owner)
    }
  }
}
