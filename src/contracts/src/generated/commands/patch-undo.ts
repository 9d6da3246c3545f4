// Generated from schemas/commands/patch-undo.json by `npm run generate`.
import type {PatchOutcome} from '../records/change.ts'

export interface PatchUndoInput {
  /**
   * An id from patch log. The newest change still standing if absent.
   */
  change?: string
  /**
   * Approve the write without a prompt. The journal records that.
   */
  yes: boolean
  /**
   * Show the diff, write nothing and exit 0.
   */
  dryRun: boolean
  /**
   * The project to work in. It need not be a git repository.
   */
  workspace: string
}

export type PatchUndoResult = PatchOutcome & {
  /**
   * Names a change in the journal and to patch undo.
   */
  undoes: string
  /**
   * Names the run's journal.
   */
  sessionId: string
}
