// Generated from schemas/commands/agents-run.json by `npm run generate`.
import type {ActionDecision} from '../events/runtime.ts'
import type {Mode} from '../events/agent.ts'
import type {SandboxProfile} from '../config/sandbox.ts'
import type {TurnEnding} from '../events/agent.ts'

export interface AgentsRunInput {
  /**
   * The agent, as agents list shows it.
   */
  name: string
  /**
   * The task. Text piped to standard input is attached to it, and so is each @path.
   */
  prompt?: string
  /**
   * off asks for every write, and every command without an allow rule. auto lets workspace edits and safe commands go ahead. sandbox lets the commands that we contain go ahead too, unless they destroy unsaved work, and always lets all. Deny rules hold in all four.
   */
  approve?: 'off' | 'auto' | 'sandbox' | 'always'
  /**
   * plan and review are read-only. test edits only test files. lite has no workspace context.
   */
  mode?: Mode
  /**
   * Continue this session: an id, a name or last.
   */
  resume?: string
  sandbox?: SandboxProfile
  /**
   * Let the commands that we run for it use the network.
   */
  network?: boolean
  /**
   * Run commands even if there is no working sandbox. The journal records that.
   */
  allowUnsandboxed: boolean
  /**
   * Wait for standard input to end, however long it is silent.
   */
  stdin: boolean
  /**
   * The project to work in. It need not be a git repository.
   */
  workspace: string
}

export interface AgentsRunResult {
  /**
   * The agent's last words.
   */
  text: string
  agent: string
  /**
   * Names the run's journal.
   */
  sessionId: string
  ended: TurnEnding
  /**
   * If the agent reported it.
   */
  costUsd?: number
  refused: {
    tool: string
    label: string
    reason: string
    needsApproval: boolean
  }[]
  /**
   * The calls that the agent said it would carry out itself.
   */
  actions: {
    tool: string
    label: string
    decision: ActionDecision
  }[]
  /**
   * The files that the write gate wrote, or that commands run through the command gate were seen to change.
   *
   * Items: Relative to the workspace, with / separators.
   */
  changed: string[]
  /**
   * The files that changed during the turn in any other way.
   *
   * Items: Relative to the workspace, with / separators.
   */
  observed: string[]
}
