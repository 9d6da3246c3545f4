import {counted} from '@terminal221b/contracts'

/** Keeps the head and tail of an output of any length, in bounded memory. */
export class OutputBuffer {
  readonly #half: number
  #head = Buffer.alloc(0)
  #tail: Buffer[] = []
  #tailBytes = 0
  #totalBytes = 0

  constructor(maxBytes: number) {
    this.#half = Math.floor(maxBytes / 2)
  }

  add(text: string): void {
    const bytes = Buffer.from(text)
    const room = this.#half - this.#head.length
    this.#totalBytes += bytes.length
    if (room > 0) this.#head = Buffer.concat([this.#head, bytes.subarray(0, room)])
    if (bytes.length <= room) return
    this.#tail.push(bytes.subarray(room))
    this.#tailBytes += bytes.length - room
    if (this.#tailBytes > 2 * this.#half) {
      this.#tail = [this.#lastBytes()]
      this.#tailBytes = this.#half
    }
  }

  get truncated(): boolean {
    return this.#totalBytes > 2 * this.#half
  }

  /** Cut between lines where there are any, so that no secret is left as a half that redaction cannot recognise. */
  get text(): string {
    if (!this.truncated) return Buffer.concat([this.#head, ...this.#tail]).toString()
    const head = this.#head.toString().replace(/\uFFFD$/, '')
    const tail = this.#lastBytes()
      .toString()
      .replace(/^\uFFFD+/, '')
    const keptHead = head.slice(0, head.lastIndexOf('\n') + 1) || `${head}\n`
    const keptTail = tail.slice(tail.indexOf('\n') + 1) || tail
    const omitted = this.#totalBytes - Buffer.byteLength(keptHead + keptTail)
    return `${keptHead}[… ${counted(omitted, 'byte')} left out …]\n${keptTail}`
  }

  #lastBytes(): Buffer {
    const tail = Buffer.concat(this.#tail)
    return tail.subarray(tail.length - this.#half)
  }
}
