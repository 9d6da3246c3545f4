// How the working tree differs from a commit.
import type {RunContext} from '@terminal221b/contracts'
import {wholeText} from '@terminal221b/kit/findings'
import {git, parseRawDiff, RAW_DIFF} from '@terminal221b/kit/git'
import {bareLines, type Hunk, hunksBetween, type LineRange} from '@terminal221b/kit/line-changes'
import {decodeText, MB} from '@terminal221b/kit/text'
import {HISTORY_ENVIRONMENT} from '../history/git-pipeline.ts'
import type {ReadBlob} from '../scan/blob-reader.ts'

export interface BaseFile {
  readonly path: string
  readonly blob: string
}

export interface FileChange {
  /** Absent if the branch added it. */
  readonly before?: BaseFile
  readonly hunks: readonly Hunk[]
}

export interface Changes {
  /** By present path. The working tree's other files are as they were. */
  readonly changed: ReadonlyMap<string, FileChange>
  readonly deleted: readonly BaseFile[]
}

const MAX_COMPARED_BYTES = 16 * MB
const TREE_ENTRY = /(\d+) \w+ (\w+)\t([^\0]+)\0/g
const SUBMODULE = '160000'
/** For a file that is not compared line by line. */
const ALL_LINES: LineRange = [1, MAX_COMPARED_BYTES]

async function treeOf(
  commit: string,
  context: RunContext,
): Promise<{blobs: Map<string, string>; submodules: string[]}> {
  const listed = decodeText(await git(context, ['ls-tree', '-r', '-z', commit], {env: HISTORY_ENVIRONMENT}))
  const blobs = new Map<string, string>()
  const submodules: string[] = []
  for (const [, mode = '', id = '', path = ''] of listed.matchAll(TREE_ENTRY)) {
    if (mode === SUBMODULE) submodules.push(path)
    else if (mode.startsWith('100')) blobs.set(path, id)
  }
  return {blobs, submodules}
}

/** `files` are the working tree's. One that the commit lacks is added, whether or not git tracks it yet. */
export async function changesSince(
  commit: string,
  files: readonly string[],
  read: ReadBlob,
  context: RunContext,
): Promise<Changes> {
  const {workspace, signal} = context
  const {blobs, submodules} = await treeOf(commit, context)
  const listed = parseRawDiff(await git(context, ['diff-index', ...RAW_DIFF, commit, '--'], {env: HISTORY_ENVIRONMENT}))
  const formerPaths = new Map(listed.map(({path, from}) => [path, from ?? path]))
  const stillPinned = submodules.filter((path) => !formerPaths.has(path)).map((path) => `${path}/`)

  const renamedAway = new Set(listed.map(({from}) => from))

  const textAt = async (path: string): Promise<string | undefined> => {
    // The scan will say that it is unreadable.
    const bytes = await workspace.read(path, MAX_COMPARED_BYTES + 1).catch(() => undefined)
    return bytes && bytes.length <= MAX_COMPARED_BYTES ? decodeText(bytes) : undefined
  }

  const changeOf = async (path: string, former: string): Promise<FileChange | undefined> => {
    const blob = renamedAway.has(path) && former === path ? undefined : blobs.get(former)
    if (blob === undefined) {
      if (stillPinned.some((folder) => path.startsWith(folder))) return undefined
      const lines = (await textAt(path))?.split('\n').length
      return {hunks: [{before: [1, 0], after: lines ? [1, lines] : ALL_LINES}]}
    }
    if (!formerPaths.has(path)) return undefined
    const before = {path: former, blob}
    const then = await wholeText(read(blob), MAX_COMPARED_BYTES)
    const now = await textAt(path)
    if (then === undefined || now === undefined) return {before, hunks: [{before: ALL_LINES, after: ALL_LINES}]}
    // Git lists a file that was only touched, too.
    if (former === path && now === then) return undefined
    return {before, hunks: hunksBetween(bareLines(then), bareLines(now))}
  }

  const changed = new Map<string, FileChange>()
  for (const path of files) {
    signal.throwIfAborted()
    const change = await changeOf(path, formerPaths.get(path) ?? path)
    if (change) changed.set(path, change)
  }
  const present = new Set(files)
  const gone = listed.filter(({path, isDeleted}) => isDeleted && !present.has(path)).map(({path}) => path)
  const excluded = await workspace.ignoredAmong(gone)
  const deleted = gone.flatMap((path) => {
    const blob = blobs.get(path)
    return blob === undefined || excluded.has(path) ? [] : [{path, blob}]
  })
  return {changed, deleted}
}
