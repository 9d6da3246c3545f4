import {CliError, counted, type RunContext} from '@terminal221b/contracts'
import type {PatchFixInput} from '@terminal221b/contracts/commands/patch-fix'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {byPlace, groupBy} from '@terminal221b/kit/findings'
import {BUILT_IN, scanWorkspace} from '@terminal221b/kit/scanning'
import {readFingerprints} from './fingerprint-list.ts'
import type {Report} from './sarif/findings.ts'
import {type ExternalFinding, findDuplicates} from './duplicates.ts'

const INDEXED_PREFIX = 4

export interface Targets {
  readonly scan: ScanResult
  /** Those of its findings that the user wants fixed. */
  readonly targets: readonly Finding[]
}

/** The findings of ours that another tool's have become. */
type Duplicates = ReadonlyMap<Finding, readonly Finding[]>

/** A fingerprint may be cut short, as long as it still names findings of one place. */
function chosen(findings: readonly Finding[], duplicates: Duplicates, fingerprints: readonly string[]): Set<Finding> {
  const all = [...new Set([...findings, ...duplicates.keys()])]
  const byStart = groupBy(all, ({fingerprint}) => fingerprint.slice(0, INDEXED_PREFIX))
  const byWhole = groupBy(all, ({fingerprint}) => fingerprint)
  const named = fingerprints.flatMap((given) => {
    const near = given.length < INDEXED_PREFIX ? all : (byStart.get(given.slice(0, INDEXED_PREFIX)) ?? [])
    const exact = byWhole.get(given)?.[0]
    const [match, another] = exact ? [exact] : near.filter(({fingerprint}) => fingerprint.startsWith(given))
    if (match && !another) return duplicates.get(match) ?? match
    const advice = ['List the fingerprints with: terminal221b security scan --json']
    throw match
      ? new CliError('invalid_input', `More than one finding's fingerprint starts with ${given}.`, advice)
      : new CliError('not_found', `No finding has the fingerprint ${given}.`, [
          ...advice,
          "For another tool's finding, give the same --with or --sarif here.",
          'A finding in an archive or in standard input has no fix.',
        ])
  })
  return new Set(named)
}

/** Notes on each of our findings the other tools that saw it too. */
async function adopt(
  foreign: readonly ExternalFinding[],
  ours: readonly Finding[],
  context: RunContext,
): Promise<Duplicates> {
  const duplicates = await findDuplicates(foreign, ours, context)
  for (const [{tool: scanner, finding}, own] of duplicates) {
    const {rule, trace} = finding
    for (const duplicate of own) {
      const known = [duplicate, ...(duplicate.alsoFoundBy ?? [])].some(
        (each) => each.scanner === scanner && each.rule === rule,
      )
      if (!known) duplicate.alsoFoundBy = [...(duplicate.alsoFoundBy ?? []), {scanner, rule}]
      if (trace && !duplicate.trace) duplicate.trace = trace
    }
  }
  return new Map(Array.from(duplicates, ([{finding}, own]) => [finding, own]))
}

/** The scan has merged what analyzers found at our own places. This merges what they put elsewhere. */
async function withAnalyzers(
  scan: ScanResult,
  context: RunContext,
): Promise<{scan: ScanResult; duplicates: Duplicates}> {
  const ours = scan.findings.filter(({scanner}) => BUILT_IN.includes(scanner))
  const foreign = scan.findings
    .filter(({scanner, kind, fixable}) => !BUILT_IN.includes(scanner) && kind === 'code' && !fixable)
    .map((finding) => ({
      finding,
      tool: finding.scanner,
      cwes: finding.cwe ? [finding.cwe] : [],
      steps: finding.trace?.slice(1) ?? [],
    }))
  const duplicates = await adopt(foreign, ours, context)
  // Like the baseline's, they are no longer listed and are still known, so that a rescan does not take them for new.
  const merged = Array.from(duplicates.keys(), (finding) => ({finding, by: 'baseline' as const}))
  const findings = scan.findings.filter((finding) => !duplicates.has(finding))
  return {scan: {...scan, findings, suppressed: [...scan.suppressed, ...merged]}, duplicates}
}

/** Only the reports' results are targets: each as the finding of ours that it is, or else as itself. */
async function withReports(
  reports: readonly Report[],
  scan: ScanResult,
  context: RunContext,
): Promise<Targets & {duplicates: Duplicates}> {
  const foreign = await (await import('./sarif/findings.ts')).reportedFindings(reports, context)
  const duplicates = await adopt(foreign, scan.findings, context)
  const unmatched = foreign.filter(({finding}) => !duplicates.has(finding))
  const accepted = await findDuplicates(
    unmatched,
    scan.suppressed.map(({finding}) => finding),
    context,
  )
  if (accepted.size > 0) {
    context.terminal.warn(`Left out ${counted(accepted.size, 'result')} that the baseline or an allow comment accepts.`)
  }
  const added = unmatched.filter((each) => !accepted.has(each)).map(({finding}) => finding)
  const wanted = new Set([...[...duplicates.values()].flat(), ...added])
  const findings = [...scan.findings, ...added].sort(byPlace)
  return {scan: {...scan, findings}, targets: findings.filter((finding) => wanted.has(finding)), duplicates}
}

export async function findTargets(input: PatchFixInput, context: RunContext): Promise<Targets> {
  const {from, sarif = [], fingerprints = []} = input
  if ([from, ...sarif].filter((file) => file === '-').length > 1) {
    throw new CliError('usage', 'Standard input can be read only once.', ['Give --from or --sarif a file.'])
  }
  // Before the scan, so that a bad file is refused at once.
  const listed = from === undefined ? [] : await readFingerprints(from, context)
  const reports: Report[] = []
  for (const file of sarif) reports.push(await (await import('./sarif/findings.ts')).readReport(file, context))

  const scanned = await withAnalyzers(await scanWorkspace(context, {wantsFixes: true, with: input.with}), context)
  const {scan, targets, duplicates} =
    reports.length > 0
      ? await withReports(reports, scanned.scan, context)
      : {...scanned, targets: scanned.scan.findings}
  if (from === undefined && fingerprints.length === 0) {
    if (reports.length > 0 && targets.length === 0) context.terminal.note('The report has no result to fix.\n')
    return {scan, targets}
  }
  const named = chosen(targets, duplicates, [...fingerprints, ...listed])
  if (named.size === 0) context.terminal.note('The list of fingerprints is empty, so nothing is to be fixed.\n')
  return {scan, targets: targets.filter((finding) => named.has(finding))}
}
