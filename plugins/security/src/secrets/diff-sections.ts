import {KB} from '@terminal221b/kit/text'

/** A line's start is held back until this much of it, or its end, has come. */
const MAX_HEADER_LENGTH = 4 * KB
const HUNK_LINE = /^(?:[ +\-@\\]|\r?\n)/
const FILE_HEADER = /^(?:---|\+\+\+) "?(?:[a-z]\/)?([^\t\r\n"]+)/

export interface Section {
  /** The file whose hunks these are, each line without its first character. Undefined for the text between files. */
  readonly file?: string
  readonly linesBefore: number
}

export interface SectionReader {
  open(section: Section): void
  write(bytes: Uint8Array): void
}

/** Splits a diff, or the output of `git log -p`, so that each file's lines can be read as that file's. */
export class DiffSections {
  readonly #reader: SectionReader
  #inHunks = false
  #lines = 0
  /** The file that the line before named, if that was a `---` line. */
  #oldFile: string | undefined
  #partial = ''
  #isMidLine = false
  #output = ''

  constructor(reader: SectionReader) {
    this.#reader = reader
    reader.open({linesBefore: 0})
  }

  write(bytes: Uint8Array): void {
    // A section that began with a NUL would pass for binary.
    const text = this.#partial + Buffer.from(bytes).toString('latin1').replaceAll('\0', ' ')
    let start = 0
    for (let end; (end = text.indexOf('\n', start) + 1) > 0; start = end) this.#take(text.slice(start, end))
    this.#partial = text.slice(start)
    if (this.#partial.length > MAX_HEADER_LENGTH) this.end()
    else this.#flush()
  }

  end(): void {
    if (this.#partial) this.#take(this.#partial)
    this.#partial = ''
    this.#flush()
  }

  #take(line: string): void {
    const isWhole = line.endsWith('\n')
    if (this.#isMidLine) this.#output += line
    else {
      if (this.#inHunks && !HUNK_LINE.test(line)) this.#open(undefined, this.#lines)
      this.#output += this.#inHunks && line !== '\n' ? line.slice(1) : line
      const named = isWhole ? FILE_HEADER.exec(line)?.[1] : undefined
      if (named && this.#oldFile && line[0] === '+')
        this.#open(named === '/dev/null' ? this.#oldFile : named, this.#lines + 1)
      this.#oldFile = line[0] === '-' ? named : undefined
    }
    this.#isMidLine = !isWhole
    if (isWhole) this.#lines++
  }

  #open(file: string | undefined, linesBefore: number): void {
    this.#flush()
    this.#inHunks = file !== undefined
    this.#reader.open({file: file && Buffer.from(file, 'latin1').toString(), linesBefore})
  }

  #flush(): void {
    this.#reader.write(Buffer.from(this.#output, 'latin1'))
    this.#output = ''
  }
}
