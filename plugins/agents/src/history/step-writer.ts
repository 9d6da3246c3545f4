import type {StepType} from '@terminal221b/contracts/records/step'
import {SUBAGENT_COMMAND} from '@terminal221b/kit/journal'
import type Libsql from 'libsql'
import type {PlacedStep, TimelineState} from '../timeline/timeline.ts'
import {shortened} from '../timeline/wording.ts'
import type {Database} from './database.ts'
import {FAILED_TAG, firstIdAt, projectTags, searchedText, spaced, tag} from './terms.ts'

export const SUBJECT_LENGTH = 200
/** These are their own subject. Any other step is shown under the prompt that led to it. */
export const SELF_EXPLAINING = new Set<StepType>(['prompt', 'command', 'tool', 'change'])
const UNSEARCHED = new Set<StepType>(['reasoning', 'unclassified'])

// libsql binds every number as a real, which FTS5 does not take for a row id.
const STATEMENTS = {
  addJournal: 'INSERT INTO journals (session, bytes, modified) VALUES (?, -1, 0)',
  markJournal: 'UPDATE journals SET bytes = ?, modified = ? WHERE id = ?',
  saveProgress: 'REPLACE INTO progress VALUES (?, ?, ?, ?)',
  progressOf: 'SELECT state FROM progress WHERE journal = ?',
  visit: 'INSERT INTO visits VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)',
  addStep: 'INSERT OR IGNORE INTO steps VALUES (?, ?, ?, ?, ?)',
  lastIdBelow: 'SELECT max(id) FROM steps WHERE id < CAST(? AS INTEGER)',
  addWords: 'INSERT INTO words (rowid, text, tags) VALUES (CAST(? AS INTEGER), ?, ?)',
  forgetWords: 'DELETE FROM words WHERE rowid = CAST(? AS INTEGER)',
  forgetStep: 'DELETE FROM steps WHERE id = ?',
  forgetJournalWords: 'DELETE FROM words WHERE rowid IN (SELECT id FROM steps WHERE journal = ?)',
  forgetSteps: 'DELETE FROM steps WHERE journal = ?',
  forgetVisits: 'DELETE FROM visits WHERE journal = ?',
  forgetProgress: 'DELETE FROM progress WHERE journal = ?',
  forgetJournal: 'DELETE FROM journals WHERE id = ?',
}
type Statements = Record<keyof typeof STATEMENTS, Libsql.Statement>

/** All that writes to the index's tables. */
export class StepWriter {
  readonly #sql: Statements
  readonly #tags = new Map<string, string>()
  /** When each folder was last worked in, since progress was last saved. */
  readonly #visits = new Map<string, number>()
  #lastId = 0
  #lastMs = Number.NaN

  constructor(database: Database) {
    const prepared = Object.entries(STATEMENTS).map(([name, sql]) => [name, database.prepare(sql)])
    this.#sql = Object.fromEntries(prepared)
  }

  addJournal(session: string): number {
    return Number(this.#sql.addJournal.run(session).lastInsertRowid)
  }

  progressOf(journal: number): string | undefined {
    return this.#sql.progressOf.pluck().all(journal)[0] as string | undefined
  }

  saveProgress(journal: number, seen: {bytes: number; modified: number; state: string}, run: TimelineState): void {
    this.#sql.markJournal.run(seen.bytes, seen.modified, journal)
    this.#sql.saveProgress.run(journal, run.agent, run.workspace, seen.state)
    for (const [path, at] of this.#visits) this.#sql.visit.run(journal, path, at)
    this.#visits.clear()
  }

  /** Returns its id, if it is of a type that is searched. */
  addStep(journal: number, step: PlacedStep, run: TimelineState, turn: {prompt: string}): number[] {
    if (UNSEARCHED.has(step.type)) return []
    if (step.type === 'prompt') turn.prompt = shortened(step.text, SUBJECT_LENGTH).toWellFormed()
    const text = searchedText(step)
    if (!text) return []
    const ms = Date.parse(step.at) || 0
    // A subagent's work counts with its parent's session.
    const folders = run.command === SUBAGENT_COMMAND ? [] : [run.workspace, step.cwd ?? run.workspace]
    for (const path of folders) this.#visits.set(path, Math.max(ms, this.#visits.get(path) ?? 0))

    const row = [journal, step.line, step.offset, SELF_EXPLAINING.has(step.type) ? '' : turn.prompt]
    let id = ms === this.#lastMs ? this.#lastId + 1 : firstIdAt(ms)
    while (this.#sql.addStep.run(id, ...row).changes === 0)
      id = Number(this.#sql.lastIdBelow.pluck().all(id + firstIdAt(1))[0]) + 1
    this.#lastMs = ms
    this.#lastId = id
    this.#sql.addWords.run(id, spaced(text), this.#tagsOf(step, run))
    return [id]
  }

  forgetStep(id: number): void {
    this.#sql.forgetWords.run(id)
    this.#sql.forgetStep.run(id)
  }

  forgetJournal(journal: number): void {
    const {forgetJournalWords, forgetSteps, forgetVisits, forgetProgress, forgetJournal} = this.#sql
    for (const statement of [forgetJournalWords, forgetSteps, forgetVisits, forgetProgress, forgetJournal])
      statement.run(journal)
  }

  #tagsOf({type, status}: PlacedStep, {agent, workspace}: TimelineState): string {
    const key = `${type}\n${agent}\n${workspace}`
    const tags = this.#tags.get(key) ?? [tag('type', type), tag('agent', agent), ...projectTags(workspace)].join(' ')
    this.#tags.set(key, tags)
    return status === 'failed' || status === 'refused' ? `${tags} ${FAILED_TAG}` : tags
  }
}
