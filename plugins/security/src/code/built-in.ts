import {hash} from 'node:crypto'
import {statSync} from 'node:fs'
import {join} from 'node:path'
import type {ByteEdit, RunContext, ScanReport, ScanRequest} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {byPlace, inTestPath, isTestPath} from '@terminal221b/kit/findings'
import {decodeText} from '@terminal221b/kit/text'
import {withFixes} from '../fixes/offer.ts'
import {Project} from '../fixes/project.ts'
import {customModels} from '../flow/models/custom.ts'
import {followData} from '../flow/project/follow.ts'
import {isFollowed} from '../flow/project/sources.ts'
import type {Candidate} from '../flow/report/candidates.ts'
import {PatternRunner} from './pattern-runner.ts'
import {Lines} from './findings.ts'
import type {FileType} from './languages.ts'
import type {Match} from './rule.ts'
import {CODE_RULES} from './rules/index.ts'
import {WEAKNESSES} from './rules/weaknesses.ts'
import {MAX_SOURCE_BYTES, scanSourceFiles, typeOf} from './source-files.ts'

/** A test turns certificate checks off to reach its own self-signed server, so a fix would only break it. */
function asPlaced({finding, edit: own, ...rest}: Candidate): Candidate {
  const edit = finding.cwe === WEAKNESSES.tls.cwe && isTestPath(finding.path) ? undefined : own
  const severity = inTestPath(finding.severity, finding.path)
  return {...rest, edit, finding: {...finding, severity, fixable: edit !== undefined}}
}

/** Any new build has another, so no result outlives the code that found it. */
function buildVersion({productVersion}: RunContext): string {
  const {size, mtimeMs} = statSync(import.meta.filename)
  return `${productVersion} ${import.meta.filename} ${size} ${mtimeMs}`
}

export async function scanCode(request: ScanRequest, context?: RunContext): Promise<ScanReport> {
  const {files} = request
  const runner = new PatternRunner(CODE_RULES)
  const matched: Candidate[] = []
  const found = (finding: Candidate['finding'], {edit}: Match): void => void matched.push({finding, edit})
  const [flow, local] = await Promise.all([
    followData(request, {
      custom: context ? await customModels(context, CODE_RULES) : [],
      version: context ? buildVersion(context) : '',
      cacheFolder:
        context && join(context.directories.cache, 'flow', hash('sha256', context.workspace.root).slice(0, 16)),
    }),
    scanSourceFiles({...request, progress: () => undefined}, ({type}) =>
      type && runner.reads(type)
        ? [{maxBytes: MAX_SOURCE_BYTES, rules: 'code rules', matches: (text) => runner.matches(text, type), found}]
        : [],
    ),
  ])
  const places = new Map(files.map((path, index) => [path, index]))
  const isAsked = ({path}: {path: string}): boolean => places.has(path)
  const candidates = [...flow.candidates.filter(({finding}) => isAsked(finding)), ...matched].map(asPlaced)
  const findings = await withFixes(candidates, request, Project.of(request))
  return {
    findings: findings.sort((a, b) => (places.get(a.path) ?? 0) - (places.get(b.path) ?? 0) || byPlace(a, b)),
    skipped: [...flow.skipped, ...(local.skipped ?? [])].filter(isAsked),
    failed: [
      ...flow.failed,
      ...(local.failed ?? []).filter(({path}) => !flow.failed.some((row) => row.path === path)),
    ].filter(isAsked),
  }
}

/** What the rules find in a text by itself, with the edits of their fixes. */
export async function candidatesIn(
  path: string,
  type: FileType,
  text: string,
  rules = CODE_RULES,
): Promise<Candidate[]> {
  const lines = new Lines(text)
  const local = (await new PatternRunner(rules).matches(text, type)).map((match) => ({
    finding: lines.findingOf(match, path),
    edit: match.edit,
  }))
  const [{analyseText}, {MODELS}] = await Promise.all([
    import('../flow/project/analyse.ts'),
    import('../flow/models/index.ts'),
  ])
  const followed = isFollowed(type) ? await analyseText(path, type, text, {models: MODELS, rules}) : []
  return [...followed, ...local].sort((a, b) => byPlace(a.finding, b.finding))
}

/** Knows only the one file, so it has no edits for a finding whose data starts in another, or whose code has moved. */
export async function fixCode({rule, path, line, column}: Finding, source: Uint8Array): Promise<ByteEdit[]> {
  const type = typeOf(path, () => source)
  if (!type || source.length > MAX_SOURCE_BYTES) return []
  const rules = CODE_RULES.filter(({id}) => id === rule)
  const found = await candidatesIn(path, type, decodeText(source), rules)
  const [{fix} = {}] = await withFixes(
    found.filter(({finding}) => finding.line === line && finding.column === column),
    {signal: new AbortController().signal, wantsFixes: true},
    new Project([path], [], () => source),
  )
  return fix && 'files' in fix ? fix.files.flatMap(({edits}) => edits) : []
}
