// Once a command has changed a file, its old contents are gone. So before one runs, each file that counts is either
// known to be what a repository's index says, or copied. The copies are in memory only.
import {join} from 'node:path'
import type {FileContent} from '@terminal221b/contracts'
import type {GitContext} from '../git/invocation.ts'
import {namesOf, pathIn} from '../sandbox/survey.ts'
import {orUndefined} from '../storage/disk.ts'
import {formatBytes, MB} from '../text/sizes.ts'
import {type BlobTable, readBlobs, tableOf, unmodifiedFiles} from './blobs.ts'
import {type Bookmark, bookmarkOf, changedSince} from './bookmark.ts'
import type {SnapshotCache} from './cache.ts'
import {contentOf, modeOf, sizeOf, type Stamp, stampOf} from './stamps.ts'
import {differencesBetween, type Snapshot} from './tracker.ts'
import {UNWATCHED} from './watched-files.ts'

export const MAX_FILE_BYTES = 8 * MB
export const TOO_LARGE = `It is over ${formatBytes(MAX_FILE_BYTES)}, so no copy was kept.`
const MAX_COPIES = 10_000
const MAX_COPIED_BYTES = 64 * MB
/** A workspace within these is copied whole, and then needs nothing of git. */
const SMALL = {files: 1000, bytes: 8 * MB}
/** With more changes than this since git was asked, as after a checkout, it is asked again. */
const MAX_DRIFT = 500
const RULE_FILE = /(^|\/)\.gitignore$/
const GATHERED = 'blobs'
/** Git may drop an object that nothing has led to for two weeks. */
const TRUSTED_MS = 86_400_000

/** What asking git has shown, as it is kept for the next run. The table of blobs follows it in the same file. */
interface Gathered {
  readonly at: number
  readonly bookmark: Bookmark
  readonly toCopy: string[]
}

/** Where to find each file as it was at one snapshot. */
export interface EarlierContents {
  readonly snapshot: Snapshot
  readonly copies: ReadonlyMap<string, {readonly stamp: Stamp; readonly content: FileContent}>
  readonly blobs: BlobTable
  /** The files that have changed since git was asked. */
  readonly drifted: ReadonlySet<string>
}

interface Sources {
  readonly git: GitContext
  readonly cache: SnapshotCache
  readonly isPrivate: (path: string) => boolean
}

/** The shallowest first, up to one more than `limit`. */
function unignoredFiles({listings, ignored}: Snapshot, limit: number, skip: (path: string) => boolean): string[] {
  const paths = [...ignored.forced].filter((path) => !skip(path))
  for (const [folder, listing] of listings) {
    for (const name of ignored.hasFolder(folder) ? [] : namesOf(listing)) {
      if (paths.length > limit) return paths
      const path = pathIn(folder, name)
      if (!skip(path) && !ignored.forced.has(path) && !ignored.hasFile(path)) paths.push(path)
    }
  }
  return paths
}

const stampsOf = (paths: readonly string[], root: string): {path: string; stamp: Stamp}[] =>
  paths.flatMap((path) => {
    const stamp = stampOf(join(root, path))
    return stamp ? [{path, stamp}] : []
  })

/** The smallest first, so that one large file does not take the room of a thousand. */
function withCopiesOf(paths: readonly string[], kept: EarlierContents['copies'], root: string): typeof kept {
  const copies = new Map(kept)
  let room = [...kept.values()].reduce((left, {content}) => left - content.bytes.length, MAX_COPIED_BYTES)
  for (const {path, stamp} of stampsOf(paths, root).sort((a, b) => sizeOf(a.stamp) - sizeOf(b.stamp))) {
    const content = copies.size < MAX_COPIES && contentOf(join(root, path), stamp, Math.min(room, MAX_FILE_BYTES))
    if (!content) continue
    copies.set(path, {stamp, content})
    room -= content.bytes.length
  }
  return copies
}

async function gather(snapshot: Snapshot, {git, isPrivate, cache}: Sources): Promise<EarlierContents> {
  const {root} = git.workspace
  const all = unignoredFiles(snapshot, SMALL.files, isPrivate)
  const isSmall =
    all.length <= SMALL.files && stampsOf(all, root).reduce((sum, {stamp}) => sum + sizeOf(stamp), 0) <= SMALL.bytes
  if (isSmall)
    return {snapshot, blobs: tableOf(new Map()), copies: withCopiesOf(all, new Map(), root), drifted: new Set()}
  const tops = snapshot.repositories.map(({top}) => top).filter((top) => !snapshot.ignored.hasFolder(top))
  const unmodified = await unmodifiedFiles(tops, git)
  const toCopy = unignoredFiles(snapshot, MAX_COPIES, (path) => unmodified.has(path) || isPrivate(path))
  const blobs = tableOf(unmodified)
  const gathered: Gathered = {at: snapshot.at, bookmark: {...bookmarkOf(snapshot), unwatched: []}, toCopy}
  if (snapshot.index) cache.keep(GATHERED, Buffer.concat([Buffer.from(JSON.stringify(gathered)), blobs]))
  return {snapshot, blobs, copies: withCopiesOf(toCopy, new Map(), root), drifted: new Set()}
}

/** What an earlier run gathered, and the files that have changed since. */
function resume(
  snapshot: Snapshot,
  {git, isPrivate, cache}: Sources,
): {last: EarlierContents; changed: string[]} | undefined {
  const stored = snapshot.index && cache.kept(GATHERED)
  if (!stored) return undefined
  const blobs = stored.subarray(stored.indexOf(0))
  const gathered = orUndefined(() => JSON.parse(stored.toString('utf8', 0, stored.indexOf(0))) as Gathered)
  const changed = gathered && snapshot.at - gathered.at < TRUSTED_MS && changedSince(gathered.bookmark, snapshot)
  if (!changed) return undefined
  const toCopy = gathered.toCopy.filter((path) => !isPrivate(path))
  return {
    last: {snapshot, blobs, copies: withCopiesOf(toCopy, new Map(), git.workspace.root), drifted: new Set()},
    changed,
  }
}

/** With `known`, or what an earlier run has left in the cache, only the files that have changed since are read. */
export async function keepContents(
  snapshot: Snapshot,
  known: EarlierContents | undefined,
  sources: Sources,
): Promise<EarlierContents> {
  const since = known
    ? {last: known, changed: [...differencesBetween(known.snapshot, snapshot).keys()]}
    : resume(snapshot, sources)
  if (!since) return gather(snapshot, sources)
  const {last, changed} = since
  const counted = changed.filter((path) => !snapshot.ignored.hasFile(path) && !sources.isPrivate(path))
  const drifted = new Set([...last.drifted, ...counted])
  if (drifted.size > MAX_DRIFT || counted.some((path) => RULE_FILE.test(path))) return gather(snapshot, sources)
  const copies = new Map(last.copies)
  for (const path of changed) copies.delete(path)
  return {snapshot, blobs: last.blobs, drifted, copies: withCopiesOf(counted, copies, sources.git.workspace.root)}
}

/** Git may store with line feeds what it checks out with CRLF. The file's size tells. */
function checkedOut(blob: Buffer | undefined, stamp: Stamp): FileContent | undefined {
  const isWhole = !blob || blob.length === sizeOf(stamp)
  const bytes = isWhole ? blob : Buffer.from(blob.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')
  return bytes?.length === sizeOf(stamp) ? {bytes, mode: modeOf(stamp)} : undefined
}

/** What each file held when it had that stamp, or why that is not known. */
export async function recallContents(
  stamps: ReadonlyMap<string, Stamp>,
  {snapshot, copies, blobs, drifted}: EarlierContents,
  git: GitContext,
): Promise<Map<string, FileContent | string>> {
  const found = new Map<string, FileContent | string>()
  const uncopied: string[] = []
  for (const [path, stamp] of stamps) {
    const copy = copies.get(path)
    if (copy?.stamp === stamp) found.set(path, copy.content)
    else if (stamp === UNWATCHED || snapshot.ignored.hasFile(path))
      found.set(path, 'It was ignored, so no copy was kept.')
    else if (sizeOf(stamp) > MAX_FILE_BYTES) found.set(path, TOO_LARGE)
    else {
      found.set(path, 'Git does not hold it as it was (it is new, edited or in Git LFS), and it could not be copied.')
      if (!drifted.has(path)) uncopied.push(path)
    }
  }
  for (const [path, blob] of await readBlobs(uncopied, blobs, git))
    found.set(path, checkedOut(blob, stamps.get(path) ?? '') ?? 'Git no longer holds it as it was.')
  return found
}
