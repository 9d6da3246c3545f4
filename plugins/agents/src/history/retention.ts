import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {hasCode, UNDO_STORE} from '@terminal221b/contracts'
import type {KeptSession} from '@terminal221b/contracts/commands/history-prune'
import type {ChangeRecord} from '@terminal221b/contracts/records/change'
import validateChange from '@terminal221b/contracts/validators/change'
import {listJournals, type StoredJournal} from '@terminal221b/kit/journal'
import {eventsOfKinds} from '../timeline/read.ts'

export interface StoredChange extends Pick<ChangeRecord, 'id' | 'sessionId' | 'undoes'> {
  /** Its record, and then its contents. */
  readonly paths: readonly string[]
}

export interface Retention {
  readonly expired: StoredJournal[]
  /** Those of the expired sessions, the oldest first. */
  readonly changes: StoredChange[]
  readonly kept: KeptSession[]
}

export interface RetentionRules {
  readonly before: number
  readonly includeNamed: boolean
  /** Why a session that is old enough must stay, if the caller knows a reason. */
  readonly spare: (sessionId: string) => string | undefined
}

function storedChanges(stateFolder: string): StoredChange[] {
  const folder = join(stateFolder, UNDO_STORE)
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : []
  return names.sort().flatMap((name) => {
    const path = join(folder, name)
    try {
      const record: unknown = JSON.parse(readFileSync(path, 'utf8'))
      return validateChange(record) ? {...record, paths: [path, path.replace(/json$/, 'contents')]} : []
    } catch (error) {
      // Whose it is cannot be told. The undo store drops it by age.
      if (error instanceof SyntaxError || hasCode(error, 'ENOENT')) return []
      throw error
    }
  })
}

export const journalsBefore = (stateFolder: string, before: number): StoredJournal[] =>
  listJournals(stateFolder).filter(({updatedAt}) => updatedAt.getTime() < before)

/** Decides what may go. It changes nothing. */
export function planRetention(stateFolder: string, {before, includeNamed, spare}: RetentionRules): Retention {
  const journals = listJournals(stateFolder)
  const expired = new Map(journals.filter(({updatedAt}) => updatedAt.getTime() < before).map((old) => [old.id, old]))
  const kept: KeptSession[] = []
  if (expired.size === 0) return {expired: [], changes: [], kept}
  const keep = (sessionId: string, reason: string | undefined): void => {
    if (reason && expired.delete(sessionId)) kept.push({sessionId, reason})
  }

  const needs: {by: string; of: string; reason: string}[] = []
  for (const {id, path} of journals) {
    if (expired.has(id)) keep(id, spare(id))
    for (const event of eventsOfKinds(path, 'session.forked', 'session.named', 'subagent.started')) {
      if (event.kind === 'subagent.started')
        needs.push({by: id, of: event.sessionId, reason: `it is a subagent of ${id}`})
      if (event.kind === 'session.forked') needs.push({by: id, of: event.from, reason: `${id} was forked from it`})
      if (event.kind === 'session.named' && !includeNamed) keep(id, `it is named ${event.name}`)
    }
  }
  // Without the change that undid it, a change that stays would seem to stand again.
  const changes = storedChanges(stateFolder)
  const owners = new Map(changes.map(({id, sessionId}) => [id, sessionId]))
  for (const {sessionId, undoes} of changes) {
    for (const id of undoes) {
      const by = owners.get(id)
      if (by) needs.push({by, of: sessionId, reason: `it undid change ${id}, which stays`})
    }
  }
  for (let count = -1; count !== kept.length;) {
    count = kept.length
    for (const {by, of, reason} of needs) if (!expired.has(by)) keep(of, reason)
  }
  return {expired: [...expired.values()], changes: changes.filter(({sessionId}) => expired.has(sessionId)), kept}
}
