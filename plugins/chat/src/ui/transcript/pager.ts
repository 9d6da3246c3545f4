import {plainOf, type Row, wrapRow} from '../text/rows.ts'
import {type Block, gapBetween, type RenderOptions, rowsOfBlock, thinkingRows} from './blocks.ts'
import {ReplyRows} from './reply.ts'
import type {Item, Transcript} from './transcript.ts'

interface Place {
  readonly item: number
  readonly row: number
}

const isBefore = (one: Place, other: Place): boolean => (one.item - other.item || one.row - other.row) < 0

/** A window onto the transcript. Only the items that it comes to are laid out. */
export class Pager {
  readonly #transcript: Transcript
  #look: RenderOptions = {width: 80, details: false}
  #height = 1
  #laidOut = new WeakMap<Block, Row[]>()
  #growing: {item: Item; reply: ReplyRows; rows: Row[]} | undefined
  /** The first row shown. Without it the window follows the end. */
  #top: Place | undefined

  constructor(transcript: Transcript) {
    this.#transcript = transcript
  }

  get isAtEnd(): boolean {
    return this.#top === undefined
  }

  /** Exactly `height` rows. */
  view(look: RenderOptions, height: number): Row[] {
    if (look.width !== this.#look.width || look.details !== this.#look.details) {
      this.#laidOut = new WeakMap()
      this.#growing = undefined
      this.#top &&= {item: this.#top.item, row: 0}
    }
    this.#look = look
    this.#height = height
    const last = this.#lastTop()
    if (this.#top && !isBefore(this.#top, last)) this.#top = undefined
    const rows: Row[] = []
    for (let {item, row} = this.#top ?? last; rows.length < height && item < this.#transcript.items.length; row = 0)
      rows.push(...this.#rowsAt(item++).slice(row, row + height - rows.length))
    return Array.from({length: height}, (_, index) => rows[index] ?? [])
  }

  scroll(rows: number): void {
    this.#top = this.#moved(this.#top ?? this.#lastTop(), rows)
  }

  page(step: 1 | -1): void {
    this.scroll(step * Math.max(1, this.#height - 2))
  }

  toStart(): void {
    this.#top = {item: 0, row: 0}
  }

  toEnd(): void {
    this.#top = undefined
  }

  /** Shows an item, from just above its first row that holds `words`. */
  reveal(item: number, words: string): void {
    const row = this.#rowsAt(item).findIndex((each) => plainOf(each).toLowerCase().includes(words.toLowerCase()))
    this.#top = this.#moved({item, row: Math.max(0, row)}, -1)
  }

  #lastTop(): Place {
    return this.#moved({item: this.#transcript.items.length, row: 0}, -this.#height)
  }

  #moved(from: Place, by: number): Place {
    const count = this.#transcript.items.length
    let item = Math.min(from.item, count)
    let row = from.row + by
    while (row < 0 && item > 0) row += this.#rowsAt(--item).length
    while (item < count && row >= this.#rowsAt(item).length) row -= this.#rowsAt(item++).length
    return {item, row: Math.max(0, row)}
  }

  #rowsAt(index: number): Row[] {
    const {items} = this.#transcript
    const item = items[index]
    if (!item) return []
    const {block, isOpen} = item
    const gap = gapBetween(items[index - 1]?.block, block, this.#look)
    if (isOpen) return [...gap, ...this.#openRows(item)]
    const rows = this.#laidOut.get(block) ?? [...gap, ...this.#fitted(rowsOfBlock(block, this.#look))]
    this.#laidOut.set(block, rows)
    return rows
  }

  #openRows(item: Item): Row[] {
    const {block} = item
    if (block.type === 'reasoning') return thinkingRows(block.text, this.#look)
    if (block.type !== 'assistant') return []
    if (this.#growing?.item !== item) this.#growing = {item, reply: new ReplyRows(this.#look.width), rows: []}
    const {reply, rows} = this.#growing
    for (const row of this.#fitted(reply.advance(block.text, false))) rows.push(row)
    return [...rows, ...this.#fitted(reply.preview())]
  }

  #fitted(rows: readonly Row[]): Row[] {
    return rows.flatMap((row) => wrapRow(row, this.#look.width, 'characters'))
  }
}
