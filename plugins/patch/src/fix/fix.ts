import type {RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {SEVERITIES} from '@terminal221b/kit/findings'
import type {Worktree} from '@terminal221b/kit/git'
import type {GateOptions} from '../gate/options.ts'
import type {FileChange} from '../plan/plan.ts'

/** A repair that can be kept or left out by itself. */
export interface Fix {
  readonly findings: readonly Finding[]
  /** What it does, as a commit's subject would say it. */
  readonly summary: string
  /** What the user must know or do. */
  readonly caveat?: string
}

/** What one way of fixing has for some findings. No two offers change one file. */
export interface Offer {
  readonly fixes: readonly Fix[]
  /** Why each finding that it might have fixed has no fix. */
  readonly left: ReadonlyMap<Finding, string>
  /** The workspace's files with just these of its fixes. */
  changesFor(fixes: readonly Fix[]): Promise<FileChange[]>
  /** Readies a copy that has the changes, before checks run in it. Gives the place in which they are to run. */
  prepareCheck?(changes: readonly FileChange[], worktree: Worktree): Promise<Worktree['place']>
}

/** Is given every finding that the user wants fixed, and passes over those that are not its kind. */
export type FixSource = (targets: readonly Finding[], options: GateOptions, context: RunContext) => Promise<Offer>

export const worstFirst = (a: Finding, b: Finding): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
