import {randomBytes} from 'node:crypto'
import type {ChangedFile, CommandChange, FileContent, RunContext} from '@terminal221b/contracts'
import type {ChangeRecord} from '@terminal221b/contracts/records/change'
import {stateFiles} from '@terminal221b/kit/storage'
import {cutDiff, KB} from '@terminal221b/kit/text'
import {digestIn, type FileState, type FileUpdate, isSameState} from '../plan/plan.ts'
import {type FileView, summaryOf, viewOf} from '../review/file-view.ts'
import {unifiedDiff} from '../review/unified.ts'
import {withWriteLock} from './recover.ts'
import {storedSlots, UndoStore} from './undo-store.ts'

/** More is not compared line by line, which would hold up the command's result. */
const COMPARED = {files: 100, bytes: 2048 * KB}
const MAX_SUMMARY_LENGTH = 120

const stateOf = (content: FileContent | undefined): FileState | undefined =>
  content && {bytes: Buffer.from(content.bytes), mode: content.mode}

/** A subagent may edit or run a command meanwhile. What is recorded as its change is not this command's too. */
function withoutOthers(updates: readonly FileUpdate[], startedAt: number, store: UndoStore): FileUpdate[] {
  const left = new Map<string, FileState | undefined>()
  for (const record of store.since(startedAt)) for (const {path, after} of store.slotsOf(record)) left.set(path, after)
  return updates.flatMap((update) => {
    if (!left.has(update.path)) return [update]
    const before = left.get(update.path)
    if (isSameState(before, update.after)) return []
    return [before?.digest ? update : {...update, before}]
  })
}

/** A new file may hold a new secret, and its digest is enough to tell that nobody has edited it. */
const withoutNewBytes = (update: FileUpdate): FileUpdate =>
  update.after && !update.before
    ? {path: update.path, after: {bytes: Buffer.alloc(0), mode: update.after.mode, digest: digestIn(update.after)}}
    : update

function describe(updates: readonly FileUpdate[], {outbound}: RunContext): {files: ChangedFile[]; diff: string} {
  const views: FileView[] = []
  const files: ChangedFile[] = []
  let room = COMPARED.bytes
  for (const update of updates) {
    const size = (update.before?.bytes.length ?? 0) + (update.after?.bytes.length ?? 0)
    const view = views.length < COMPARED.files && size <= room ? viewOf(update, outbound) : undefined
    files.push(view?.summary ?? summaryOf(update, []))
    if (!view) continue
    views.push(view)
    room -= size
  }
  return {files, diff: cutDiff(unifiedDiff(views).toWellFormed(), updates.length)}
}

/** The files are written already, so there is nothing to approve and no write to recover. */
export async function recordCommand(
  {command, startedAt, files: changed, newFolders}: CommandChange,
  context: RunContext,
): Promise<{changeId: string; diff: string} | undefined> {
  const {workspace, directories, journal, outbound} = context
  const store = new UndoStore(directories.state, workspace.root)
  const all = changed
    .map(({path, before, after}) => ({path, before: stateOf(before), after: stateOf(after)}))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
  return withWriteLock(context, async () => {
    const updates = withoutOthers(all, startedAt, store)
    if (updates.length === 0) return undefined
    const {files, diff} = describe(updates, context)
    const kept = updates.map(withoutNewBytes)
    const record: ChangeRecord = {
      ...{version: 2, id: randomBytes(4).toString('hex'), at: new Date().toISOString(), byCommand: true},
      ...{root: workspace.root, sessionId: journal.sessionId, approval: {how: 'mode', detail: 'command'}},
      summary: outbound.redact(command).text.replace(/\s+/g, ' ').slice(0, MAX_SUMMARY_LENGTH).toWellFormed(),
      ...{files, slots: storedSlots(kept), newFolders, undoes: []},
    }
    try {
      store.dropExpired()
      stateFiles(context.directories).replace(
        store.recordPath(record),
        JSON.stringify(store.saveContents(record, kept)),
      )
    } catch (error) {
      store.dropContents(record)
      throw error
    }
    store.dropExcess(record)
    return {changeId: record.id, diff}
  })
}
