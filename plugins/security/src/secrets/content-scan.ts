import type {ReportedFinding} from '@terminal221b/contracts'
import {type Candidate, detect, rate, valueContextIn} from '@terminal221b/kit/secrets'
import {isBinary, markedEncoding} from '@terminal221b/kit/text'
import {Cursor, type Position} from './cursor.ts'

/** Its text is garbage after each slide, so a larger window costs memory for little speed. */
export const WINDOW_BYTES = 512 * 1024
/** Read again with the next window: what leads up to a secret, and room for the longest one. */
export const LOOK_BEHIND = 9 * 1024
export const LOOK_AHEAD = 48 * 1024
const UTF8_MARK_BYTES = 3

export interface PlacedSecret extends Candidate {
  readonly from: Position
  readonly to: Position
  /** Tells the same secret in two versions of a file. It never leaves the scan. */
  readonly value: string
}

/** Undefined where, at that path, the value is plainly no secret. */
export function findingOf(secret: PlacedSecret, path: string): ReportedFinding | undefined {
  const {rule, from, to} = secret
  const rating = rate(secret, path)
  if (!rating) return undefined
  return {
    rule: rule.id,
    kind: 'secret',
    ...rating,
    message: rule.description,
    cwe: 'CWE-798',
    path,
    ...from,
    endLine: to.line,
    endColumn: to.column,
  }
}

/** The part of a window that is new, and has all the text around it that a secret may need. */
export interface WindowRange {
  readonly window: Buffer
  readonly start: number
  readonly end: number
  /** Of its start, in the file. */
  readonly position: Position
}

/** Scans one file of any size, handed over in pieces, through a window of fixed size. */
export class ContentScan {
  binary = false
  /** Is shown each secret while the window still holds it. */
  onSecret: ((window: Buffer, start: number, end: number, from: Position) => void) | undefined
  onRange: ((range: WindowRange) => void) | undefined
  private readonly path: string
  private readonly window: Buffer
  private readonly secrets: PlacedSecret[] = []
  private cursor: Cursor | undefined
  private utf16: InstanceType<typeof TextDecoder> | undefined
  private sniffed = false
  private filled = 0
  /** Everything in the window before this has been reported and counted. */
  private settled = 0

  /** The window is the caller's, so that one serves a whole scan. */
  constructor(path: string, window: Buffer) {
    this.path = path
    this.window = window
  }

  write(piece: Uint8Array): void {
    let rest = this.utf16 ? Buffer.from(this.utf16.decode(piece, {stream: true})) : piece
    while (rest.length > 0 && !this.binary) {
      const room = this.window.length - this.filled
      this.window.set(rest.length > room ? rest.subarray(0, room) : rest, this.filled)
      this.filled += Math.min(room, rest.length)
      if (rest.length < room) return
      rest = rest.subarray(room)
      if (this.sniffed) this.slide()
      else {
        this.sniff()
        return this.write(rest)
      }
    }
  }

  end(): PlacedSecret[] {
    if (!this.sniffed) this.sniff()
    if (!this.binary) this.collect(this.filled)
    return this.secrets
  }

  private sniff(): void {
    this.sniffed = true
    const head = this.window.subarray(0, this.filled)
    const encoding = markedEncoding(head)
    this.binary = isBinary(head)
    if (encoding === null) return
    const body = Buffer.from(encoding === 'utf-8' ? head.subarray(UTF8_MARK_BYTES) : head)
    if (encoding !== 'utf-8') this.utf16 = new TextDecoder(encoding)
    this.filled = 0
    this.write(body)
  }

  private slide(): void {
    const limit = this.filled - LOOK_AHEAD
    const text = this.collect(limit)
    if (this.settled < limit) this.moveTo(limit, text)
    const dropped = limit - LOOK_BEHIND
    this.window.copyWithin(0, dropped, this.filled)
    this.filled -= dropped
    this.settled -= dropped
  }

  /** Takes the secrets that start before `limit`. */
  private collect(limit: number): string {
    const bytes = this.window.subarray(0, this.filled)
    const text = bytes.toString('latin1')
    this.onRange?.({window: bytes, start: this.settled, end: limit, position: this.moveTo(this.settled, text)})
    const around = valueContextIn(text, this.path)
    for (const detection of detect(bytes, text, this.path)) {
      const {start, end, ...verdict} = detection
      if (start < this.settled || start >= limit) continue
      const value = bytes.toString('latin1', start, end)
      const from = this.moveTo(start, text)
      this.secrets.push({...verdict, ...around(detection), value, from, to: this.moveTo(end, text)})
      this.onSecret?.(bytes, start, end, from)
    }
    return text
  }

  private moveTo(offset: number, text: string): Position {
    const position = (this.cursor ??= new Cursor()).advance(text.slice(this.settled, offset))
    this.settled = offset
    return position
  }
}
