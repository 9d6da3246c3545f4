import {closeSync, openSync} from 'node:fs'
import type {ModelRequested} from '@terminal221b/contracts/events/outbound'
import type {JournalEvent} from '@terminal221b/contracts/records/event'
import validateEvent from '@terminal221b/contracts/validators/event'
import {linesBackwards, linesOf, parsedLine} from '@terminal221b/kit/journal'
import {TURN} from '../loop/messages.ts'

export type EventOf<Kind extends JournalEvent['kind']> = Extract<JournalEvent, {kind: Kind}>

/** An event's kind follows its envelope, which is never longer than this. */
const HEAD_BYTES = 256

/** Spares parsing the lines that are not wanted. */
export function kindOf(line: Buffer): string | undefined {
  return /"kind":"([^"]+)"/.exec(line.toString('latin1', 0, HEAD_BYTES))?.[1]
}

export function eventOf(line: Buffer): JournalEvent | undefined {
  const event = parsedLine(line)
  return validateEvent(event) ? event : undefined
}

/** The agent's requests have a purpose, and only repeat what other events say. Those of `ask` have none. */
export const isPlainRequest = (line: Buffer): boolean => !line.includes('"purpose":"')

export function promptIn({messages}: ModelRequested): string {
  return messages[0]?.content.findLast((block) => block.type === 'text')?.text ?? ''
}

/** Reads a command that asked one question, such as `ask`, as a conversation of one turn. */
function asConversation(event: JournalEvent): JournalEvent {
  if (event.kind === 'model.replied') return {...event, purpose: event.purpose ?? TURN}
  if (event.kind !== 'model.requested' || event.system === undefined) return event
  const {version, seq, at, prev} = event
  return {version, seq, at, prev, kind: 'turn.started', turn: 1, prompt: promptIn(event)}
}

function beginsAsChat(path: string): boolean {
  const [, second] = linesOf(path)
  return second !== undefined && kindOf(second)?.startsWith('session.') === true
}

function* allBackwards(path: string, lastLine: number): Generator<JournalEvent> {
  // In a chat, a request without a purpose is some tool's own business.
  const isChat = beginsAsChat(path)
  const descriptor = openSync(path, 'r')
  try {
    for (const {line} of linesBackwards(descriptor)) {
      const event = kindOf(line) === 'model.requested' && (isChat || !isPlainRequest(line)) ? undefined : eventOf(line)
      if (!event || event.seq >= lastLine) continue
      if (event.kind !== 'session.forked') yield isChat ? event : asConversation(event)
      else for (const copied of event.events.toReversed()) if (validateEvent(copied)) yield copied
    }
  } finally {
    closeSync(descriptor)
  }
}

/**
 * A conversation's events from the newest to the oldest, without the turns that were rewound. Reading from the end is
 * what makes resuming cost the same however long a session has been.
 */
export function* standingBackwards(path: string, lastLine = Infinity): Generator<JournalEvent> {
  let rewoundTo: number | undefined
  for (const event of allBackwards(path, lastLine)) {
    if (rewoundTo !== undefined && event.kind !== 'session.configured') {
      if (event.kind === 'turn.started' && event.turn <= rewoundTo) rewoundTo = undefined
    } else if (event.kind === 'session.rewound') rewoundTo = event.turn
    else yield event
  }
}

export function latest<Kind extends JournalEvent['kind']>(path: string, kind: Kind): EventOf<Kind> | undefined {
  for (const event of standingBackwards(path)) if (event.kind === kind) return event as EventOf<Kind>
  return undefined
}

/** Every event of one kind that happened in this very session, oldest first, rewound or not. */
export function* eventsOfKind<Kind extends JournalEvent['kind']>(path: string, kind: Kind): Generator<EventOf<Kind>> {
  for (const line of linesOf(path)) {
    const event = kindOf(line) === kind ? eventOf(line) : undefined
    if (event?.kind === kind) yield event as EventOf<Kind>
  }
}

export function lineCount(path: string): number {
  const descriptor = openSync(path, 'r')
  try {
    for (const {line} of linesBackwards(descriptor)) {
      const seq = parsedLine(line)?.seq
      if (typeof seq === 'number') return seq + 1
    }
    return 0
  } finally {
    closeSync(descriptor)
  }
}

export const pathsOf = ({files}: Pick<EventOf<'write.applied'>, 'files'>): string[] =>
  files.flatMap(({path, from}) => (from ? [from, path] : [path]))
