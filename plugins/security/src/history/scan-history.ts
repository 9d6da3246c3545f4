import type {Skipped} from '@terminal221b/contracts'
import type {GitContext} from '@terminal221b/kit/git'
import {findingOf} from '../secrets/content-scan.ts'
import {scanBlobs, type ScannedBlob} from './blobs.ts'
import {forEachChange} from './changes.ts'
import {type Range, rangeOf} from './range.ts'
import {firstSightings, type HistoryFinding} from './sightings.ts'

export interface HistoryRequest {
  /** Only what HEAD has and this commit lacks. Without it, every branch and tag. */
  readonly since?: string
  /** Relative to the workspace. They need not exist any more. */
  readonly paths?: readonly string[]
  /** Asks for `blobs`, which otherwise stays empty. */
  readonly listsBlobs?: boolean
  readonly signal: AbortSignal
  readonly progress: (blobsDone: number) => void
}

export interface HistoryReport {
  readonly findings: HistoryFinding[]
  readonly skipped: Skipped[]
  readonly failed: Skipped[]
  readonly range: Range
  readonly blobs: ReadonlyMap<string, ScannedBlob>
  readonly stats: {readonly files: number; readonly bytes: number}
}

const SHALLOW: Skipped = {
  path: '.git',
  reason: 'shallow clone: older commits are missing (git fetch --unshallow gets them)',
}

async function attribute(
  leaky: ReadonlyMap<string, ScannedBlob>,
  range: Range,
  context: GitContext,
  signal: AbortSignal,
): Promise<HistoryFinding[]> {
  const findings: HistoryFinding[] = []
  const unseen = firstSightings()
  const unplaced = new Set(leaky.values())
  const report = (blob: ScannedBlob, path: string, place: {commit?: string}): void => {
    for (const secret of unseen(path, blob.secrets, ({value}) => value)) {
      const finding = findingOf(secret, path)
      if (finding) findings.push({...finding, ...place, blob: blob.id, value: secret.value})
    }
  }
  await forEachChange(range, context, signal, ({commit, path, blob: id}) => {
    const blob = leaky.get(id)
    if (!blob) return
    unplaced.delete(blob)
    report(blob, path, {commit})
  })
  for (const blob of unplaced) report(blob, blob.path, {})
  return findings
}

/** Throws if git fails at any point, so that a history which was not read is never called clean. */
export async function scanHistory(request: HistoryRequest, context: GitContext): Promise<HistoryReport> {
  const {since, paths = [], listsBlobs, signal, progress} = request
  const range = await rangeOf(since, paths, context)
  const leaky = new Map<string, ScannedBlob>()
  const blobs = new Map<string, ScannedBlob>()
  const binaries = new Set<string>()
  const stats = {files: 0, bytes: 0}
  await scanBlobs(range, context, signal, (blob) => {
    if (blob.binary) binaries.add(blob.path)
    if (blob.secrets.length > 0) leaky.set(blob.id, blob)
    if (listsBlobs) blobs.set(blob.id, blob)
    stats.bytes += blob.size
    progress(++stats.files)
  })
  return {
    findings: leaky.size > 0 ? await attribute(leaky, range, context, signal) : [],
    skipped: [...binaries].sort().map((path) => ({path, reason: 'binary'})),
    failed: range.cutShort ? [SHALLOW] : [],
    range,
    blobs,
    stats,
  }
}
