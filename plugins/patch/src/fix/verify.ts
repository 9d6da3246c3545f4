// Which fixes pass the user's checks.
import {type CheckResult, counted, type RunContext} from '@terminal221b/contracts'
import {type Candidate, examine} from '../gate/candidate.ts'
import {runChecks} from '../gate/checks.ts'
import type {GateOptions} from '../gate/options.ts'
import {type Confirmed, confirmFixes} from './confirm.ts'
import type {Fix, Offer} from './fix.ts'
import {isolate} from './isolate.ts'

const MAX_RUNS = 40

export interface Rejection {
  readonly reason: string
  /** Those that failed with the fix. */
  readonly checks?: CheckResult[]
}

export interface Verified {
  /** Fails verification if nothing could pass. */
  readonly candidate: Candidate
  readonly fixes: readonly Fix[]
  readonly rejected: ReadonlyMap<Fix, Rejection>
  /** The files that a model then changed. */
  readonly byModel?: ReadonlySet<string>
}

const failed = (results: readonly CheckResult[]): CheckResult[] => results.filter(({passed}) => !passed)

/** Leaves out each fix that makes a check fail. `options.baseline` says how the checks do on the untouched tree. */
export async function verifyFixes(
  confirmed: Confirmed,
  offer: Offer,
  options: GateOptions,
  context: RunContext,
): Promise<Verified> {
  const rejected = new Map<Fix, Rejection>()
  let lastPass: {fixes: readonly Fix[]; results: CheckResult[]} | undefined
  const run = async (fixes: readonly Fix[]): Promise<CheckResult[]> => {
    const label = fixes.length === confirmed.fixes.length ? '' : ` ${fixes.length} of ${confirmed.fixes.length} fixes`
    const results = await runChecks(await offer.changesFor(fixes), {...options, label}, context)
    if (failed(results).length === 0) lastPass = {fixes, results}
    return results
  }
  // A check that needs the fixes to pass says nothing about a part of them.
  const trial = async (fixes: readonly Fix[]): Promise<CheckResult[] | undefined> => {
    const broken = failed(await run(fixes)).filter(({failsUnchanged}) => !failsUnchanged)
    return broken.length > 0 ? broken : undefined
  }
  const resultsFor = async ({fixes}: Confirmed): Promise<CheckResult[]> => {
    if (fixes.length === 0 || !options.checks?.length) return []
    const isSame = lastPass?.fixes.length === fixes.length && lastPass.fixes.every((fix, at) => fix === fixes[at])
    return lastPass && isSame ? lastPass.results : run(fixes)
  }
  const verdict = async ({changes, rescan, fixes}: Confirmed, checks: CheckResult[]): Promise<Verified> => ({
    candidate: await examine({changes, repairs: []}, options, context, {rescan, checks}),
    fixes,
    rejected,
  })

  for (let current = confirmed; ;) {
    for (const [fix, reason] of current.rejected) rejected.set(fix, {reason})
    const results = await resultsFor(current)
    const failure = failed(results)
    if (failure.length === 0 || failure.some(({failsUnchanged}) => failsUnchanged)) return verdict(current, results)

    const {kept, culprits, untried, isFlaky} = await isolate(current.fixes, trial, {failure, maxTrials: MAX_RUNS})
    if (isFlaky)
      context.terminal.warn('A check failed and then passed with the same fixes, so its result is not reliable.')
    for (const [fix, {failure: checks, onlyWithOthers}] of culprits) {
      const reason = `Its fix fails a check${onlyWithOthers ? ' beside the other fixes, though not alone' : ''}.`
      rejected.set(fix, {reason, checks})
    }
    const reason = `Its fix was not checked: ${counted(culprits.size, 'other')} failed first. Name it to try it alone.`
    for (const fix of untried) rejected.set(fix, {reason})
    if (kept.length === current.fixes.length) return verdict(current, await resultsFor(current))
    const next = await confirmFixes(kept, offer, options, context)
    if (next.fixes.length === 0) return verdict(current, results)
    current = next
  }
}
