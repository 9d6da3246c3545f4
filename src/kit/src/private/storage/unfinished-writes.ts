// Where a write that was cut short has left its traces.
import {join, posix} from 'node:path'
import {PENDING_WRITE, type RunContext} from '@terminal221b/contracts'
import {sha256Hex} from '../digest.ts'

/** Any run settles a local write that was cut short. A remote one waits for a run that can reach its workspace. */
export function pendingPath({directories, workspace}: Pick<RunContext, 'directories' | 'workspace'>): string {
  const prefix = workspace.remote ? `remote-${sha256Hex(workspace.root).slice(0, 16)}-` : ''
  return join(directories.state, prefix + PENDING_WRITE)
}

/** Where a file's new content waits: beside it, so that the rename stays on one file system. Recovery finds it by this name. */
export function stagedBeside(path: string, changeId: string): string {
  return posix.join(posix.dirname(path), `.terminal221b-${changeId}-${sha256Hex(path).slice(0, 16)}.tmp`)
}
