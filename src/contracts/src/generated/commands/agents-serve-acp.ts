// Generated from schemas/commands/agents-serve-acp.json by `npm run generate`.
import type {ApproveMode} from '../events/agent.ts'
import type {Effort} from '../events/agent.ts'
import type {Mode} from '../events/agent.ts'
import type {SandboxProfile} from '../config/sandbox.ts'

export interface AgentsServeAcpInput {
  /**
   * off and advisory ask for every write, and every command without an allow rule. auto lets workspace edits and safe commands go ahead. sandbox lets contained commands go ahead too, unless they destroy unsaved work, and always lets all. Deny rules and the sandbox hold in all five.
   */
  approve?: ApproveMode
  /**
   * plan and review are read-only. test edits only test files. lite has no workspace context.
   */
  mode?: Mode
  /**
   * The model to ask. A bare name is Anthropic's.
   */
  model?: string
  /**
   * How hard the model thinks.
   */
  effort?: Effort
  sandbox?: SandboxProfile
  /**
   * Let commands use the network.
   */
  network?: boolean
  /**
   * Run commands even if there is no working sandbox. The journal records that.
   */
  allowUnsandboxed: boolean
}

export interface AgentsServeAcpResult {}
