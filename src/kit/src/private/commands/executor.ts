import type {CommandRequest, CommandResult, RunContext} from '@terminal221b/contracts'
import {findBackend, type FoundBackend} from '../sandbox/find-backend.ts'
import {localHost, type CommandHost} from '../sandbox/command-host.ts'
import {execute} from './execute.ts'
import type {Approved} from './recording.ts'

/** Where the gate's commands run. */
export interface Executor {
  /** The machine as it is now. */
  host(): CommandHost
  findBackend(): Promise<FoundBackend>
  execute(approved: Approved, request: CommandRequest): Promise<CommandResult>
}

export function localExecutor(context: RunContext): Executor {
  return {
    host: () => localHost(context),
    findBackend: () => findBackend(localHost(context)),
    execute: (approved, request) => execute(approved, request, context),
  }
}
