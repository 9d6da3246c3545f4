import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, counted, hasCode, messageOf, type RunContext, WRITE_LOCK} from '@terminal221b/contracts'
import type {ChangeRecord} from '@terminal221b/contracts/records/change'
import {pendingPath, stateFiles} from '@terminal221b/kit/storage'
import {LocalWorkspace} from '@terminal221b/kit/workspace'
import {GuardedFiles} from '../plan/guarded-files.ts'
import {type FileUpdate, isSameState} from '../plan/plan.ts'
import {readRecord, UndoStore} from './undo-store.ts'
import {filesOf} from './write-files.ts'

type Side = 'old' | 'new' | 'edited'

/** One lock for all local writes, since one workspace may lie inside another. A slow link holds up only its own. */
export function withWriteLock<T>(context: RunContext, work: () => Promise<T>): Promise<T> {
  const path = context.workspace.remote ? `${pendingPath(context)}.lock` : join(context.directories.state, WRITE_LOCK)
  return stateFiles(context.directories).withLock(path, {name: 'the write gate', signal: context.signal}, work)
}

export async function sideOf({path, before, after}: FileUpdate, files: GuardedFiles): Promise<Side> {
  try {
    const now = await files.read(await files.admit(path, {restoring: true}))
    return isSameState(now, before) ? 'old' : isSameState(now, after) ? 'new' : 'edited'
  } catch (error) {
    // It has become a link, a folder or something huge.
    if (hasCode(error, 'path_refused', 'limit_exceeded', 'not_found')) return 'edited'
    throw error
  }
}

/**
 * Ends the pending write. The files themselves show how far it got: if none is old it is complete, and otherwise the
 * new ones are put back. A file that someone has edited since is left alone. This may be cut short and run again.
 */
export async function settlePending(
  record: ChangeRecord,
  context: RunContext,
): Promise<{completed: boolean; edited: string[]}> {
  const {root, id} = record
  const store = new UndoStore(context.directories.state, root)
  const {remote} = context.workspace
  const disk = filesOf({root, remote})
  const updates = remote || existsSync(root) ? store.slotsOf(record) : []
  // First, since a remote machine may still be carrying the write out.
  await disk.abandon(
    id,
    updates.map(({path}) => path),
  )
  const bySide: Record<Side, FileUpdate[]> = {old: [], new: [], edited: []}
  if (updates.length > 0) {
    const workspace = remote ? context.workspace : new LocalWorkspace(root, context.signal)
    const files = new GuardedFiles(workspace, context.directories)
    for (const update of updates) bySide[await sideOf(update, files)].push(update)
  }

  const completed = bySide.old.length === 0 && bySide.new.length > 0
  if (completed) {
    stateFiles(context.directories).rename(pendingPath(context), store.recordPath(record))
  } else {
    await disk.replace(
      id,
      bySide.new.map(({path, before, after}) => ({path, before: after, after: before})),
    )
    await disk.removeEmptyFolders(record.newFolders)
    stateFiles(context.directories).remove(pendingPath(context))
    store.dropContents(record)
  }
  return {completed, edited: bySide.edited.map(({path}) => path)}
}

/** The caller holds the write lock, so a pending write is one whose process is gone. */
export async function recoverLocked(context: RunContext): Promise<void> {
  if (!existsSync(pendingPath(context))) return
  const record = readRecord(pendingPath(context))
  const {id, root, sessionId} = record
  const {completed, edited} = await settlePending(record, context).catch((error: unknown) => {
    if (hasCode(error, 'offline', 'interrupted')) throw error
    throw new CliError('io_error', `A write in ${root} was cut short and cannot be settled: ${messageOf(error)}`, [
      `Fix that and ${context.workspace.remote ? 'connect again' : 'run any command'}. To leave the files as they are, delete ${pendingPath(context)}.`,
    ])
  })
  const result = completed ? 'completed' : 'rolled-back'
  const ending = completed ? 'It was complete, and is now in the log' : 'It has been rolled back'
  context.terminal.warn(`A write of ${counted(record.files.length, 'file')} in ${root} was cut short. ${ending}.`)
  for (const path of edited) context.terminal.warn(`${path} has been edited since, so it was left as it is.`)
  context.journal.append({kind: 'write.recovered', changeId: id, root, sessionId, result})
}

export function recover(context: RunContext): Promise<void> {
  return withWriteLock(context, () => recoverLocked(context))
}
