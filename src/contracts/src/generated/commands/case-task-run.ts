// Generated from schemas/commands/case-task-run.json by `npm run generate`.
import type {TaskReport} from '../records/task-report.ts'

export interface CaseTaskRunInput {
  /**
   * A file that holds one task record.
   */
  contract: string
  /**
   * The project to work in. It must be in a git repository.
   */
  workspace: string
  /**
   * Where local:// references lead. The workspace, if absent.
   */
  baseDir?: string
  /**
   * The model to ask. A bare name is Anthropic's.
   */
  model?: string
  /**
   * Run the checks even if there is no working sandbox. The journal records that.
   */
  allowUnsandboxed: boolean
}

export type CaseTaskRunResult = TaskReport
