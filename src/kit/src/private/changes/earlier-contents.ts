// Once a command has changed a file, its old contents are gone. So before one runs, each file that counts is either
// known to be what a repository's index says, or copied. The copies are in memory only.
import {join} from 'node:path'
import type {FileContent} from '@terminal221b/contracts'
import {type GitContext, withoutFilters} from '../git/invocation.ts'
import {namesOf, pathIn} from '../sandbox/survey.ts'
import {formatBytes, MB} from '../text/sizes.ts'
import type {Ignored} from './ignored.ts'
import {askIn, type Repository, rowsOf} from './repositories.ts'
import {contentOf, modeOf, sizeOf, type Stamp, stampOf} from './stamps.ts'
import {differencesBetween, type Look} from './tracker.ts'
import {UNWATCHED} from './watched-files.ts'

export const MAX_FILE_BYTES = 8 * MB
export const TOO_LARGE = `It is over ${formatBytes(MAX_FILE_BYTES)}, so no copy was kept.`
const MAX_COPIES = 10_000
const MAX_COPIED_BYTES = 64 * MB
/** A workspace within these is copied whole, and then needs nothing of git. */
const SMALL = {files: 1000, bytes: 8 * MB}
/** With more changes than this since git was asked, as after a checkout, it is asked again. */
const MAX_DRIFT = 500
/** Git stores these files in another form, as it does those of Git LFS. */
const CONVERTED = ['.', ':(exclude,attr:!filter !ident !working-tree-encoding)']
/** A row of `ls-files -v --stage` for a merged file or link that git compares: not skip-worktree or assume-unchanged. */
const COMPARED = /^H 1[02]\d{4} (\w+) 0\t(.*)/s

interface Blobs {
  readonly repository: Repository
  /** By path from the workspace's root. */
  readonly ids: ReadonlyMap<string, string>
}

/** Where to find each file as it was at one look. */
export interface EarlierContents {
  readonly look: Look
  readonly copies: ReadonlyMap<string, {readonly stamp: Stamp; readonly content: FileContent}>
  readonly blobs: readonly Blobs[]
  /** The files that have changed since git was asked. */
  readonly drifted: ReadonlySet<string>
}

interface Means {
  readonly git: GitContext
  readonly isPrivate: (path: string) => boolean
}

async function blobsOf(repository: Repository, git: GitContext): Promise<Blobs> {
  const env = await withoutFilters(git, join(git.workspace.root, repository.top)).catch(() => undefined)
  const list = (...args: string[]): Promise<Uint8Array | undefined> =>
    askIn(repository, ['ls-files', '-z', ...args], git, {env})
  const lists = env ? [list('-v', '--stage'), list('--modified'), list('--', ...CONVERTED)] : []
  const [staged, modified, converted] = await Promise.all(lists)
  const unlike = new Set([...rowsOf(modified), ...rowsOf(converted)])
  const ids = new Map<string, string>()
  for (const row of modified && converted ? rowsOf(staged) : []) {
    const [, id, path = ''] = COMPARED.exec(row) ?? []
    if (id && !unlike.has(path)) ids.set(pathIn(repository.top, path), id)
  }
  return {repository, ids}
}

/** The shallowest first, up to one more than `limit`. */
function unignoredFiles({listings, ignored}: Look, limit: number, skip: (path: string) => boolean): string[] {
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

async function gather(look: Look, {git, isPrivate}: Means): Promise<EarlierContents> {
  const {root} = git.workspace
  const all = unignoredFiles(look, SMALL.files, isPrivate)
  const isSmall =
    all.length <= SMALL.files && stampsOf(all, root).reduce((sum, {stamp}) => sum + sizeOf(stamp), 0) <= SMALL.bytes
  const blobs: Blobs[] = []
  for (const repository of isSmall ? [] : look.repositories)
    if (!look.ignored.hasFolder(repository.top)) blobs.push(await blobsOf(repository, git))
  const skip = (path: string): boolean => blobs.some(({ids}) => ids.has(path)) || isPrivate(path)
  const copies = withCopiesOf(isSmall ? all : unignoredFiles(look, MAX_COPIES, skip), new Map(), root)
  return {look, blobs, copies, drifted: new Set()}
}

const isRuleFile = (path: string, ignored: Ignored): boolean =>
  /(^|\/)\.gitignore$/.test(path) && !ignored.hasFile(path)

/** With `last`, only the files that have changed since are read. */
export async function keepContents(
  look: Look,
  last: EarlierContents | undefined,
  means: Means,
): Promise<EarlierContents> {
  if (!last) return gather(look, means)
  const changed = [...differencesBetween(last.look, look).keys()]
  const counted = changed.filter((path) => !look.ignored.hasFile(path) && !means.isPrivate(path))
  const isTracked = (path: string): boolean => last.blobs.some(({ids}) => ids.has(path))
  const drifted = new Set([...last.drifted, ...changed.filter(isTracked)])
  if (Math.max(drifted.size, counted.length) > MAX_DRIFT || changed.some((path) => isRuleFile(path, look.ignored)))
    return gather(look, means)
  const copies = new Map(last.copies)
  for (const path of changed) copies.delete(path)
  return {look, blobs: last.blobs, drifted, copies: withCopiesOf(counted, copies, means.git.workspace.root)}
}

async function readBlobs(
  repository: Repository,
  ids: readonly string[],
  git: GitContext,
): Promise<Map<string, Buffer>> {
  const input = `${[...new Set(ids)].join('\n')}\n`
  const output = Buffer.from(
    (await askIn(repository, ['--no-replace-objects', 'cat-file', '--batch'], git, {input})) ?? [],
  )
  const blobs = new Map<string, Buffer>()
  for (let at = 0, end; (end = output.indexOf('\n', at)) !== -1;) {
    const [id = '', type, size] = output.toString('latin1', at, end).split(' ')
    at = end + 1
    if (size === undefined) continue
    if (type === 'blob') blobs.set(id, output.subarray(at, at + Number(size)))
    at += Number(size) + 1
  }
  return blobs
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
  {look, copies, blobs, drifted}: EarlierContents,
  git: GitContext,
): Promise<Map<string, FileContent | string>> {
  const found = new Map<string, FileContent | string>()
  const uncopied: [string, Stamp][] = []
  for (const [path, stamp] of stamps) {
    const copy = copies.get(path)
    if (copy?.stamp === stamp) found.set(path, copy.content)
    else if (stamp === UNWATCHED || look.ignored.hasFile(path)) found.set(path, 'It was ignored, so no copy was kept.')
    else if (sizeOf(stamp) > MAX_FILE_BYTES) found.set(path, TOO_LARGE)
    else {
      found.set(path, 'Git does not hold it as it was (it is new, edited or in Git LFS), and it could not be copied.')
      if (!drifted.has(path)) uncopied.push([path, stamp])
    }
  }
  for (const {repository, ids} of blobs) {
    const own = uncopied.filter(([path]) => ids.has(path))
    if (own.length === 0) continue
    const idOf = (path: string): string => ids.get(path) ?? ''
    const read = await readBlobs(
      repository,
      own.map(([path]) => idOf(path)),
      git,
    )
    for (const [path, stamp] of own)
      found.set(path, checkedOut(read.get(idOf(path)), stamp) ?? 'Git no longer holds it as it was.')
  }
  return found
}
