import type {SessionSettings, Tool} from '@terminal221b/contracts'
import type {Hooks} from '../loop/interfaces.ts'
import {addUsage, NO_USAGE} from '../loop/usage.ts'
import type {Permissions} from '../tools/call-scope.ts'
import type {ParentSession} from './interfaces.ts'
import type {SubagentPool} from './pool.ts'
import {delegationTools} from './tools.ts'

const MENTOR =
  'Before you settle a design decision, delegate it to the mentor with the options, the constraints and the files that matter as @path. Weigh its answer, and say where you depart from it.'
const ORCHESTRATOR =
  'Split the task into parts that stand alone, and delegate them together: explorers to find out, workers to change, each in a worktree if they might touch the same files. Do only small things yourself. The result is yours: check the reports against the files, run the checks, and answer for the whole.'

/** What /mentor and /orchestrator tell the model. */
export function delegationPrompt({mentor, orchestrator}: SessionSettings, wasGiven: boolean): string | undefined {
  const text = [mentor && MENTOR, orchestrator && ORCHESTRATOR].filter(Boolean).join('\n')
  return text || (wasGiven ? 'Delegate only where it helps.' : undefined)
}

/** The parent's side: its tools, and the hooks through which news reaches its model. The pool loads with the first call. */
export class Delegation {
  readonly #parent: ParentSession
  #loading: Promise<SubagentPool> | undefined
  #pool: SubagentPool | undefined

  constructor(parent: ParentSession) {
    this.#parent = parent
  }

  /** Undefined until a subagent has been wanted. */
  get pool(): SubagentPool | undefined {
    return this.#pool
  }

  tools(): Record<string, Tool> {
    // Calls made together share one import. Separate ones may finish in any order, and the calls would start in that.
    return delegationTools(() => (this.#loading ??= this.#load()))
  }

  hooks({unattended}: Permissions): Hooks {
    return {
      beforeTurn: () => this.#pool?.reportProgress(),
      beforeRequest: () => this.#pool?.deliver(),
      shouldContinue: async (signal) => {
        // With nobody there to send another prompt, a turn lasts as long as its subagents do.
        if (unattended) await this.#pool?.untilNews(signal)
        return this.#pool?.hasNews === true
      },
      totalsOf(event) {
        if (event.kind !== 'subagent.finished') return undefined
        return {usage: event.models.map(({usage}) => usage).reduce(addUsage, NO_USAGE), refused: event.refused}
      },
    }
  }

  async #load(): Promise<SubagentPool> {
    const {SubagentPool} = await import('./pool.ts')
    return (this.#pool = new SubagentPool(this.#parent))
  }
}
