// The lines around a key of a YAML mapping, also where grep, a listing or a diff has put something before each.
import {matchAt} from '../rule.ts'

export interface Line {
  /** From the first character after the indentation and any dash. */
  readonly text: string
  readonly start: number
  readonly column: number
  readonly opensItem: boolean
}

/** Within what a scan keeps of the text before its window. */
const REACH = 8000
const MOST_LINES = 200
const BEFORE_KEY = /(?<=(?:^|\n)([^\n]{0,240}))/y
const MARGIN = /^(?:(?=\S*[A-Za-z])(\S+?)[:-])??( {0,6}\d{1,7}[\t:|→-])?[+-]? *(?:- +)?$/
const NUMBER = / {0,6}\d{1,7}[\t:|→-]/y
const INDENT = /[+-]?( *)(- +)?/y

export class YamlLines {
  readonly own: Line
  readonly #text: string
  readonly #lineStart: number
  readonly #path: string
  readonly #isNumbered: boolean

  private constructor(text: string, lineStart: number, path: string, isNumbered: boolean) {
    this.#text = text
    this.#lineStart = lineStart
    this.#path = path
    this.#isNumbered = isNumbered
    this.own = this.#lineAt(lineStart)
  }

  /** Undefined unless a key starts at `at`. */
  static around(text: string, at: number): YamlLines | undefined {
    const before = matchAt(BEFORE_KEY, text, at)?.[1]
    const margin = before === undefined ? null : MARGIN.exec(before)
    if (!margin) return undefined
    return new YamlLines(text, at - margin[0].length, margin[1] ?? '', margin[2] !== undefined)
  }

  /** The lines below or above, nearest first, without blank ones and comments. */
  *walk(step: 1 | -1): Generator<Line> {
    const text = this.#text
    for (let start = this.#lineStart, count = 0; count < MOST_LINES; count++) {
      if (step === -1 && start < 2) return
      start = (step === 1 ? text.indexOf('\n', start) : text.lastIndexOf('\n', start - 2)) + 1
      if ((step === 1 && start === 0) || this.#lineStart - start > REACH || !text.startsWith(this.#path, start)) return
      const line = this.#lineAt(start)
      if (line.text !== '' && !line.text.startsWith('#')) yield line
    }
  }

  #lineAt(lineStart: number): Line {
    const text = this.#text
    let margin = lineStart + (this.#path ? this.#path.length + 1 : 0)
    if (this.#isNumbered) margin += matchAt(NUMBER, text, margin)?.[0].length ?? 0
    const [indent = '', , dash] = matchAt(INDENT, text, margin) ?? []
    const start = margin + indent.length
    const end = text.indexOf('\n', start)
    return {
      text: text.slice(start, end < 0 ? undefined : end).trimEnd(),
      start,
      column: indent.length,
      opensItem: dash !== undefined || (indent.startsWith('- ') && indent.length === 2),
    }
  }
}
