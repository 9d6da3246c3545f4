import type {JournalEvent} from '@terminal221b/contracts/records/event'
import validateEvent from '@terminal221b/contracts/validators/event'
import {digestOf} from '../digest.ts'
import {linesOf, parsedLine} from './lines.ts'

export interface JournalContents {
  /** The events that this release understands, in order. Others stay in the file and in the chain. */
  readonly events: JournalEvent[]
  /** Lines, from 1, that are not JSON or do not follow from the line before: the marks of an edit or a gap. */
  readonly brokenLines: number[]
  /** A kill cut the last line short. That costs nothing else. */
  readonly torn: boolean
  /** The digest of the last whole line. Only a signature over it shows a cut tail. */
  readonly head: string | null
}

const LINE_FEED = 0x0a

/** Is told of each line, from 1. `event` is absent if the line is not one that this release understands. */
export type LineVisitor = (line: number, event: JournalEvent | undefined, kind: unknown) => void

export function parseJournal(bytes: Buffer, visit?: LineVisitor): JournalContents {
  const events: JournalEvent[] = []
  const brokenLines: number[] = []
  let head: string | null = null
  let start = 0
  for (let number = 1, end; (end = bytes.indexOf(LINE_FEED, start)) !== -1; number++, start = end + 1) {
    const line = bytes.subarray(start, end)
    const event = parsedLine(line)
    if (event?.prev !== head) brokenLines.push(number)
    const understood = validateEvent(event) ? event : undefined
    if (understood) events.push(understood)
    visit?.(number, understood, event?.kind)
    head = digestOf(line)
  }
  return {events, brokenLines, torn: start < bytes.length, head}
}

/** A journal's events one at a time, in little memory. It does not check the chain. */
export function* eventsIn(path: string): Generator<JournalEvent> {
  for (const line of linesOf(path)) {
    const event = parsedLine(line)
    if (validateEvent(event)) yield event
  }
}
