import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {ProcessResult, ReportedFinding, Scanner, ScanReport, Skipped} from '@terminal221b/contracts'
import {trivyCache} from '@terminal221b/kit/analyzers'
import {lowestAbove} from '@terminal221b/kit/dependencies'
import {decodeText} from '@terminal221b/kit/text'
import {type Match, titleFrom} from '../dependencies/advisories.ts'
import {describeMatches} from '../dependencies/describe.ts'
import {scannerFor} from './analyzer.ts'
import {COPIES, type Copies} from './copies.ts'
import {HARD_CODED_CREDENTIALS, reportIn, severityNamed} from './reports.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface Vulnerability {
  readonly VulnerabilityID: string
  readonly VendorIDs?: string[]
  readonly PkgName: string
  readonly PkgIdentifier?: {UID?: string}
  readonly InstalledVersion: string
  /** One for each branch, with commas between. */
  readonly FixedVersion?: string
  readonly Title?: string
  readonly Severity: string
  readonly CweIDs?: string[]
}

interface Result {
  readonly Target: string
  readonly Class: string
  readonly Secrets?: {RuleID: string; Severity: string; StartLine: number}[]
  readonly Packages?: {Identifier?: {UID?: string}; Locations?: {StartLine?: number}[]}[]
  readonly Vulnerabilities?: Vulnerability[]
}

interface TrivyReport {
  readonly SchemaVersion: number
  readonly Results?: Result[]
}

const FLAGS = [
  '--format=json',
  '--offline-scan',
  '--skip-db-update',
  '--skip-java-db-update',
  '--skip-check-update',
  '--skip-version-check',
  '--disable-telemetry',
  '--cache-backend=memory',
  '--module-dir=modules',
  '--timeout=1h',
]

/** When one of these is broken, not even the log says so. */
const QUIETLY_PARSED = /\/((Gemfile|Pipfile|Podfile|uv|yarn)\.lock|Package\.resolved|pom\.xml)$/

async function findSecrets(scratch: ScratchFolder, copies: Copies): Promise<ReportedFinding[]> {
  const args = ['fs', '--scanners=secret', '--quiet', '--cache-dir=cache', ...FLAGS, COPIES]
  const {Results = []} = await scratch.report<TrivyReport>('SchemaVersion', args)
  return Results.flatMap(({Target, Secrets = []}) =>
    Secrets.flatMap(({RuleID, Severity, StartLine}) =>
      copies.about(`${COPIES}/${Target}`, {
        rule: RuleID,
        kind: 'secret',
        severity: severityNamed(Severity),
        cwe: HARD_CODED_CREDENTIALS,
        ...(StartLine > 0 && {line: StartLine}),
      }),
    ),
  )
}

function vulnerabilitiesIn({Target, Packages = [], Vulnerabilities = []}: Result, copies: Copies): Match[] {
  const lines = new Map(Packages.map(({Identifier, Locations}) => [Identifier?.UID, Locations?.[0]?.StartLine]))
  return Vulnerabilities.flatMap((found) => {
    const line = lines.get(found.PkgIdentifier?.UID)
    const cwe = found.CweIDs?.find((id) => /^CWE-\d+$/.test(id))
    const fixes = found.FixedVersion?.match(/\d[\w.+!-]*/g) ?? []
    const fixedIn = lowestAbove(found.InstalledVersion, fixes)?.replace(
      /^/,
      /^v?/.exec(found.InstalledVersion)?.[0] ?? '',
    )
    return copies.about(`${COPIES}/${Target}`, {
      rule: found.VulnerabilityID,
      kind: 'dependency',
      severity: severityNamed(found.Severity),
      package: {name: found.PkgName, version: found.InstalledVersion, fixedIn},
      ...titleFrom(found.Title),
      ...(found.VendorIDs && {aliases: found.VendorIDs}),
      ...(cwe && {cwe}),
      ...(line && {line}),
    })
  })
}

/** Only its debugging log tells that it could not parse a lock file. */
function unparsed(log: Uint8Array, copies: Copies): Skipped[] {
  const complaints = decodeText(log).matchAll(/\tWalk error\tfile_path="((?:[^"\\]|\\.)*)"/g)
  return [...complaints].flatMap(([, name = '']) =>
    copies.about(`${COPIES}/${name.replace(/\\(["\\])/g, '$1')}`, {reason: 'does not parse as a list of dependencies'}),
  )
}

function unread(results: readonly Result[], copies: Copies): Skipped[] {
  const read = new Set(results.map(({Target}) => `${COPIES}/${Target}`))
  return [...copies.keys()]
    .filter((name) => QUIETLY_PARSED.test(name) && !read.has(name))
    .flatMap((name) => copies.about(name, {reason: 'lists no dependencies or does not parse'}))
}

async function checkDependencies(scratch: ScratchFolder, copies: Copies): Promise<ScanReport> {
  const run = (...mode: string[]): Promise<ProcessResult> =>
    scratch.run(['fs', ...mode, '--list-all-pkgs', '--include-dev-deps', '--debug', ...FLAGS, COPIES])

  const cache = trivyCache(scratch.context)
  if (existsSync(join(cache, 'db/trivy.db'))) {
    const result = await run('--scanners=vuln', `--cache-dir=${cache}`)
    const report = reportIn<TrivyReport>(result.stdout, 'SchemaVersion')
    if (report) {
      const {Results = []} = report
      const findings = await describeMatches(
        Results.flatMap((each) => vulnerabilitiesIn(each, copies)),
        scratch,
      )
      return {findings, skipped: unread(Results, copies), failed: unparsed(result.stderr, copies)}
    }
    if (!/\tFATAL\t[^]*DB error/.test(decodeText(result.stderr))) scratch.noReport(result)
  }

  // The licence scanner needs no database, and shows which files one was needed for.
  const result = await run('--scanners=license', '--cache-dir=cache')
  const {Results = []} = reportIn<TrivyReport>(result.stdout, 'SchemaVersion') ?? scratch.noReport(result)
  const reason = `no usable vulnerability database is in ${cache}; get one with \`trivy fs --download-db-only\``
  const unchecked = Results.filter(({Class}) => Class === 'lang-pkgs').flatMap(({Target}) =>
    copies.about(`${COPIES}/${Target}`, {reason}),
  )
  return {findings: [], skipped: unread(Results, copies), failed: [...unchecked, ...unparsed(result.stderr, copies)]}
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const copies = await scratch.copyTree(scratch.request.files)
  if (copies.size === 0) return {findings: []}
  const secrets = await findSecrets(scratch, copies)
  const dependencies = await checkDependencies(scratch, copies)
  return {...dependencies, findings: [...secrets, ...dependencies.findings]}
}

const scanner: Scanner = {
  ...scannerFor({
    program: 'trivy',
    install: 'your package manager, or as https://trivy.dev describes',
    kinds: ['secret', 'dependency'],
    analyze,
  }),
  offersFixes: true,
}

export default scanner
