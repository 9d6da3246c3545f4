import {setImmediate} from 'node:timers/promises'
import {counted, oneLine, type RunContext, styled} from '@terminal221b/contracts'
import type {Finding, TraceStep} from '@terminal221b/contracts/records/finding'
import {byPlace, createFingerprinter, groupBy, readExcerpts} from '@terminal221b/kit/findings'
import {MAX_JSON_BYTES, parseJson, readJsonFile} from '@terminal221b/kit/json'
import {listWorkspace} from '@terminal221b/kit/scanning'
import {decodeText, isBinary, MB} from '@terminal221b/kit/text'
import {readEach} from '@terminal221b/kit/workspace'
import {type ExternalFinding, SARIF_SCANNER} from '../duplicates.ts'
import {ReportedLines} from './lines.ts'
import {ReportPaths} from './paths.ts'
import {readSarif, type SarifLocation, type SarifResult, type SarifRun} from './read.ts'
import {titleOf} from './title.ts'

const MAX_FILE_BYTES = 16 * MB
const MAX_RULE_LENGTH = 200
const MAX_TRACE_STEPS = 40
const RESULTS_BETWEEN_PAUSES = 200

const LEFT_OUT = {
  suppressed: 'suppressed in the report',
  nowhere: 'with no place in a file',
  outside: 'not in a file that the workspace scans',
  stale: 'about code that has changed since',
} as const

export interface Report {
  readonly name: string
  readonly runs: readonly SarifRun[]
}

/** `-` is stdin. */
export async function readReport(file: string, {terminal}: RunContext): Promise<Report> {
  if (file !== '-') return {name: file, runs: readSarif(readJsonFile(file), file)}
  const name = 'Standard input'
  return {name, runs: readSarif(parseJson(await terminal.readStdin({maxBytes: MAX_JSON_BYTES}), name), name)}
}

/** One run, and the files that it is about as they are now. */
interface RunScope {
  readonly tool: string
  readonly paths: ReportPaths
  readonly texts: ReadonlyMap<string, ReportedLines>
  readonly redact: (text: string) => string
}

/** The tool's notes on the steps are left out, since they are pieces of the source. */
function traceOf(
  flow: readonly SarifLocation[],
  own: {path: string; shift: number},
  {paths, texts}: RunScope,
): TraceStep[] {
  const steps = flow.flatMap((location) => {
    const path = paths.pathOf(location)
    if (path === undefined || location.line === undefined) return []
    const line = texts
      .get(path)
      ?.find({...location, line: Math.max(1, location.line + (path === own.path ? own.shift : 0))})
    return line === undefined ? [] : {path, line}
  })
  return steps.filter(({path, line}, at) => path !== steps[at - 1]?.path || line !== steps[at - 1]?.line)
}

function foreignOf(result: SarifResult, setting: RunScope): ExternalFinding | keyof typeof LEFT_OUT {
  const {location, id, kind, severity, cwes} = result
  if (result.isSuppressed) return 'suppressed'
  if (!location) return 'nowhere'
  const path = setting.paths.pathOf(location)
  const text = setting.texts.get(path ?? '')
  if (path === undefined || !text) return 'outside'
  const line = text.find(location)
  if (line === undefined) return 'stale'

  const shift = line - (location.line ?? line)
  const endLine = Math.min(text.lines.length, Math.max(line, (location.endLine ?? 0) + shift))
  const {column, endColumn = 0} = location
  const hasSpan = column !== undefined && endColumn > (endLine > line ? 0 : column)
  const flows = result.flows.map((flow) => traceOf(flow, {path, shift}, setting))
  const [steps] = flows.filter((flow) => flow.length > 1)
  const finding: Finding = {
    rule: oneLine(setting.redact(id).slice(0, MAX_RULE_LENGTH)).toWellFormed(),
    kind,
    severity,
    path,
    message: titleOf(result, text.lines[line - 1] ?? '', setting.redact),
    ...(cwes[0] && {cwe: cwes[0]}),
    ...(location.line !== undefined && {line, endLine, ...(hasSpan && {column, endColumn})}),
    ...(steps && {trace: steps.toSpliced(MAX_TRACE_STEPS / 2, Math.max(0, steps.length - MAX_TRACE_STEPS))}),
    fingerprint: '',
    scanner: SARIF_SCANNER,
    fixable: false,
  }
  return {finding, tool: setting.tool, cwes, steps: flows.flatMap((flow) => flow.slice(1))}
}

async function foreignIn(
  {name, runs}: Report,
  files: ReadonlySet<string>,
  texts: Map<string, ReportedLines>,
  context: RunContext,
): Promise<ExternalFinding[]> {
  const {workspace, terminal, outbound, signal} = context
  const redacted = new Map<string, string>()
  const redact = (text: string): string =>
    redacted.get(text) ?? redacted.set(text, outbound.redact(text).text).get(text) ?? ''
  const found: ExternalFinding[] = []
  const leftOut: {why: keyof typeof LEFT_OUT; location?: SarifLocation}[] = []
  for (const {tool, results, hasFailed} of runs) {
    if (hasFailed) terminal.warn(`${name} says that its run of ${tool} failed, so results may be missing.`)
    const locations = results.flatMap(({location}) => location ?? [])
    const paths = new ReportPaths(locations, files, workspace.remote?.folder ?? workspace.root)
    if (paths.rebase) {
      const [from, to] = [paths.rebase.from, paths.rebase.to].map((folder) => oneLine(redact(folder)) || './')
      terminal.note(styled('dim', `Taking ${from} in ${name} for the workspace's ${to}\n`))
    }
    const named = new Set(
      [...locations, ...results.flatMap(({flows}) => flows.flat())].flatMap((location) => paths.pathOf(location) ?? []),
    )
    const unread = [...named].filter((path) => !texts.has(path))
    for await (const [path, bytes] of readEach(workspace, unread, MAX_FILE_BYTES)) {
      if (bytes && !isBinary(bytes)) texts.set(path, new ReportedLines(decodeText(bytes)))
    }
    for (const [index, result] of results.entries()) {
      if (index % RESULTS_BETWEEN_PAUSES === 0) await setImmediate(undefined, {signal})
      const foreign = foreignOf(result, {tool, paths, texts, redact})
      if (typeof foreign === 'string') leftOut.push({why: foreign, location: result.location})
      else found.push(foreign)
    }
  }
  for (const [why, all] of groupBy(leftOut, (each) => each.why)) {
    const {uris, line} = all[0]?.location ?? {}
    const place = uris && oneLine(redact(uris[1]).slice(0, MAX_RULE_LENGTH)) + (line ? `:${line}` : '')
    const example = place ? ` (${all.length > 1 ? 'such as ' : ''}${place})` : ''
    terminal.warn(`${name}: left out ${counted(all.length, 'result')} ${LEFT_OUT[why]}${example}.`)
  }
  return found
}

/** The reports' results as findings in the files as they are now, each once. Says which were left out, and why. */
export async function reportedFindings(reports: readonly Report[], context: RunContext): Promise<ExternalFinding[]> {
  const files = new Set((await listWorkspace(context, {})).files)
  const texts = new Map<string, ReportedLines>()
  const distinct = new Map<string, ExternalFinding>()
  for (const report of reports) {
    for (const foreign of await foreignIn(report, files, texts, context)) {
      const {rule, path, line, column} = foreign.finding
      const key = JSON.stringify([rule, path, line, column])
      if (!distinct.has(key)) distinct.set(key, foreign)
    }
  }
  const findings = Array.from(distinct.values(), ({finding}) => finding).sort(byPlace)
  for (const [path, own] of groupBy(findings, (finding) => finding.path)) {
    const fingerprintOf = createFingerprinter()
    const excerpts = await readExcerpts(own, () => [Buffer.from(texts.get(path)?.lines.join('\n') ?? '')])
    for (const [finding, excerpt] of excerpts) finding.fingerprint = fingerprintOf(finding, excerpt)
  }
  return [...distinct.values()]
}
