import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import type {ReportedFinding, ScanReport} from '@terminal221b/contracts'
import {findCompiler} from '@terminal221b/kit/analyzers'
import {scannerFor} from './analyzer.ts'
import {reportIn, severityNamed, titleFromName} from './reports.ts'
import {SLITHER_TITLES} from './slither-titles.ts'
import {SourceTree} from './solidity/sources.ts'
import {type SyntaxTrees, syntaxTrees} from './solidity/syntax-trees.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface Detection {
  readonly check: string
  readonly impact: string
  readonly elements: {type: string; source_mapping: {filename_short?: string; lines?: number[]}}[]
}

interface SlitherReport {
  readonly success: boolean
  readonly results: {detectors?: Detection[]}
}

/** Slither names no weakness itself. */
const CWE: Readonly<Record<string, string>> = {
  'arbitrary-send-erc20': 'CWE-862',
  'arbitrary-send-eth': 'CWE-862',
  'controlled-delegatecall': 'CWE-829',
  'delegatecall-loop': 'CWE-829',
  'divide-before-multiply': 'CWE-682',
  'encode-packed-collision': 'CWE-694',
  'reentrancy-benign': 'CWE-841',
  'reentrancy-eth': 'CWE-841',
  'reentrancy-events': 'CWE-841',
  'reentrancy-no-eth': 'CWE-841',
  rtlo: 'CWE-451',
  suicidal: 'CWE-284',
  'tx-origin': 'CWE-477',
  'unchecked-lowlevel': 'CWE-252',
  'unchecked-send': 'CWE-252',
  'unchecked-transfer': 'CWE-252',
  'uninitialized-local': 'CWE-457',
  'uninitialized-state': 'CWE-457',
  'uninitialized-storage': 'CWE-824',
  'unprotected-upgrade': 'CWE-284',
  'unused-return': 'CWE-252',
  'weak-prng': 'CWE-330',
}

const EXPORT = 'compiled_export.json'
const SOURCES = 'sources'
const FLAGS = [
  '--json=-',
  '--fail-none',
  '--show-ignored-findings',
  '--exclude-informational',
  '--exclude-optimization',
]

/** crytic-compile's export format. Given one, Slither looks for no build system and runs no compiler. */
function exported({version, trees}: SyntaxTrees, folder: string): object {
  const filenames = [...trees.keys()].map((path) => {
    const absolute = join(folder, SOURCES, path)
    return {absolute, relative: absolute, used: path, short: path}
  })
  const unit = {
    compiler: {compiler: 'solc', version, optimized: false},
    filenames,
    source_units: Object.fromEntries(Array.from(trees, ([path, ast]) => [path, {ast}])),
  }
  const solcPlatform = 1
  return {crytic_version: '0.0.2', type: solcPlatform, working_dir: folder, compilation_units: {unit}}
}

/** A detection lists a function and then its statements. The first statement is the place to look at. */
function findingOf({check, impact, elements}: Detection, requested: ReadonlyMap<string, unknown>): ReportedFinding[] {
  const inRequest = elements.filter(({source_mapping}) => requested.has(source_mapping.filename_short ?? ''))
  const {filename_short: path, lines: [line] = []} =
    (inRequest.find(({type}) => type === 'node') ?? inRequest[0])?.source_mapping ?? {}
  if (!path) return []
  const cwe = CWE[check]
  const message = SLITHER_TITLES[check] ?? titleFromName(check)
  return [
    {rule: check, kind: 'code', severity: severityNamed(impact), path, message, ...(line && {line}), ...(cwe && {cwe})},
  ]
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const {request, context} = scratch
  const copies = await scratch.copyNumbered(request.files.filter((path) => path.endsWith('.sol')))
  if (copies.size === 0) return {findings: []}
  const compiler = await findCompiler(context)

  const requested = new Map(
    Array.from(copies, ([copy, path]) => [path, readFileSync(join(scratch.folder, copy), 'utf8')]),
  )
  // A copy of staged files lacks what they import.
  const tree = new SourceTree([request.root, context.workspace.root], request.signal)
  await tree.add(requested)
  const compiled = await syntaxTrees(scratch, compiler, tree.sources)
  const failed = [...compiled.rejected].flatMap(([path, reason]) => (requested.has(path) ? [{path, reason}] : []))
  if (failed.length === requested.size) return {findings: [], failed}

  for (const [path, {text}] of tree.sources) scratch.write(`${SOURCES}/${path}`, text)
  scratch.write(EXPORT, JSON.stringify(exported(compiled, scratch.folder)))
  const result = await scratch.run([EXPORT, '--compile-force-framework=standard', ...FLAGS])
  const report = reportIn<SlitherReport>(result.stdout, 'success')
  if (!report?.success) return scratch.noReport(result)
  return {findings: (report.results.detectors ?? []).flatMap((detection) => findingOf(detection, requested)), failed}
}

export default scannerFor({program: 'slither', install: '`pipx install slither-analyzer`', kinds: ['code'], analyze})
