import {
  closeSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  type PathLike,
  readlinkSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import {join} from 'node:path'
import {
  type FileContent,
  type FileStore,
  hasCode,
  type Replacement,
  type Workspace,
  writingTo,
} from '@terminal221b/contracts'
import {stagedBeside} from '@terminal221b/kit/storage'
import {onDisk} from '@terminal221b/kit/text'
import {type FileState, foldersOf, LINK} from '../plan/plan.ts'

const fileAt = (root: string, path: string): PathLike => onDisk(join(root, path))
const stagedPath = (root: string, changeId: string, path: string): PathLike =>
  fileAt(root, stagedBeside(path, changeId))

/** A new file belongs to whoever makes it, which matters when root patches a user's project. */
function keepOwner(descriptor: number, replaced: PathLike): void {
  const {uid, gid} = lstatSync(replaced)
  const made = fstatSync(descriptor)
  try {
    if (made.uid !== uid || made.gid !== gid) fchownSync(descriptor, uid, gid)
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'EINVAL')) throw error
  }
}

function stage(staged: PathLike, {bytes, mode}: FileContent, replaced: PathLike | undefined): void {
  if (mode === LINK) return symlinkSync(Buffer.from(bytes), staged)
  const descriptor = openSync(staged, 'wx', 0o600)
  try {
    writeFileSync(descriptor, bytes)
    if (replaced) keepOwner(descriptor, replaced)
    fchmodSync(descriptor, mode)
  } finally {
    closeSync(descriptor)
  }
}

/** Undefined unless a link is there. */
export function linkAt(root: string, path: string): FileState | undefined {
  try {
    return {bytes: readlinkSync(fileAt(root, path), 'buffer'), mode: LINK}
  } catch (error) {
    if (hasCode(error, 'EINVAL', 'ENOENT', 'ENOTDIR')) return undefined
    throw error
  }
}

/** The folders that new files need, outermost first. */
export function neededFolders(updates: readonly Replacement[]): string[] {
  return [...new Set(updates.flatMap(({path, before, after}) => (after && !before ? foldersOf(path) : [])))]
}

/** Every new content is written out before the first file is replaced, so a full disk stops it with nothing changed. */
export function writeUpdates(root: string, changeId: string, updates: readonly Replacement[]): void {
  for (const folder of neededFolders(updates)) if (!existsSync(fileAt(root, folder))) mkdirSync(fileAt(root, folder))
  for (const {path, before, after} of updates) {
    if (after) writingTo(path, () => stage(stagedPath(root, changeId, path), after, before && fileAt(root, path)))
  }
  for (const {path, after} of updates) {
    if (after) renameSync(stagedPath(root, changeId, path), fileAt(root, path))
    else unlinkSync(fileAt(root, path))
  }
}

/** Removes what an unfinished `writeUpdates` left beside these paths. */
function removeStaged(root: string, changeId: string, paths: readonly string[]): void {
  for (const path of paths) {
    const staged = stagedPath(root, changeId, path)
    if (linkAt(root, stagedBeside(path, changeId)) ?? existsSync(staged)) unlinkSync(staged)
  }
}

function removeEmptyFolders(root: string, folders: readonly string[]): void {
  for (const folder of [...new Set(folders)].sort().reverse()) {
    try {
      rmdirSync(fileAt(root, folder))
    } catch {
      // It is not empty, or not ours to remove. Either way no file depends on it.
    }
  }
}

/** The files of a workspace, on whichever machine it is. */
export function filesOf({root, remote}: Pick<Workspace, 'root' | 'remote'>): FileStore {
  return (
    remote?.files ?? {
      newFileMode: 0o666 & ~process.umask(),
      async stat(path) {
        try {
          const stats = lstatSync(fileAt(root, path), {throwIfNoEntry: false})
          return stats && {isFile: stats.isFile(), size: stats.size, mode: stats.mode & 0o7777, links: stats.nlink}
        } catch (error) {
          if (hasCode(error, 'ENOTDIR')) return undefined
          throw error
        }
      },
      replace: async (changeId, updates) => writeUpdates(root, changeId, updates),
      abandon: async (changeId, paths) => removeStaged(root, changeId, paths),
      removeEmptyFolders: async (folders) => removeEmptyFolders(root, folders),
    }
  )
}

/** What planning may know of the files, without the means to change them. */
export type FileFacts = Pick<FileStore, 'newFileMode' | 'stat'>

export const factsOf = (workspace: Workspace): FileFacts => filesOf(workspace)
