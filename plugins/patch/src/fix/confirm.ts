// Which fixes a rescan bears out. Each is judged by itself, though one rescan usually judges them all.
import {hasCode, isCliError, type RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'
import type {GateOptions} from '../gate/options.ts'
import {pathsOf, type Rescan, rescan} from '../gate/rescan.ts'
import type {FileChange} from '../plan/plan.ts'
import type {Fix, Offer} from './fix.ts'
import {isolate} from './isolate.ts'
import {tally} from './tally.ts'

const MAX_RESCANS = 30

interface Rescanned {
  readonly changes: FileChange[]
  readonly rescan: Rescan
}

export interface Confirmed extends Rescanned {
  readonly fixes: readonly Fix[]
  /** Why each of the other fixes was left out. */
  readonly rejected: ReadonlyMap<Fix, string>
}

/** A string says why the fixes could not be made at all. */
type Attempt = (fixes: readonly Fix[]) => Promise<Rescanned | string>

const adds = ({rule, path}: Finding): string => `A rescan shows that its fix would add ${rule} in ${path}.`

function harmOf(result: Rescanned | string): string | undefined {
  if (typeof result === 'string') return result
  const [added] = result.rescan.introduced
  return added && adds(added)
}

function useless(fixes: readonly Fix[], result: Rescanned, options: GateOptions): [Fix, string][] {
  const {open} = tally(
    fixes.flatMap(({findings}) => findings),
    result,
    options,
  )
  return fixes.flatMap((fix): [Fix, string][] => {
    const [finding] = fix.findings
    const now = finding && open.get(finding)
    if (!now || !fix.findings.every((each) => open.has(each))) return []
    if (now === finding && result.rescan.gap) return [[fix, `No rescan could confirm its fix. ${result.rescan.gap}`]]
    const rank = now.severity === finding.severity ? '' : `, as ${now.severity}`
    return [[fix, `A rescan still finds it after its fix${rank}.`]]
  })
}

/** A new finding on a line that only one fix had cause to rewrite is that fix's doing. */
function plainlyHarmful(fixes: readonly Fix[], {introduced, linesOf}: Rescan): [Fix, string][] {
  if (introduced.length === 0) return []
  const stops = fixes.flatMap((fix) =>
    fix.findings.flatMap((finding) => [finding, ...(finding.trace ?? [])].map(({path, line}) => ({fix, path, line}))),
  )
  const byLine = groupBy(stops, ({path, line}) => `${line} ${path}`)
  return introduced.flatMap((finding): [Fix, string][] => {
    const [first, last] = linesOf(finding.path)?.replacedBy(finding.line ?? 0) ?? [1, 0]
    const near = new Set<Fix>()
    for (let line = first; line <= last && near.size < 2; line++) {
      for (const {fix} of byLine.get(`${line} ${finding.path}`) ?? []) near.add(fix)
    }
    return near.size === 1 ? [...near].map((fix) => [fix, adds(finding)]) : []
  })
}

/** Searches among the fixes near the new findings, if those alone show the harm, and otherwise among them all. */
async function harmful(fixes: readonly Fix[], result: Rescanned | string, attempt: Attempt): Promise<[Fix, string][]> {
  const failure = harmOf(result)
  if (failure === undefined) return []
  const trial = async (some: readonly Fix[]): Promise<string | undefined> => harmOf(await attempt(some))
  const flagged = new Set(typeof result === 'string' ? [] : result.rescan.introduced.flatMap(pathsOf))
  const near = fixes.filter(({findings}) => findings.flatMap(pathsOf).some((path) => flagged.has(path)))
  const suspects = near.length > 0 && near.length < fixes.length && (await trial(near)) ? near : fixes
  const {culprits, untried} = await isolate(suspects, trial, {failure, maxTrials: MAX_RESCANS})
  return [
    ...Array.from(culprits, ([fix, {failure}]): [Fix, string] => [fix, failure]),
    ...untried.map((fix): [Fix, string] => [
      fix,
      'Its fix is among too many that add findings. Name it to try it alone.',
    ]),
  ]
}

/** The fixes that each remove a finding and together add none. */
export async function confirmFixes(
  offered: readonly Fix[],
  offer: Offer,
  options: GateOptions,
  context: RunContext,
): Promise<Confirmed> {
  const attempt: Attempt = async (fixes) => {
    try {
      const changes = await offer.changesFor(fixes)
      const aimedAt = fixes.flatMap(({findings}) => findings)
      return {changes, rescan: await rescan(changes, {...options, aimedAt}, context)}
    } catch (error) {
      if (fixes.length === 0 || !isCliError(error) || hasCode(error, 'interrupted', 'offline')) throw error
      return context.outbound.redact(error.message).text
    }
  }
  const rejected = new Map<Fix, string>()
  for (let round = 1, first: Fix[] = []; ; round++) {
    const fixes = offered.filter((fix) => !rejected.has(fix))
    const result = await attempt(fixes)
    const plain =
      typeof result === 'string' ? [] : [...useless(fixes, result, options), ...plainlyHarmful(fixes, result.rescan)]
    const found = plain.length > 0 ? plain : await harmful(fixes, result, attempt)
    if (typeof result !== 'string' && harmOf(result) === undefined && found.length === 0) {
      return {...result, fixes, rejected}
    }
    // A rescan that never gives the same answer twice must not keep this going.
    const verdicts = found.length > 0 ? found : fixes.map((fix): [Fix, string] => [fix, harmOf(result) ?? ''])
    // Among neighbouring lines the first round may have blamed the wrong fix, which this one would show.
    if (round === 2) for (const fix of first) rejected.delete(fix)
    if (round === 1) first = plain.map(([fix]) => fix)
    for (const [fix, reason] of verdicts) rejected.set(fix, reason)
  }
}
