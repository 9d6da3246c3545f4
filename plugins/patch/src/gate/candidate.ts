import type {CheckResult, Preview, Review, RunContext} from '@terminal221b/contracts'
import type {Plan} from '../plan/plan.ts'
import {displayOf} from '../review/display.ts'
import {type FileView, viewOf} from '../review/file-view.ts'
import {unifiedDiff} from '../review/unified.ts'
import type {GateOptions} from './options.ts'
import {paced} from './paced.ts'
import type {Rescan} from './rescan.ts'

/** A plan with all that is known about it before anyone is asked. */
export interface Candidate {
  readonly plan: Plan
  readonly views: readonly FileView[]
  readonly review: Review
  /** The review's diff, with the bytes that are not UTF-8 still in it. */
  readonly exactDiff: string
  readonly rescan: Rescan
}

export async function describePlan(
  plan: Plan,
  context: RunContext,
): Promise<{views: FileView[]; exactDiff: string; preview: Preview}> {
  const views: FileView[] = []
  for await (const change of paced(plan.changes, context.signal)) views.push(viewOf(change, context.outbound))
  const exactDiff = unifiedDiff(views)
  const preview = {
    files: views.map(({summary}) => summary),
    repairs: [...plan.repairs],
    diff: exactDiff.toWellFormed(),
    ...(plan.left ? {left: plan.left, blocked: plan.blocked} : {}),
    get display() {
      return displayOf(views)
    },
  }
  return {views, exactDiff, preview}
}

/** Refuses at once, before a model is paid or a scan is run, if a check could never run. */
export async function requireRunnableChecks(
  {checks = [], allowUnsandboxed}: GateOptions,
  context: RunContext,
): Promise<void> {
  for (const command of checks) await context.commands.check({command, allowUnsandboxed})
}

/** Rescans the changed files and runs the checks, unless that is `done`. */
export async function examine(
  plan: Plan,
  options: GateOptions,
  context: RunContext,
  done?: {readonly rescan: Rescan; readonly checks: CheckResult[]},
): Promise<Candidate> {
  await context.outbound.learnSecrets()
  const {views, exactDiff, preview} = await describePlan(plan, context)
  const rescan = done?.rescan ?? (await (await import('./rescan.ts')).rescan(plan.changes, options, context))
  const isChecked = options.checks?.length && plan.changes.length > 0
  const checks =
    done?.checks ?? (isChecked ? await (await import('./checks.ts')).runChecks(plan.changes, options, context) : [])
  return {plan, views, exactDiff, rescan, review: Object.assign(preview, {newFindings: rescan.introduced, checks})}
}

/** Without checks a new finding is a warning. With them, the change must also pass its rescan. */
export function failsVerification({review: {checks, newFindings}}: Candidate): boolean {
  return checks.length > 0 && (newFindings.length > 0 || checks.some(({passed}) => !passed))
}
