import {
  type Approval,
  type ChangedFile,
  CliError,
  counted,
  hasCode,
  messageOf,
  reportOf,
  type RunContext,
} from '@terminal221b/contracts'
import type {ChangeRecord} from '@terminal221b/contracts/records/change'
import {pendingPath, stateFiles} from '@terminal221b/kit/storage'
import {formatBytes} from '@terminal221b/kit/text'
import {paced} from '../gate/paced.ts'
import {GuardedFiles} from '../plan/guarded-files.ts'
import {brokenLinks, type FileUpdate, foldersOf, type Plan, slotsOf} from '../plan/plan.ts'
import {recoverLocked, settlePending, sideOf, withWriteLock} from './recover.ts'
import {MAX_STORE_BYTES, storedSlots, UndoStore} from './undo-store.ts'
import {filesOf, neededFolders} from './write-files.ts'

export interface ApprovedChange {
  readonly id: string
  readonly plan: Plan
  readonly files: ChangedFile[]
  readonly summary: string
  readonly approval: Approval
}

const MAX_STALE_SHOWN = 5

async function refuseStale(updates: readonly FileUpdate[], context: RunContext): Promise<void> {
  const files = new GuardedFiles(context.workspace, context.directories)
  const stale: string[] = []
  for await (const update of paced(updates, context.signal)) {
    if ((await sideOf(update, files)) !== 'old') stale.push(update.path)
  }
  if (stale.length === 0) return
  const more = stale.length > MAX_STALE_SHOWN ? ` and ${stale.length - MAX_STALE_SHOWN} more` : ''
  const names = stale.slice(0, MAX_STALE_SHOWN).join(', ') + more
  throw new CliError('stale', `The diff is stale: ${names} changed after it was made. Nothing was written.`, [
    'Run the command again, to review a diff against the files as they are now.',
  ])
}

async function recordOf(
  change: ApprovedChange,
  updates: readonly FileUpdate[],
  context: RunContext,
): Promise<ChangeRecord> {
  const {id, plan, files, summary, approval} = change
  const {root} = context.workspace
  const needed = neededFolders(updates)
  const found = await Promise.all(needed.map((folder) => filesOf(context.workspace).stat(folder)))
  return {
    version: 2,
    id,
    at: new Date().toISOString(),
    root,
    sessionId: context.journal.sessionId,
    summary,
    approval,
    files,
    slots: storedSlots(updates),
    newFolders: needed.filter((_, at) => !found[at]),
    undoes: plan.undoes?.changeIds ?? [],
  }
}

function unwritten(error: unknown): CliError {
  const {message, suggestions} = reportOf(error)
  return new CliError('io_error', `Nothing was changed. ${message}`, suggestions, {
    cause: error,
  })
}

/** Returns only if the write turns out to be complete, as when a link dropped just before its answer. */
async function settleFailure(error: unknown, record: ChangeRecord, context: RunContext): Promise<void> {
  const {completed} = await settlePending(record, context).catch((failure: unknown) => {
    if (!hasCode(failure, 'offline')) throw failure
    throw new CliError(
      'offline',
      `The link dropped during a write, which may or may not have been made. ${messageOf(failure)}`,
      ['No file is half written. The next write or session in this workspace finds out, and says which it was.'],
    )
  })
  if (!completed) throw hasCode(error, 'stale') ? error : unwritten(error)
}

/**
 * Writes all of a change or none of it. The old contents are saved first, and the change's record stands as the marker
 * of a pending write until it is renamed into the undo store, so a kill at any step leaves enough to recover from.
 */
export function commit(change: ApprovedChange, context: RunContext): Promise<void> {
  const disk = filesOf(context.workspace)
  const store = new UndoStore(context.directories.state, context.workspace.root)
  const updates = slotsOf(change.plan.changes)
  return withWriteLock(context, async () => {
    await recoverLocked(context)
    await refuseStale(updates, context)
    context.signal.throwIfAborted()
    let record = await recordOf(change, updates, context)
    try {
      store.dropExpired()
      record = store.saveContents(record, updates)
      stateFiles(context.directories).replace(pendingPath(context), JSON.stringify(record))
    } catch (error) {
      store.dropContents(record)
      throw unwritten(error)
    }
    await disk.replace(change.id, updates).then(
      () => stateFiles(context.directories).rename(pendingPath(context), store.recordPath(record)),
      (error: unknown) => settleFailure(error, record, context),
    )
    // Only now, so that a write which fails costs no earlier change its undo.
    const dropped = store.dropExcess(record)
    if (dropped > 0) {
      const limit = formatBytes(MAX_STORE_BYTES)
      context.terminal.warn(
        `The undo store is over ${limit}, so it has dropped its oldest ${counted(dropped, 'change')}.`,
      )
    }
    if (!change.plan.repairs.some(({kind}) => kind === 'hard-link')) {
      for (const {path, message} of brokenLinks(change.plan.changes)) context.terminal.warn(`${path}: ${message}.`)
    }
    const emptied = updates.flatMap(({path, after}) => (after ? [] : foldersOf(path)))
    // The change stands, even if the link is gone before this.
    await disk.removeEmptyFolders(change.plan.undoes?.folders ?? emptied).catch(() => {})
  })
}
