import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {hasCode, type RunContext} from '@terminal221b/contracts'
import type {GateFiring} from '@terminal221b/contracts/records/gate-firing'
import validateFiring from '@terminal221b/contracts/validators/gate-firing'
import {sha256Hex} from '@terminal221b/kit/digest'
import {parsedLine} from '@terminal221b/kit/journal'
import {stateFiles} from '@terminal221b/kit/storage'

/** A runtime in the run's workspace, or one of its sessions there, by the runtime's own id. */
export interface Caller {
  readonly runtime: string
  readonly session?: string
}

export function firingPath({runtime, session}: Caller, {directories, workspace}: RunContext): string {
  return join(directories.state, 'gates', `${sha256Hex(JSON.stringify([runtime, workspace.root, session]))}.json`)
}

/** Undefined if the record is missing or damaged, which claims nothing. */
export function firingOf(caller: Caller, context: RunContext): GateFiring | undefined {
  try {
    const record = parsedLine(readFileSync(firingPath(caller, context)))
    return validateFiring(record) ? record : undefined
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined
    throw error
  }
}

export function recordFiring(caller: Caller, context: RunContext): void {
  const record: GateFiring = {version: 1, sessionId: context.journal.sessionId, firedAt: new Date().toISOString()}
  stateFiles(context.directories).replace(firingPath(caller, context), JSON.stringify(record))
}
