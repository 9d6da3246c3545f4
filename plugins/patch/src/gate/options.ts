import type {ApplyOptions, CheckResult} from '@terminal221b/contracts'
import type {Worktree} from '@terminal221b/kit/git'
import type {FileChange} from '../plan/plan.ts'
import type {RescanOptions} from './rescan.ts'

export interface GateOptions extends Partial<ApplyOptions>, RescanOptions, CheckOptions {}

export interface TimedCheck {
  readonly result: CheckResult
  readonly tookMs: number
}

export interface CheckOptions {
  /** How each check did on the untouched tree, if the caller has run them there. */
  readonly baseline?: readonly TimedCheck[]
  /** Readies a copy that has the changes. Gives the place in which the checks are to run. */
  readonly prepareCheck?: (changes: readonly FileChange[], worktree: Worktree) => Promise<Worktree['place']>
  /** What is being checked, to follow the word "Checking". */
  readonly label?: string
}
