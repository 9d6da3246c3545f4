import {setImmediate as nextTurn} from 'node:timers/promises'
import {counted, hasCode, type RunContext} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'
import {linesOf, listJournals, type StoredJournal} from '@terminal221b/kit/journal'
import {formatBytes, MB} from '@terminal221b/kit/text'
import {journalLines} from '../timeline/read.ts'
import {type PlacedStep, type Position, Timeline, type TimelineState} from '../timeline/timeline.ts'
import type {Database} from './database.ts'
import {StepWriter} from './step-writer.ts'

/** How far a journal has been indexed. */
interface Progress {
  timeline?: TimelineState
  next: Position
  /** The last line read. If that has changed, the journal has been replaced. */
  last?: {offset: number; digest: string}
  prompt: string
  /** The ids of steps that had not ended. They are indexed again with the rest of the journal. */
  provisional: number[]
}

interface KnownJournal {
  readonly id: number
  readonly session: string
  readonly bytes: number
  readonly modified: number
}

/** A kill or Ctrl+C loses no more work than this. */
const COMMIT_BYTES = 16 * MB
const WORTH_A_NOTE_BYTES = 20 * MB

function isStillThere(path: string, {last}: Progress): boolean {
  if (!last) return true
  const [line] = linesOf(path, last.offset)
  return line !== undefined && digestOf(line) === last.digest
}

class Indexer {
  readonly #database: Database
  readonly #writer: StepWriter
  readonly #signal: AbortSignal
  #uncommitted = 0

  constructor(database: Database, signal: AbortSignal) {
    this.#database = database
    this.#writer = new StepWriter(database)
    this.#signal = signal
  }

  forget(journal: number): void {
    this.#writer.forgetJournal(journal)
  }

  async catchUp(journal: StoredJournal, known: KnownJournal | undefined): Promise<void> {
    const writer = this.#writer
    const stored = known && writer.progressOf(known.id)
    let earlier: Progress | undefined = stored ? JSON.parse(stored) : undefined
    if (known && !(earlier && isStillThere(journal.path, earlier))) {
      writer.forgetJournal(known.id)
      earlier = undefined
    }
    const id = known && earlier ? known.id : writer.addJournal(journal.id)
    const progress = earlier ?? {next: {line: 1, offset: 0}, prompt: '', provisional: []}
    const timeline = new Timeline(progress.timeline)
    for (const step of progress.provisional.splice(0)) writer.forgetStep(step)

    const add = (step: PlacedStep): number[] => writer.addStep(id, step, timeline.state, progress)
    let last: {offset: number; bytes: Buffer} | undefined
    const save = (bytes: number): void => {
      if (last) progress.last = {offset: last.offset, digest: digestOf(last.bytes)}
      const state = JSON.stringify({...progress, timeline: timeline.state})
      writer.saveProgress(id, {bytes, modified: journal.updatedAt.getTime(), state}, timeline.state)
    }
    for (const read of journalLines(journal.path, progress.next)) {
      if (read.event) timeline.read(read.event, read).forEach(add)
      last = read
      progress.next = {line: read.line + 1, offset: read.offset + read.bytes.length + 1}
      if ((this.#uncommitted += read.bytes.length) < COMMIT_BYTES) continue
      save(-1)
      await this.#commit()
    }
    progress.provisional = timeline.unfinished.flatMap(add)
    save(journal.bytes)
  }

  async #commit(): Promise<void> {
    this.#database.exec('COMMIT')
    this.#uncommitted = 0
    await nextTurn()
    this.#signal.throwIfAborted()
    this.#database.exec('BEGIN')
  }
}

function knownJournals(database: Database): Map<string, KnownJournal> {
  // Every search reads this table, and libsql hands over one text far faster than many rows.
  const sql = 'SELECT json_group_array(json_array(id, session, bytes, modified)) FROM journals'
  const rows: [number, string, number, number][] = JSON.parse(String(database.prepare(sql).pluck().all()[0]))
  return new Map(rows.map(([id, session, bytes, modified]) => [session, {id, session, bytes, modified}]))
}

/**
 * Makes the index match the journals: it reads what has been appended, and drops what has been deleted. With
 * `only: 'deletions'` it does just the second.
 */
export async function synchronise(database: Database, context: RunContext, only?: 'deletions'): Promise<void> {
  const known = knownJournals(database)
  const journals = listJournals(context.directories.state)
  const present = new Set(journals.map(({id}) => id))
  const gone = [...known.values()].filter(({session}) => !present.has(session))
  const changed = journals.filter(({id, bytes, updatedAt}) => {
    const row = known.get(id)
    return !only && (row?.bytes !== bytes || row.modified !== updatedAt.getTime())
  })
  if (gone.length + changed.length === 0) return

  const unread = changed.reduce((sum, {id, bytes}) => sum + bytes - (known.get(id)?.bytes ?? 0), 0)
  if (unread > WORTH_A_NOTE_BYTES)
    context.terminal.note(`Indexing ${formatBytes(unread)} from ${counted(changed.length, 'session')}…\n`)
  const indexer = new Indexer(database, context.signal)
  database.exec('BEGIN')
  for (const {id} of gone) indexer.forget(id)
  // Until its segments are merged, FTS5 keeps the words of what was deleted.
  if (gone.length > 0) database.exec("INSERT INTO words (words) VALUES ('optimize')")
  for (const journal of changed.reverse()) {
    try {
      await indexer.catchUp(journal, known.get(journal.id))
    } catch (error) {
      // It was deleted just now, or belongs to someone else. The others can still be searched.
      if (!hasCode(error, 'ENOENT', 'EACCES')) throw error
      if (hasCode(error, 'EACCES')) context.terminal.warn(`${journal.path} cannot be read, so it is not searched.`)
    }
  }
  database.exec('COMMIT')
}
