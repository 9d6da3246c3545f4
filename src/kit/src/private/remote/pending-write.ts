import {join} from 'node:path'
import {PENDING_WRITE, type RunContext} from '@terminal221b/contracts'
import {sha256Hex} from '../digest.ts'

/** Any run settles a local write that was cut short. A remote one waits for a run that can reach its workspace. */
export function pendingPath({directories, workspace}: Pick<RunContext, 'directories' | 'workspace'>): string {
  const prefix = workspace.remote ? `remote-${sha256Hex(workspace.root).slice(0, 16)}-` : ''
  return join(directories.state, prefix + PENDING_WRITE)
}
