import {stripVTControlCharacters} from 'node:util'
import type {Diagnostic, TestCounts} from '@terminal221b/contracts/events/command'
import {DiagnosticList} from './diagnostics.ts'
import {TestTally} from './test-counts.ts'

export interface Recognised {
  tests?: TestCounts
  diagnostics?: Diagnostic[]
}

/** No summary or message is longer, and a longer line would make the patterns slow. */
const MAX_LINE_LENGTH = 1000

/** A line as a terminal would leave it: no colours, and only the last state of a progress bar. */
export function asShown(line: string): string {
  const plain = (line.includes('\x1b') ? stripVTControlCharacters(line) : line).trimEnd()
  return plain.slice(plain.lastIndexOf('\r') + 1)
}

/** Finds test counts and diagnostics in output of any length, as it arrives. */
export class Recogniser {
  readonly #tests = new TestTally()
  readonly #diagnostics = new DiagnosticList()
  readonly #unended = new Map<string, string>()

  /** Pieces of different streams may alternate in the middle of a line. */
  add(text: string, stream = ''): this {
    const lines = ((this.#unended.get(stream) ?? '') + text).split('\n')
    this.#unended.set(stream, lines.pop()?.slice(0, MAX_LINE_LENGTH + 1) ?? '')
    for (const line of lines) {
      if (line.length > MAX_LINE_LENGTH) continue
      const shown = asShown(line)
      this.#tests.read(shown)
      this.#diagnostics.read(shown)
    }
    return this
  }

  end(): Recognised {
    for (const stream of this.#unended.keys()) this.add('\n', stream)
    const tests = this.#tests.counts
    const diagnostics = this.#diagnostics.found
    return {...(tests && {tests}), ...(diagnostics.length > 0 && {diagnostics})}
  }
}

export const recognise = (output: string): Recognised => new Recogniser().add(output).end()
