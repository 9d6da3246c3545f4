// Finds a repository's own folders without running git.
import {dirname, join, resolve} from 'node:path'
import type {Disk} from '../storage/disk.ts'
import {MB} from '../text/sizes.ts'
import {decodeBytes} from '../text/stray-bytes.ts'

/** A repository's git folder, and the one that it shares with its other worktrees. They are mostly the same. */
export interface GitFolders {
  readonly own: string
  readonly common: string
}

const MAX_FILE_BYTES = MB

/** Empty unless it is a small regular file. */
export async function textOf(path: string, disk: Disk): Promise<string> {
  const file = await disk.measure(path)
  return file?.isFile && file.size <= MAX_FILE_BYTES ? decodeBytes(await disk.read(path)) : ''
}

async function folderWithHead(path: string, disk: Disk): Promise<string | undefined> {
  const [folder, head] = await Promise.all([disk.realPath(path), disk.realPath(join(path, 'HEAD'))])
  return head && folder
}

/** The git folder that a `.git` or a bare repository stands for. */
export async function gitFolderOf(repository: string, disk: Disk): Promise<string | undefined> {
  const [text, folder] = await Promise.all([textOf(repository, disk), folderWithHead(repository, disk)])
  const pointer = /^gitdir: (.+)/.exec(text)?.[1]
  return pointer ? folderWithHead(resolve(dirname(repository), pointer), disk) : folder
}

export async function commonFolderOf(folder: string, disk: Disk): Promise<string | undefined> {
  return gitFolderOf(resolve(folder, (await textOf(join(folder, 'commondir'), disk)).trim()), disk)
}

export async function gitFoldersOf(repository: string, disk: Disk): Promise<GitFolders | undefined> {
  // The second is what a plain repository is asked next. Asking it now saves a round trip.
  const [own] = await Promise.all([gitFolderOf(repository, disk), disk.measure(join(repository, 'commondir'))])
  return own ? {own, common: (await commonFolderOf(own, disk)) ?? own} : undefined
}
