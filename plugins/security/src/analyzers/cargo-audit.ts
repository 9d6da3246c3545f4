import {existsSync} from 'node:fs'
import {join, posix} from 'node:path'
import {CliError, type Scanner, type ScanReport, type Skipped} from '@terminal221b/contracts'
import {advisoryDatabase} from '@terminal221b/kit/analyzers'
import {lowestAbove} from '@terminal221b/kit/dependencies'
import {decodeText} from '@terminal221b/kit/text'
import {type Match, severityOfScore, titleFrom} from '../dependencies/advisories.ts'
import {describeMatches} from '../dependencies/describe.ts'
import {scannerFor} from './analyzer.ts'
import {reportIn} from './reports.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface Vulnerability {
  readonly advisory: {
    id: string
    title: string
    aliases: string[]
    cvss: string | null
    informational: string | null
  } | null
  readonly package: {name: string; version: string}
  /** Cargo requirements. */
  readonly versions?: {patched: string[]} | null
  /** The versions in which each function has the flaw. */
  readonly affected?: {functions: Record<string, string[]>} | null
}

interface AuditReport {
  readonly vulnerabilities: {list: Vulnerability[]}
  /** Advisories about unsound or unmaintained crates, by kind. */
  readonly warnings: Record<string, Vulnerability[]>
}

interface SarifReport {
  readonly runs: {tool: {driver: {rules: {id: string; properties?: {'security-severity'?: string}}[]}}}[]
}

/** Checking for yanked crates would contact the registry. */
const SETTINGS = '[yanked]\nenabled = false\n'

function noDatabase(database: string): CliError {
  return new CliError('program_missing', `cargo-audit has no usable advisory database in ${database}.`, [
    'Run `cargo audit` once in a Rust project of your own, which fetches it.',
  ])
}

/** The JSON report has only each advisory's CVSS vector. The SARIF one, new in 0.22, has the score. */
async function scoresOf(scratch: ScratchFolder, args: readonly string[]): Promise<Map<string, number>> {
  const {stdout} = await scratch.run([...args, '--format=sarif'])
  const rules = reportIn<SarifReport>(stdout, 'runs')?.runs[0]?.tool.driver.rules ?? []
  return new Map(rules.map(({id, properties}) => [id, Number(properties?.['security-severity'])]))
}

/** Undefined if the lock file does not parse. */
async function audit(
  scratch: ScratchFolder,
  copy: string,
  database: string,
): Promise<Omit<Match, 'path'>[] | undefined> {
  const args = ['audit', '--no-fetch', '--stale', `--db=${database}`, `--file=${copy}`]
  const result = await scratch.run([...args, '--json'])
  const report = reportIn<AuditReport>(result.stdout, 'vulnerabilities')
  if (!report) {
    const complaint = decodeText(result.stderr)
    if (complaint.includes(copy)) return undefined
    if (complaint.includes('advisory database')) throw noDatabase(database)
    return scratch.noReport(result)
  }

  const matches = [...report.vulnerabilities.list, ...Object.values(report.warnings).flat()]
  const scores = matches.some(({advisory}) => advisory?.cvss) ? await scoresOf(scratch, args) : undefined
  return matches.flatMap(({advisory, package: {name, version}, versions, affected}) => {
    if (!advisory) return []
    const fixes = versions?.patched.flatMap((range) => /(?:^|>=|[~^])\s*(\d[\w.+-]*)/.exec(range)?.[1] ?? []) ?? []
    return {
      rule: advisory.id,
      kind: 'dependency',
      severity: advisory.informational ? 'low' : severityOfScore(scores?.get(advisory.id)),
      ...titleFrom(advisory.title),
      package: {name, version, fixedIn: lowestAbove(version, fixes)},
      affects: {functions: Object.keys(affected?.functions ?? {})},
      ...(advisory.aliases.length > 0 && {aliases: advisory.aliases}),
    }
  })
}

/** Making a lock file would mean running Cargo on the project. */
function unlocked(manifests: readonly string[], lockFiles: readonly string[]): Skipped[] {
  const lockedFolders = lockFiles.map((path) => path.slice(0, -'Cargo.lock'.length))
  return manifests
    .filter((path) => !lockedFolders.some((folder) => path.startsWith(folder)))
    .map((path) => ({path, reason: 'no Cargo.lock among the scanned files'}))
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const named = (name: string): string[] => scratch.request.files.filter((path) => posix.basename(path) === name)
  const lockFiles = named('Cargo.lock')
  const database = advisoryDatabase(scratch.context)
  if (lockFiles.length > 0 && !existsSync(join(database, 'crates'))) throw noDatabase(database)

  scratch.write('.cargo/audit.toml', SETTINGS)
  const matches: Match[] = []
  const failed: Skipped[] = []
  for (const [copy, path] of await scratch.copyNumbered(lockFiles)) {
    const found = await audit(scratch, copy, database)
    if (found) matches.push(...found.map((finding) => ({...finding, path})))
    else failed.push({path, reason: 'does not parse as a lock file'})
  }
  return {findings: await describeMatches(matches, scratch), failed, skipped: unlocked(named('Cargo.toml'), lockFiles)}
}

const scanner: Scanner = {
  ...scannerFor({
    program: 'cargo-audit',
    install: '`cargo install --locked cargo-audit`',
    kinds: ['dependency'],
    analyze,
  }),
  offersFixes: true,
}

export default scanner
