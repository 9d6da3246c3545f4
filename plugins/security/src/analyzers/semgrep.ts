import {createRequire} from 'node:module'
import {join} from 'node:path'
import {CliError, type ReportedFinding, type ScanReport, type Severity, type Skipped} from '@terminal221b/contracts'
import {atLeast, groupBy} from '@terminal221b/kit/findings'
import {scannerFor} from './analyzer.ts'
import {COPIES, type Copies} from './copies.ts'
import {HARD_CODED_CREDENTIALS, reportIn, severityNamed, titleFromName} from './reports.ts'
import {ownRuleFiles, readRuleFile, type RuleFile} from './semgrep-rules.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface SemgrepReport {
  readonly results: {
    check_id: string
    path: string
    start: {line: number}
    end: {line: number}
    extra: {severity: string; metadata?: {cwe?: unknown}}
  }[]
  readonly errors: {level: string; type: unknown; path?: string; rule_id?: string}[]
  readonly paths: {scanned: string[]}
}

/** Each file of rules in assets/semgrep, and the files it is for. */
const RULE_SETS: Readonly<Record<string, RegExp>> = {
  go: /\.go$/,
  java: /\.java$/,
  javascript: /\.([cm]?js|jsx|tsx?)$/,
  php: /\.php$/,
  python: /\.py$/,
  ruby: /\.rb$/,
}

/** Semgrep's older names, which most rules still use. */
const SEVERITIES: Readonly<Record<string, Severity>> = {WARNING: 'medium', INFO: 'low'}

const RULES = 'rules'
const TREE = `${COPIES}/files`
const FLAGS = [
  '--json',
  '--quiet',
  '--metrics=off',
  '--disable-version-check',
  '--oss-only',
  '--no-rewrite-rule-ids',
  '--disable-nosem',
  '--no-git-ignore',
  '--max-target-bytes=0',
  '--timeout=30',
]

const hasBundledRules = (path: string): boolean => Object.values(RULE_SETS).some((pattern) => pattern.test(path))

function unscanned({errors, paths}: SemgrepReport, copies: Copies): Skipped[] {
  const reasons = new Map([...copies.values()].filter(hasBundledRules).map((path) => [path, 'Semgrep passed over it']))
  for (const name of paths.scanned) reasons.delete(copies.pathOf(name) ?? '')
  for (const {path: name = '', type} of errors) {
    const path = copies.pathOf(name)
    const isSyntax = /pars|syntax|lexical/i.test(String(type))
    if (path) reasons.set(path, isSyntax ? 'all or part of it does not parse' : 'Semgrep gave up on it')
  }
  return Array.from(reasons, ([path, reason]) => ({path, reason}))
}

/** A rule that traces request data and one that only sees the call can both match. The graver one stands. */
function gravestOf(findings: readonly ReportedFinding[]): ReportedFinding[] {
  const byPlace = new Map<string, ReportedFinding>()
  for (const finding of findings) {
    const place = `${finding.cwe} ${finding.line} ${finding.path}`
    if (atLeast(finding.severity, byPlace.get(place)?.severity ?? 'low')) byPlace.set(place, finding)
  }
  return [...byPlace.values()]
}

/**
 * The user's rules may be for any language, and may choose files by their paths. So they get the whole tree, as a
 * project of its own, in which nothing is ignored.
 */
async function copyProject(scratch: ScratchFolder): Promise<Copies> {
  const copies = await scratch.copyTree(scratch.request.files.filter((path) => !/(?:^|\/)\.semgrepignore$/.test(path)))
  for (const name of ['.git/HEAD', '.semgrepignore']) scratch.write(`${TREE}/${name}`, '')
  return copies
}

/** Its messages are not passed on, since they quote the rule's text. */
function unloadable({errors}: SemgrepReport, own: readonly RuleFile[]): CliError {
  const id = errors.find(({rule_id}) => rule_id)?.rule_id ?? ''
  const file = own.length === 1 ? own[0] : own.find(({titles}) => titles.has(id))
  const path = file?.path ?? 'FILE'
  return new CliError(
    'invalid_input',
    `Semgrep cannot load ${id ? `the rule ${id}` : 'a rule'} in ${file ? path : 'security.semgrepRules'}.`,
    [`See why with: semgrep scan --metrics=off --config ${path}`],
  )
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const {files} = scratch.request
  const own = ownRuleFiles(scratch.context)
  const copies = await (own.length > 0 ? copyProject(scratch) : scratch.copyNumbered(files.filter(hasBundledRules)))
  if (copies.size === 0) return {findings: []}

  // It obeys every .semgrepignore up to the nearest repository root, and the temporary folder may be in a project.
  scratch.write('.git/HEAD', '')
  const {resolve} = createRequire(import.meta.url)
  const bundled = Object.entries(RULE_SETS)
    .filter(([, pattern]) => files.some((path) => pattern.test(path)))
    .flatMap(([language]) => readRuleFile(resolve(`#assets/semgrep/${language}.yaml`)) ?? [])
  const ruleFiles = [...bundled, ...own]
  for (const [index, {text}] of ruleFiles.entries()) scratch.write(`${RULES}/${index}.yaml`, text)
  const result = await scratch.run(
    ['scan', `--config=${join(scratch.folder, RULES)}`, ...FLAGS, own.length > 0 ? TREE : COPIES],
    {
      // Its settings hold the user's login, and its log would keep a record of the scan.
      env: {SEMGREP_SETTINGS_FILE: join(scratch.folder, 'settings.yml'), SEMGREP_LOG_FILE: join(scratch.folder, 'log')},
    },
  )
  const report = reportIn<SemgrepReport>(result.stdout, 'paths') ?? scratch.noReport(result)
  // When it cannot load a rule it still prints a report, with an error that is about no file.
  if (report.errors.some(({level, path}) => level === 'error' && !path)) {
    if (own.length > 0) throw unloadable(report, own)
    scratch.noReport(result)
  }

  const titles = new Map(ruleFiles.flatMap((file) => [...file.titles]))
  const findings = report.results.flatMap(({check_id, path, start, end, extra}) => {
    const number = /^(?:CWE-)?0*(\d+)/i.exec(String(extra.metadata?.cwe))?.[1]
    const cwe = number && `CWE-${number}`
    return copies.about(path, {
      rule: check_id,
      kind: cwe === HARD_CODED_CREDENTIALS ? 'secret' : 'code',
      severity: SEVERITIES[extra.severity] ?? severityNamed(extra.severity),
      message: scratch.context.outbound.redact(titles.get(check_id) || titleFromName(check_id)).text,
      ...(cwe && {cwe}),
      line: start.line,
      endLine: end.line,
    })
  })
  const ownIds = new Set(own.flatMap((file) => [...file.titles.keys()]))
  const byOwner = groupBy(findings, ({rule}) => ownIds.has(rule))
  return {
    findings: [...gravestOf(byOwner.get(false) ?? []), ...(byOwner.get(true) ?? [])],
    failed: unscanned(report, copies),
  }
}

export default scannerFor({program: 'semgrep', install: '`pipx install semgrep`', kinds: ['code'], analyze})
