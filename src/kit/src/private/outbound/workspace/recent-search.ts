import {readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import type {Directories} from '@terminal221b/contracts'
import {sha256Hex} from '../../digest.ts'
import {cacheFiles} from '../../storage/confined-folder.ts'
import {orUndefined} from '../../storage/disk.ts'

const RECENT_MS = 60_000

export const cacheOf = (folder: string, {cache}: Directories): string =>
  join(cache, 'clean-files', sha256Hex(folder).slice(0, 32))

/** It is there once a search has found the workspace large. */
export const progressPath = (folder: string, directories: Directories): string => `${cacheOf(folder, directories)}.json`

export function noteLarge(folder: string, directories: Directories): void {
  orUndefined(() => cacheFiles(directories).replace(progressPath(folder, directories), '{}'))
}

/** The files in which a search of the last minute found secrets. Undefined if there was no such search. */
export function recentlyFound(folder: string, directories: Directories): string[] | undefined {
  const path = `${cacheOf(folder, directories)}.found`
  return orUndefined(() =>
    Date.now() - statSync(path).mtimeMs < RECENT_MS ? readFileSync(path, 'utf8').split('\0') : undefined,
  )
}

export function recordFound(paths: readonly string[], folder: string, directories: Directories): void {
  orUndefined(() => cacheFiles(directories).replace(`${cacheOf(folder, directories)}.found`, paths.join('\0')))
}
