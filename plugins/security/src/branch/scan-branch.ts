import type {RunContext, ScanRequest} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScannerStatus, ScanResult} from '@terminal221b/contracts/records/scan-result'
import {byPlace, type Excerpt} from '@terminal221b/kit/findings'
import {
  distinctRows,
  listWorkspace,
  looksAtCode,
  scanFolder,
  type ScanOptions,
  totalSize,
  uncoveredLanguages,
} from '@terminal221b/kit/scanning'
import {type ReadBlob, withBlobs} from '../scan/blob-reader.ts'
import {scanCommits} from '../scan/history.ts'
import type {Selection} from '../scan/selection.ts'
import {type Changes, changesSince} from './changes.ts'
import {counterpartsOf, type Excerpts, substanceOf, worsening} from './counterparts.ts'
import {mergeBaseWith} from './merge-base.ts'
import {scanBase} from './scan-base.ts'

export interface BranchRequest extends Selection {
  readonly ref: string
  readonly gitignore?: boolean
  /** Is told which lines the branch changed, before any finding is observed. */
  readonly observeChanges?: (changedLines: ScanRequest['changedLines']) => void
}

/** A scan with the source around each of its findings, hidden ones included. */
interface Side {
  readonly result?: ScanResult
  readonly excerpts: Excerpts
}

const NOT_SCANNED: Side = {excerpts: new Map()}

async function sideOf(
  options: ScanOptions,
  scan: (options: ScanOptions) => Promise<ScanResult>,
): Promise<Required<Side>> {
  const excerpts = new Map<Finding, Excerpt>()
  const result = await scan({
    ...options,
    observe(seen) {
      excerpts.set(seen.finding, seen.excerpt)
      return options.observe?.(seen)
    },
  })
  return {result, excerpts}
}

function changedLinesOf({changed}: Changes): ScanRequest['changedLines'] {
  return Object.fromEntries(
    Array.from(changed, ([path, {hunks}]) => [
      path,
      hunks.map(({after}) => after).filter(([first, last]) => first <= last),
    ]),
  )
}

/** A scanner that failed on any side leaves the comparison in doubt. */
function worstStatuses(head: ScanResult, others: Readonly<Record<string, ScanResult | undefined>>): ScannerStatus[] {
  const troubles = Object.entries(others).flatMap(([where, result]) =>
    (result?.scanners ?? [])
      .filter(({status}) => status !== 'ran')
      .map((scanner) => ({...scanner, reason: `${where}: ${scanner.reason}`})),
  )
  return head.scanners.map((own) => (own.status === 'ran' && troubles.find(({id}) => id === own.id)) || own)
}

/** Secrets that a commit of the branch has, and neither end of it. Whoever fetches the branch gets them all the same. */
function passingSecrets(commits: Side, ends: readonly Side[], isTouched: (path: string) => boolean): Finding[] {
  const known = new Set(
    ends.flatMap(({excerpts}) =>
      [...excerpts].filter(([{path}]) => isTouched(path)).map((seen) => substanceOf(...seen)),
    ),
  )
  return [...commits.excerpts].filter((seen) => !known.has(substanceOf(...seen))).map(([finding]) => finding)
}

async function compare(
  {paths, includes, gitignore, observeChanges}: BranchRequest,
  {tip, base}: {tip: string; base: string},
  read: ReadBlob,
  options: ScanOptions,
  context: RunContext,
): Promise<ScanResult> {
  const {root} = context.workspace
  const whole = await listWorkspace(context, {gitignore})
  const named = paths.length > 0 ? await listWorkspace(context, {paths, gitignore}) : whole
  const all = [...new Set([...whole.files, ...named.files])].sort()
  const changes = await changesSince(base, all, read, context)
  const changedLines = changedLinesOf(changes)
  observeChanges?.(changedLines)
  const commits =
    (options.only ?? 'secret') === 'secret'
      ? await sideOf(options, (own) => scanCommits(context, {paths, includes: () => true, since: tip}, own))
      : NOT_SCANNED

  // Every shard reads all the changed files, since a finding may have moved from one to another.
  const inCommits = new Set(Array.from(commits.excerpts.keys(), ({path}) => path))
  const isUnchanged = (path: string): boolean => !changes.changed.has(path)
  const selected = new Set(
    named.files.filter((path) => includes(path) && (options.only !== 'secret' || !isUnchanged(path))),
  )
  const isScanned = (path: string): boolean => selected.has(path) || inCommits.has(path) || !isUnchanged(path)
  const files = all.filter(isScanned)
  const related = looksAtCode(options) ? all.filter((path) => !isScanned(path)) : []
  const head = await sideOf({...options, related: {root, files: related}, changedLines}, (own) =>
    scanFolder(context, root, {...named, files, skipped: named.skipped.filter(({path}) => includes(path))}, own),
  )

  // A secret in an unchanged file is old. Any other finding may have been brought about from elsewhere.
  const needsProject = [...head.excerpts.keys()].some(({kind}) => kind !== 'secret')
  const unchanged = needsProject ? {files: files.filter(isUnchanged), related} : {files: [], related: []}
  const before =
    head.excerpts.size + commits.excerpts.size > 0
      ? await sideOf({...options, observe: undefined}, (own) => scanBase({changes, unchanged, read}, own, context))
      : NOT_SCANNED

  const counterparts = counterpartsOf(head.excerpts, before.excerpts, changes)
  const isAtBase = new Set(
    [...changes.deleted, ...[...changes.changed.values()].map(({before}) => before)].map((file) => file?.path),
  )
  const isTouched = (path: string): boolean => !isUnchanged(path) || inCommits.has(path) || isAtBase.has(path)
  const added = new Set(passingSecrets(commits, [head, before], isTouched).filter(({path}) => includes(path)))
  let olderFindings = 0
  for (const finding of [...head.excerpts.keys()].filter(({path}) => selected.has(path))) {
    const then = counterparts.get(finding)
    const reopened = then && worsening(finding, then, changes)
    if (reopened) finding.reopened = reopened
    const isOlder = then ? !reopened : finding.kind === 'secret' && isUnchanged(finding.path)
    if (isOlder) olderFindings++
    else added.add(finding)
  }

  const results = [head.result, commits.result ?? []].flat()
  const scanners = worstStatuses(head.result, {
    'At the merge base': before.result,
    "In the branch's commits": commits.result,
  })
  return {
    findings: results.flatMap(({findings}) => findings.filter((finding) => added.has(finding))).sort(byPlace),
    suppressed: results.flatMap(({suppressed}) => suppressed.filter(({finding}) => added.has(finding))),
    scanners,
    skipped: distinctRows(head.result.skipped.filter(({path}) => includes(path))),
    stats: {files: selected.size, bytes: totalSize(root, [...selected])},
    complete: head.result.complete && scanners.every(({status}) => status === 'ran'),
    ...uncoveredLanguages([...selected], scanners),
    ...(head.result.notes && {notes: head.result.notes}),
    branch: {base, changedFiles: changes.changed.size + changes.deleted.length, olderFindings},
  }
}

/** The findings that the working tree has and the merge base with `ref` does not, wherever they lie. */
export async function scanBranch(
  context: RunContext,
  request: BranchRequest,
  options: ScanOptions,
): Promise<ScanResult> {
  const ends = await mergeBaseWith(request.ref, context)
  return withBlobs(context, (read) => compare(request, ends, read, options, context))
}
