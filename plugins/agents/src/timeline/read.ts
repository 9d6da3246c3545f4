import {hasCode} from '@terminal221b/contracts'
import type {JournalEvent} from '@terminal221b/contracts/records/event'
import validateEvent from '@terminal221b/contracts/validators/event'
import {linesOf, parsedLine} from '@terminal221b/kit/journal'
import type {Position} from './timeline.ts'

export interface JournalLine extends Position {
  readonly bytes: Buffer
  /** Undefined if the line is damaged, or from a later release. */
  readonly event: JournalEvent | undefined
}

/** An event's kind follows its envelope, which is never longer than this. */
const HEAD_BYTES = 256

export function* journalLines(path: string, from: Position = {line: 1, offset: 0}): Generator<JournalLine> {
  let {line, offset} = from
  for (const bytes of linesOf(path, offset)) {
    const event = parsedLine(bytes)
    yield {line: line++, offset, bytes, event: validateEvent(event) ? event : undefined}
    offset += bytes.length + 1
  }
}

/** Parses only the lines that are wanted. A journal that has just been deleted has none. */
export function* eventsOfKinds(path: string, ...kinds: JournalEvent['kind'][]): Generator<JournalEvent> {
  const marks = kinds.map((kind) => `"kind":"${kind}"`)
  try {
    for (const bytes of linesOf(path)) {
      const head = bytes.toString('latin1', 0, HEAD_BYTES)
      const event = marks.some((mark) => head.includes(mark)) && parsedLine(bytes)
      if (validateEvent(event)) yield event
    }
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error
  }
}
