// Finds a repository's own folders without running git.
import {dirname, join, resolve} from 'node:path'
import {type Disk, kindAt} from '../storage/disk.ts'
import {decodeText} from '../text/decode.ts'
import {MB} from '../text/sizes.ts'

const MAX_FILE_BYTES = MB

/** Empty unless it is a small regular file. */
export function textOf(path: string, disk: Disk): string {
  return kindAt(path, disk)?.isFile() && disk.measure(path).size <= MAX_FILE_BYTES ? decodeText(disk.read(path)) : ''
}

/** The git folder that a `.git` or a bare repository stands for. */
export function gitFolderOf(repository: string, disk: Disk): string | undefined {
  const pointer = /^gitdir: (.+)/.exec(textOf(repository, disk))?.[1]
  const folder = disk.realPath(pointer ? resolve(dirname(repository), pointer) : repository)
  return folder && disk.realPath(join(folder, 'HEAD')) ? folder : undefined
}

export const commonFolderOf = (folder: string, disk: Disk): string | undefined =>
  gitFolderOf(resolve(folder, textOf(join(folder, 'commondir'), disk).trim()), disk)
