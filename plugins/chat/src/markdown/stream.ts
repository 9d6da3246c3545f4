import type {Text} from '@terminal221b/contracts'
import {Lexer, type Token} from 'marked'
import {blockRows} from './blocks.ts'
import {Highlighter} from './highlight.ts'

const isEven = (text: string, mark: RegExp): boolean => (text.match(mark)?.length ?? 0) % 2 === 0

/** The start of an unfinished line, up to a space, whose look the rest of the line cannot change. */
function settledStart(line: string): string {
  const words = line.slice(0, line.lastIndexOf(' ') + 1)
  const outsideCode = words.replace(/`[^`]*`/g, '')
  const hasOpenMark = /`|\[[^\]]*$|\]\([^)]*$/.test(outsideCode) || !isEven(outsideCode, /\*+|~~|\b_+|_+\b/g)
  return hasOpenMark ? '' : words
}

/** A table's columns depend on its last row, and its first row looks like a paragraph until the second comes. */
const mayBeTable = (token: Token): boolean => token.type !== 'code' && /(^|\n)[ >]*\|.*\n*$/.test(token.raw)

/** Renders Markdown as it arrives. A row is given out once and never has to be taken back. */
export class MarkdownStream {
  #highlighter = new Highlighter()
  #width: number
  #nextWidth: number
  /** The source from the start of the last block, which may still grow. */
  #pending = ''
  #rowsGiven = 0
  #hasOutput = false

  constructor(width: number) {
    this.#width = this.#nextWidth = width
  }

  /** Holds from the next block, since rows of this one have been given out. */
  resize(width: number): void {
    this.#nextWidth = width
  }

  push(text: string): Text[] {
    this.#pending = (this.#pending + text).replaceAll('\r\n', '\n')
    const whole = this.#pending.lastIndexOf('\n') + 1
    const unfinished = this.#pending.slice(whole)
    const partial = unfinished.length > this.#width ? settledStart(unfinished) : ''
    if (!partial && !text.includes('\n')) return []

    const tokens = Lexer.lex(this.#pending.slice(0, whole) + partial)
    const lastIndex = tokens.findLastIndex(({type}) => type !== 'space')
    const last = tokens[lastIndex]
    if (!last) return []
    const finished = tokens.slice(0, lastIndex)
    const rows = this.#finish(finished)
    this.#pending = this.#pending.slice(finished.reduce((length, {raw}) => length + raw.length, 0))
    if (last.type === 'table' || mayBeTable(last)) return rows
    return [...rows, ...this.#give(blockRows(last, this.#width, this.#highlighter).slice(0, partial ? -1 : undefined))]
  }

  end(): Text[] {
    return this.#finish(Lexer.lex(this.#pending))
  }

  /** How the part that has not been given out would look if the text ended here. */
  preview(): Text[] {
    const copy = new MarkdownStream(this.#width)
    // Half of a closing fence is not code.
    copy.#pending = this.#pending.replace(/\n {0,3}`{1,2}$/, '')
    copy.#highlighter = this.#highlighter
    copy.#rowsGiven = this.#rowsGiven
    copy.#hasOutput = this.#hasOutput
    return copy.end()
  }

  #finish(tokens: readonly Token[]): Text[] {
    return tokens.flatMap((token) => {
      const rows = this.#give(blockRows(token, this.#width, this.#highlighter))
      this.#rowsGiven = 0
      this.#width = this.#nextWidth
      return rows
    })
  }

  /** Those of a block's rows that are new, after a blank row if they are its first. */
  #give(rows: Text[]): Text[] {
    const fresh = rows.slice(this.#rowsGiven)
    if (fresh.length === 0) return []
    const separator = this.#rowsGiven === 0 && this.#hasOutput ? [''] : []
    this.#rowsGiven = rows.length
    this.#hasOutput = true
    return [...separator, ...fresh]
  }
}
