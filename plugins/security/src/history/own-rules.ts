import {CliError, type RunContext, type Skipped} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import {checkReport, wholeText} from '@terminal221b/kit/findings'
import {withPrivateCopy} from '@terminal221b/kit/scanning'
import {formatBytes} from '@terminal221b/kit/text'
import {Lines} from '../code/findings.ts'
import {MAX_SOURCE_BYTES, typeOf} from '../code/source-files.ts'
import {type ReadBlob, withBlobs} from '../scan/blob-reader.ts'
import {isInScope, MAX_SEARCHED_BYTES} from '../user-rules/limits.ts'
import type {FoundSecret, SecretRules} from '../user-rules/secret-rules.ts'
import {type Change, forEachChange} from './changes.ts'
import type {Range} from './range.ts'
import {firstSightings, type HistoryFinding} from './sightings.ts'

export interface OwnRulesRequest {
  readonly rules: SecretRules
  readonly range: Range
  /** The range's blobs. Git also lists deletions and submodules among a commit's changes. */
  readonly blobs: ReadonlyMap<string, {readonly size: number; readonly binary: boolean}>
  readonly signal: AbortSignal
}

/** So many versions of files are on disk at a time, for the rules that parse them. */
const VERSIONS_PER_BATCH = 2000
const BATCH_MS = 130_000

const textOf = async (read: ReadBlob, blob: string): Promise<string> => (await wholeText(read(blob), Infinity)) ?? ''

/** A syntax pattern runs in native code, and so in the process that a scan of files gives it. */
async function matchPatterns(
  versions: readonly Change[],
  {rules, signal}: OwnRulesRequest,
  read: ReadBlob,
  context: RunContext,
): Promise<[Change, FoundSecret][]> {
  const {scanInChild, within} = await import('@terminal221b/kit/scanning')
  const byCopy = new Map(versions.map((version, index) => [`${index}/${version.path}`, version]))
  const contents = Array.from(byCopy, ([copy, {blob}]) => [copy, read(blob)] as const)
  const {findings, problem} = await withPrivateCopy(contents, async (root, files) => {
    const answer = await within(BATCH_MS, signal, (own) =>
      scanInChild('custom', {root, files, signal: own, progress: () => undefined}, () => true, context),
    )
    return checkReport(answer?.report, {id: 'custom', canFix: false}, {root, files})
  })
  if (problem) throw new CliError('plugin_broken', problem)
  const found: [Change, FoundSecret][] = []
  for (const finding of findings.filter(({rule}) => rules.patterns.some(({id}) => id === rule))) {
    const version = byCopy.get(finding.path) as Change
    const text = await textOf(read, version.blob)
    const {start, end} = new Lines(text).spanOf(finding)
    found.push([version, {finding: {...finding, path: version.path}, value: structuredClone(text.slice(start, end))}])
  }
  return found
}

function mayMatchPattern(patterns: readonly UserRule[], path: string, text: string): boolean {
  const file = {path, type: typeOf(path, () => Buffer.from(text.slice(0, 200)))}
  return patterns.some((rule) => isInScope(rule, file))
}

/** A rule may depend on a file's path, so contents are searched under each name that they have had. */
export async function scanWithOwnRules(
  request: OwnRulesRequest,
  context: RunContext,
): Promise<{findings: HistoryFinding[]; skipped: Skipped[]}> {
  const {rules, range, blobs, signal} = request
  const versions = new Map<string, Change>()
  await forEachChange(range, context, signal, (change) => {
    const key = `${change.blob}${change.path}`
    if (blobs.has(change.blob) && !versions.has(key)) versions.set(key, change)
  })

  const found = new Map<Change, FoundSecret[]>()
  const skipped: Skipped[] = []
  const toParse: Change[] = []
  const skip = (path: string, limit: number, which: string): void =>
    void skipped.push({path, reason: `over ${formatBytes(limit)}, too large for ${which}`})
  await withBlobs(context, async (read) => {
    for (const version of versions.values()) {
      signal.throwIfAborted()
      const {path, blob} = version
      const {size = 0, binary} = blobs.get(blob) ?? {}
      if (!binary && size > MAX_SEARCHED_BYTES) skip(path, MAX_SEARCHED_BYTES, 'your own rules')
      const text = binary || size > MAX_SEARCHED_BYTES ? '' : await textOf(read, blob)
      found.set(version, rules.scan(text, path))
      if (text === '' || !mayMatchPattern(rules.patterns, path, text)) continue
      if (size > MAX_SOURCE_BYTES) skip(path, MAX_SOURCE_BYTES, 'your own patterns')
      else toParse.push(version)
    }
    while (toParse.length > 0) {
      const matches = await matchPatterns(toParse.splice(0, VERSIONS_PER_BATCH), request, read, context)
      for (const [version, secret] of matches) found.get(version)?.push(secret)
    }
  })

  const unseen = firstSightings()
  const findings = [...found].flatMap(([{commit, path, blob}, secrets]) =>
    unseen(path, secrets, ({finding, value = ''}) => `${finding.rule}\0${value}`).map(({finding, value}) => ({
      ...finding,
      commit,
      blob,
      value: value && Buffer.from(value).toString('latin1'),
    })),
  )
  return {findings, skipped}
}
