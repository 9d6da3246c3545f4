// Generated from schemas/commands/patch-apply.json by `npm run generate`.
import type {PatchOutcome} from '../records/change.ts'

export interface PatchApplyInput {
  /**
   * A diff, or a model's reply that holds one. - reads stdin.
   */
  file: string
  /**
   * Approve the write without a prompt. The journal records that.
   */
  yes: boolean
  /**
   * Show the diff, write nothing and exit 0.
   */
  dryRun: boolean
  /**
   * A command that must pass first, in the sandbox, on a throw-away copy that has the change.
   */
  check?: string[]
  /**
   * Run the checks even if there is no working sandbox. The journal records that.
   */
  allowUnsandboxed: boolean
  /**
   * The project to work in. It need not be a git repository.
   */
  workspace: string
}

export type PatchApplyResult = PatchOutcome & {
  /**
   * Names the run's journal.
   */
  sessionId: string
}
