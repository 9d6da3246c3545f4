import type {CommandRequest, CommandResult, RunContext} from '@terminal221b/contracts'
import {findBackend, type FoundBackend} from '../sandbox/find-backend.ts'
import {localSite, type Site} from '../sandbox/site.ts'
import {execute} from './execute.ts'
import type {Approved} from './recording.ts'

/** Where the gate's commands run. */
export interface Machine {
  /** `work` may be run several times, so it must change nothing. */
  look<T>(work: (site: Site) => T | Promise<T>): Promise<T>
  findBackend(): Promise<FoundBackend>
  execute(approved: Approved, request: CommandRequest): Promise<CommandResult>
}

export function localMachine(context: RunContext): Machine {
  return {
    look: async (work) => work(localSite(context)),
    findBackend: () => findBackend(localSite(context)),
    execute: (approved, request) => execute(approved, request, context),
  }
}
