import {stripVTControlCharacters} from 'node:util'
import {KB} from '@terminal221b/kit/text'

const INTERVAL_MS = 150
/** More than is shown, so that a secret of many lines is still recognised. */
const KEPT_LENGTH = 16 * KB
const SHOWN_LINES = 5
const SHOWN_LINE_LENGTH = 400

/** Follows a running command's output, and hands on its last lines a few times a second. */
export class OutputTail {
  readonly #redact: (text: string) => string
  readonly #show: (lines: string[]) => void
  #text = ''
  #timer: NodeJS.Timeout | undefined

  constructor(redact: (text: string) => string, show: (lines: string[]) => void) {
    this.#redact = redact
    this.#show = show
  }

  readonly add = (text: string): void => {
    this.#text = (this.#text + text).slice(-KEPT_LENGTH)
    this.#timer ??= setTimeout(() => this.#flush(), INTERVAL_MS)
  }

  stop(): void {
    clearTimeout(this.#timer)
  }

  #flush(): void {
    this.#timer = undefined
    const text = stripVTControlCharacters(this.#text)
    // A line that was cut, or is still being written, may hold a part of a secret that redaction would not know.
    const start = this.#text.length < KEPT_LENGTH ? 0 : text.search(/[\r\n]/) + 1
    const whole = text.slice(start, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1)
    // What follows a carriage return is drawn over what came before, as a progress bar is.
    const lines = this.#redact(whole)
      .split('\n')
      .flatMap((line) => line.split('\r').findLast((part) => part.trim()) ?? [])
    if (lines.length > 0) this.#show(lines.slice(-SHOWN_LINES).map((line) => line.slice(0, SHOWN_LINE_LENGTH)))
  }
}
