import {groupBy} from '@terminal221b/kit/findings'
import type {SarifLocation} from './read.ts'

const HASHED_CHARACTERS = 100
const MAX_COMPARED = 200

const squeezed = (text: string): string => text.replace(/\s+/g, '')

/** A file's lines, in which to find again what a report saw before the file was edited. */
export class ReportedLines {
  readonly lines: readonly string[]
  #squeezed?: string[]
  #hashed?: string[]
  #byHash?: Map<string, number[]>

  constructor(text: string) {
    this.lines = text.replace(/\r?\n$/, '').split(/\r?\n/)
  }

  /** The line that a location is on now, from 1. Undefined if its code is gone. */
  find({line = 1, snippet, lineHash}: SarifLocation): number | undefined {
    const nearest = (lines: readonly number[]): number | undefined =>
      lines.toSorted((a, b) => Math.abs(a - line) - Math.abs(b - line))[0]
    const {text: quoted = '', below = 0} = snippet ?? {}
    const wanted = squeezed(quoted).slice(0, MAX_COMPARED)
    if (wanted !== '') {
      this.#squeezed ??= this.lines.map(squeezed)
      if (this.#squeezed[line + below - 1]?.includes(wanted)) return line
      return nearest(this.#squeezed.flatMap((text, at) => (at >= below && text.includes(wanted) ? at - below + 1 : [])))
    }
    const stated = line <= this.lines.length ? line : undefined
    if (lineHash === undefined || this.#hashAt(line) === lineHash) return stated
    // The hash also covers the lines that follow, so one that is nowhere does not show that this line has changed.
    this.#byHash ??= groupBy(
      this.lines.map((_, at) => at + 1),
      (each) => this.#hashAt(each),
    )
    return nearest(this.#byHash.get(lineHash) ?? []) ?? stated
  }

  /** GitHub's `primaryLocationLineHash`: the next characters but spaces and tabs, as digits in base 37, in 64 bits. */
  #hashAt(line: number): string {
    this.#hashed ??= this.lines.map((text) => `${text.replace(/[ \t]+/g, '')}\n`).concat('\uffff')
    let high = 0
    let low = 0
    for (let count = 0, row = line - 1, column = 0; count < HASHED_CHARACTERS; count++) {
      const text = this.#hashed[row] ?? '\0'
      const sum = low * 37 + text.charCodeAt(column++)
      high = (high * 37 + Math.floor(sum / 2 ** 32)) >>> 0
      low = sum >>> 0
      if (column < text.length) continue
      row++
      column = 0
    }
    return high === 0 ? low.toString(16) : high.toString(16) + low.toString(16).padStart(8, '0')
  }
}
