// What a run did to each finding, for the review and for the result.
import {counted} from '@terminal221b/contracts'
import type {PatchFixResult} from '@terminal221b/contracts/commands/patch-fix'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {Candidate} from '../gate/candidate.ts'
import type {GateOptions} from '../gate/options.ts'
import {pathsOf} from '../gate/rescan.ts'
import type {Fix, Offer} from './fix.ts'
import {type Tally, tally} from './tally.ts'
import {SARIF_SCANNER} from './duplicates.ts'
import type {Rejection, Verified} from './verify.ts'

export interface FixReport extends Tally {
  /** Those of the verified fixes that the candidate still has, after any picking. */
  readonly fixes: readonly Fix[]
  /** Why an open finding has no fix here, where that is known. */
  readonly left: ReadonlyMap<Finding, Rejection>
}

type Verdicts = Pick<Offer, 'left'> & Omit<Verified, 'candidate'>

function fixReportOf(
  findings: readonly Finding[],
  candidate: Candidate,
  {left: declined, fixes, rejected, byModel}: Verdicts,
  options: GateOptions,
): FixReport {
  const counts = tally(findings, candidate, options)
  // A model may guard a reported line from further up, and so leave the line itself alone.
  const rewritten = new Set(candidate.plan.changes.map(({path}) => path).filter((path) => byModel?.has(path)))
  for (const finding of counts.open.keys()) {
    if (finding.scanner !== SARIF_SCANNER || !pathsOf(finding).some((path) => rewritten.has(path))) continue
    counts.open.delete(finding)
    counts.unconfirmed.push(finding)
  }
  const reasons = [
    ...Array.from(declined, ([finding, reason]) => [finding, {reason}] as const),
    ...[...rejected].flatMap(([fix, rejection]) => fix.findings.map((finding) => [finding, rejection] as const)),
  ]
  return {
    ...counts,
    fixes: fixes.filter((fix) => fix.findings.some((finding) => !counts.open.has(finding))),
    left: new Map(reasons.filter(([finding]) => counts.open.has(finding))),
  }
}

/** Works out each candidate's report once. */
export function reporter(
  findings: readonly Finding[],
  verdicts: Verdicts,
  options: GateOptions,
): (candidate: Candidate) => FixReport {
  const accounts = new WeakMap<Candidate['rescan'], FixReport>()
  return (candidate) => {
    const report = accounts.get(candidate.rescan) ?? fixReportOf(findings, candidate, verdicts, options)
    accounts.set(candidate.rescan, report)
    return report
  }
}

/** For `patch log`. */
export function summaryOf({fixed, unconfirmed}: FixReport): string {
  const all = [...fixed, ...unconfirmed]
  return `Fix ${counted(all.length, 'finding')}: ${[...new Set(all.map(({rule}) => rule))].join(', ')}`
}

/** Once the change is applied, a remaining finding is given with its new place and fingerprint. */
export function fieldsOf(
  {fixed, unconfirmed, open, fixes, left}: FixReport,
  isApplied: boolean,
  added: readonly Finding[],
): Pick<PatchFixResult, 'fixed' | 'unconfirmed' | 'remaining' | 'fixes' | 'left'> {
  const now = (finding: Finding): Finding => (isApplied && open.get(finding)) || finding
  return {
    fixed,
    unconfirmed,
    remaining: [...Array.from(open.keys(), now), ...unconfirmed, ...added],
    fixes: fixes.map(({summary, caveat, findings}) => ({
      summary,
      caveat,
      fingerprints: findings.map(({fingerprint}) => fingerprint),
    })),
    left: Array.from(left, ([finding, rejection]) => ({finding: now(finding), ...rejection})),
  }
}
