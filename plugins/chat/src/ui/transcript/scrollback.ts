import {type Row, wrapRow} from '../text/rows.ts'
import {type Block, gapBetween, type RenderOptions, rowsOfBlock, thinkingRows} from './blocks.ts'
import {ReplyRows} from './reply.ts'
import type {Transcript} from './transcript.ts'

/** The transcript as `chat` shows it: printed once, a row at a time, at a cost that does not grow with its length. */
export class Scrollback {
  readonly #transcript: Transcript
  #previous: Block | undefined
  /** For the first unprinted item, if some of it has been printed. */
  #reply: ReplyRows | undefined

  constructor(transcript: Transcript) {
    this.#transcript = transcript
  }

  /** The rows that have become final since the last call, and after them those that have not. */
  advance(look: RenderOptions): {finished: Row[]; live: Row[]} {
    const {unprinted} = this.#transcript
    const finished: Row[][] = []
    for (let item; (item = unprinted[0]); unprinted.shift()) {
      const {block, isOpen} = item
      if (isOpen && block.type === 'reasoning') break
      if (!this.#reply) finished.push(gapBetween(this.#previous, block, look))
      if (block.type === 'assistant') {
        this.#reply ??= new ReplyRows(look.width)
        this.#reply.resize(look.width)
        finished.push(this.#reply.advance(block.text, !isOpen))
        if (isOpen) break
      } else finished.push(rowsOfBlock(block, look))
      this.#previous = block
      this.#reply = undefined
    }
    const live = unprinted.flatMap(({block, isOpen}, index) => {
      if (index === 0 && this.#reply) return this.#reply.preview()
      return [[], ...(isOpen && block.type === 'reasoning' ? thinkingRows(block.text, look) : rowsOfBlock(block, look))]
    })
    return {finished: finished.flat(), live: live.flatMap((row) => wrapRow(row, look.width, 'characters'))}
  }
}
