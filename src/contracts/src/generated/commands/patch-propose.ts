// Generated from schemas/commands/patch-propose.json by `npm run generate`.
import type {PatchOutcome} from '../records/change.ts'

export interface PatchProposeInput {
  /**
   * The change that you want.
   */
  prompt: string
  /**
   * The model to ask. A bare name is Anthropic's.
   */
  model?: string
  /**
   * Send this file first, even if it is hidden or ignored.
   */
  file?: string[]
  /**
   * Send at most this many files (80 unless configured).
   */
  maxFiles?: number
  /**
   * Send at most this many bytes of files (262144 unless configured).
   */
  maxBytes?: number
  /**
   * A command that must pass first, in the sandbox, on a throw-away copy that has the change.
   */
  check?: string[]
  /**
   * Run the checks even if there is no working sandbox. The journal records that.
   */
  allowUnsandboxed: boolean
  /**
   * How many diffs the model may offer, when one does not fit or fails verification.
   */
  tries: number
  /**
   * The project to work in. It need not be a git repository.
   */
  workspace: string
}

export type PatchProposeResult = PatchOutcome & {
  model: string
  /**
   * Names the run's journal.
   */
  sessionId: string
}
