import {closeSync, createReadStream, statSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, hasCode, type Listing, type RunContext, type ScanRequest, type Skipped} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {temporaryFolder, writeAll} from '../storage/confined-folder.ts'
import {formatBytes, MB} from '../text/sizes.ts'
import {readEach} from '../workspace/read-ahead.ts'
import type {OpenSource} from './excerpts.ts'
import {type JobOptions, type ScanJob, startJobs} from './jobs.ts'
import {uncoveredLanguages} from './languages.ts'
import {byText} from './order.ts'
import {flowNotes, relatedToNamed} from './related.ts'
import {prepareTriage, type TriageOptions} from './triage.ts'
import {type FileChoice, listWorkspace, type ScanListing} from './workspace-files.ts'

export interface ScanOptions
  extends JobOptions, TriageOptions, Pick<ScanRequest, 'related' | 'changedLines' | 'wantsFixes'> {
  /** Shows progress. The scan returns once this has. */
  readonly watch?: (jobs: readonly ScanJob[]) => Promise<void>
}

/** Each row once, though several scanners may skip a file for one reason. */
export function distinctRows(rows: readonly Skipped[]): Skipped[] {
  const distinct = new Map(rows.map((row) => [JSON.stringify([row.path, row.reason]), row]))
  return [...distinct.values()].sort((a, b) => byText(a.path, b.path))
}

export function withNotes(result: ScanResult, added: readonly string[] = []): ScanResult {
  const notes = [...new Set([...added, ...(result.notes ?? [])])]
  return notes.length > 0 ? {...result, notes} : result
}

export function totalSize(root: string, files: readonly string[]): number {
  return files.reduce((total, path) => total + (statSync(join(root, path), {throwIfNoEntry: false})?.size ?? 0), 0)
}

/** A finding stands even if its file has gone since, or only its scanner could read it. */
async function* chunksOf(file: string, signal: AbortSignal): AsyncIterable<Uint8Array> {
  try {
    yield* createReadStream(file, {signal})
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EACCES')) throw error
  }
}

/** Scans files under any folder. The baseline and Gitleaks' files are always the workspace's. */
export async function scanFolder(
  context: RunContext,
  root: string,
  {files, skipped, problem}: ScanListing,
  options: ScanOptions = {},
): Promise<ScanResult> {
  const triage = await prepareTriage(options, context)
  const {related, changedLines, wantsFixes} = options
  const jobs = startJobs(
    {root, files, ...(related && {related}), ...(changedLines && {changedLines}), ...(wantsFixes && {wantsFixes})},
    options,
    context,
    triage.hasGitleaksRules,
  )
  const pending = jobs.map((job) => job.outcome)
  // After Ctrl+C too, each scanner gets its moment to clean up.
  await Promise.all([Promise.allSettled(pending), options.watch?.(jobs)])
  const settled = await Promise.all(pending)
  const outcomes = settled.filter((outcome) => outcome !== undefined)
  if (outcomes.length === 0) {
    throw new CliError('usage', `No scanner that looks for ${options.only ?? 'any'} findings runs by default.`, [
      'Name one with --with, such as osv-scanner or trivy for dependencies.',
    ])
  }
  const reports = outcomes.map(({report}) => report)
  const reported = reports.flatMap(({findings}) => findings).filter(({kind}) => kind === (options.only ?? kind))
  const scanners = outcomes.map(({status}) => status)
  scanners.push(...triage.failures)
  if (problem) scanners.push({id: 'git', status: 'failed', reason: problem})
  const elsewhere = new Set(related?.files)
  const open: OpenSource = (finding, path = finding.path) =>
    chunksOf(join(related && elsewhere.has(path) ? related.root : root, path), context.signal)
  return {
    ...(await triage(reported, open)),
    scanners,
    skipped: distinctRows([...skipped, ...reports.flatMap((report) => [...report.skipped, ...report.failed])]),
    stats: {
      files: files.length,
      bytes: reports.find(({bytes}) => bytes !== undefined)?.bytes ?? totalSize(root, files),
    },
    complete: scanners.every(({status}) => status === 'ran') && !skipped.some(({reason}) => reason === 'unreadable'),
    ...uncoveredLanguages(files, scanners),
  }
}

const MAX_REMOTE_FILE_BYTES = 16 * MB

/** Scanners run on this machine, so they get a copy of the files. */
async function scanRemote(context: RunContext, listing: Listing, options: ScanOptions): Promise<ScanResult> {
  const missed: Listing['skipped'] = []
  async function* contents(): AsyncGenerator<[string, Uint8Array]> {
    for await (const [path, bytes] of readEach(context.workspace, listing.files, MAX_REMOTE_FILE_BYTES + 1)) {
      if (bytes && bytes.length <= MAX_REMOTE_FILE_BYTES) yield [path, bytes]
      else missed.push({path, reason: bytes ? `larger than ${formatBytes(MAX_REMOTE_FILE_BYTES)}` : 'unreadable'})
    }
  }
  const result = await scanContents(context, contents(), options)
  const isWhole = missed.length === 0 && !listing.skipped.some(({reason}) => reason === 'unreadable')
  return {
    ...result,
    skipped: distinctRows([...listing.skipped, ...missed, ...result.skipped]),
    complete: result.complete && isWhole,
  }
}

export interface WorkspaceScanOptions extends ScanOptions, FileChoice {
  /** Whether a path is in this job's shard. Data is still followed through the others. */
  readonly includes?: (path: string) => boolean
}

export async function scanWorkspace(context: RunContext, options: WorkspaceScanOptions = {}): Promise<ScanResult> {
  const {root, remote} = context.workspace
  const {includes = () => true} = options
  const named = await listWorkspace(context, options)
  const unnamed = await relatedToNamed(named.files, options, context)
  const listing = {
    ...named,
    files: named.files.filter(includes),
    skipped: named.skipped.filter(({path}) => includes(path)),
  }
  const others = [...named.files.filter((path) => !includes(path)), ...(unnamed ?? [])]
  const result = remote
    ? await scanRemote(context, listing, options)
    : await scanFolder(context, root, listing, {
        ...options,
        related: others.length > 0 ? {root, files: others} : undefined,
      })
  return unnamed ? result : withNotes(result, flowNotes(listing.files, result.scanners).notes)
}

/** A file's whole content, or its chunks. */
export type Content = string | Uint8Array | AsyncIterable<Uint8Array>

type Contents = Iterable<readonly [string, Content]> | AsyncIterable<readonly [string, Content]>

/** Lends `use` a folder that only we can read, with each content at its path. */
export async function withPrivateCopy<Result>(
  contents: Contents,
  use: (root: string, files: string[]) => Promise<Result>,
): Promise<Result> {
  const folder = temporaryFolder('scan')
  try {
    const files: string[] = []
    for await (const [path, content] of contents) {
      const file = join(folder.root, path)
      if (typeof content === 'string' || content instanceof Uint8Array) folder.write(file, content, 'wx')
      else await writeStream(folder.open(file, 'wx'), content)
      files.push(path)
    }
    return await use(folder.root, files)
  } finally {
    folder.removeFolder()
  }
}

async function writeStream(descriptor: number, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  try {
    for await (const piece of pieces) writeAll(descriptor, piece)
  } finally {
    closeSync(descriptor)
  }
}

/** Scans contents that are not in the working tree as if they lay at their paths. */
export function scanContents(context: RunContext, contents: Contents, options: ScanOptions = {}): Promise<ScanResult> {
  return withPrivateCopy(contents, (root, files) => scanFolder(context, root, {files, skipped: []}, options))
}
