// Splits an approved change into one step for each weakness. The last step always ends at exactly what was approved.
import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'
import {pathsOf} from '../../gate/rescan.ts'
import {type FileChange, type FileState, type FileUpdate, isSameState, slotsOf} from '../../plan/plan.ts'
import type {FixReport} from '../report.ts'
import {type Fix, type Offer, worstFirst} from '../fix.ts'

export interface Step {
  /** Worst first. */
  readonly findings: readonly Finding[]
  readonly updates: readonly FileUpdate[]
}

export interface Approved {
  readonly changes: readonly FileChange[]
  /** The user kept only a part, so a file may lack some of its fixes' edits. */
  readonly isPicked: boolean
}

/** A dependency's weakness is its package: one upgrade closes advisories of many kinds. */
export const weaknessOf = ({package: dependency, cwe, rule}: Finding): string => dependency?.name ?? cwe ?? rule

export async function seriesOf(
  {changes, isPicked}: Approved,
  {fixed, unconfirmed, fixes}: FixReport,
  offer: Offer,
): Promise<Step[]> {
  const approved = new Map(slotsOf(changes).map((update) => [update.path, update]))
  const byRules = new Map(slotsOf(await offer.changesFor(fixes)).map(({path, after}) => [path, after]))
  const fixOf = new Map(fixes.flatMap((fix) => fix.findings.map((finding) => [finding, fix])))
  // The findings that one fix closes stay together.
  const findings = [...fixed, ...unconfirmed].sort(worstFirst)
  const byWeakness = [
    ...groupBy(findings, (finding) => weaknessOf(fixOf.get(finding)?.findings[0] ?? finding)).values(),
  ]
  // A model wrote on top of the rules' fixes, so the weaknesses that it had a hand in come after theirs.
  const needsModel = (group: readonly Finding[]): number => Number(group.some((finding) => !fixOf.has(finding)))
  const groups = byWeakness.sort((a, b) => needsModel(a) - needsModel(b))

  // What a model wrote or the user picked cannot be taken apart. It goes in with the last weakness that it concerns.
  const isMixed = (path: string): boolean => {
    const update = approved.get(path)
    return update !== undefined && !(byRules.has(path) && isSameState(update.after, byRules.get(path)))
  }
  const lastStep = new Map(groups.flatMap((group, at) => group.flatMap(pathsOf).map((path) => [path, at])))
  const stepOf = (path: string): number => lastStep.get(path) ?? groups.length - 1
  const waits = (finding: Finding): boolean => isMixed(finding.path) && (isPicked || !fixOf.has(finding))
  const told = groupBy(
    groups.flatMap((group, at) => group.map((finding) => ({finding, at: waits(finding) ? stepOf(finding.path) : at}))),
    ({at}) => at,
  )

  const steps: Step[] = []
  const current = new Map<string, FileState | undefined>(Array.from(approved, ([path, {before}]) => [path, before]))
  const made = new Set<Fix>()
  let untold: Finding[] = []
  for (const [at, group] of groups.entries()) {
    for (const fix of group.flatMap((finding) => fixOf.get(finding) ?? [])) made.add(fix)
    const staged = new Map(slotsOf(await offer.changesFor([...made])).map(({path, after}) => [path, after]))
    const updates = [...approved.values()].flatMap(({path, before, after: final}): FileUpdate[] => {
      const isDue = at === groups.length - 1 || (isMixed(path) && at >= stepOf(path))
      const after = isDue ? final : staged.has(path) && !(isPicked && isMixed(path)) ? staged.get(path) : before
      return isSameState(current.get(path), after) ? [] : [{path, before: current.get(path), after}]
    })
    untold = untold.concat(told.get(at)?.map(({finding}) => finding) ?? [])
    if (updates.length === 0) continue
    for (const {path, after} of updates) current.set(path, after)
    steps.push({findings: untold, updates})
    untold = []
  }
  // Another weakness's fix may have closed these on its way.
  const last = steps.pop() ?? {findings: [], updates: [...approved.values()]}
  return [...steps, {...last, findings: [...last.findings, ...untold]}]
}
