// Where the search index of the journals is. The agents plugin builds it, and whoever deletes a journal must reach it.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {stateFiles} from '../storage/confined-folder.ts'

const WAIT_MS = 600_000

export const indexPath = (stateFolder: string): string => join(stateFolder, 'history', 'index.db')

export function withIndexLock<T>(stateFolder: string, signal: AbortSignal, work: () => Promise<T> | T): Promise<T> {
  return stateFiles({state: stateFolder}).withLock(
    `${indexPath(stateFolder)}.lock`,
    {name: 'the history index', waitMs: WAIT_MS, signal},
    work,
  )
}

/** The caller holds the lock. */
export function discardIndex(stateFolder: string): void {
  for (const suffix of ['-journal', '']) stateFiles({state: stateFolder}).remove(indexPath(stateFolder) + suffix)
}

/**
 * Runs `remove` and leaves none of what it removes in the index. Without SQLite that means dropping the whole index,
 * which the next search builds again.
 */
export async function removeUnindexed(stateFolder: string, signal: AbortSignal, remove: () => void): Promise<void> {
  if (!existsSync(indexPath(stateFolder))) return remove()
  await withIndexLock(stateFolder, signal, () => {
    discardIndex(stateFolder)
    remove()
  })
}
