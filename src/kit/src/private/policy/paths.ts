import {isAbsolute, relative} from 'node:path'
import {eventualPath, isWithin} from '../sandbox/layers.ts'
import {type Disk, kindAt, namesIn} from '../storage/disk.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import {ANY_CHARACTER, ANY_TEXT, hasWildcard, literal, matches, type Word} from './words.ts'

/** Where a part runs. */
export interface Place {
  readonly root: string
  readonly folders: readonly string[]
  readonly disk: Disk
}

const MAX_MATCHES = 2000
const MAX_PATH_LENGTH = 1024

/** Not normalised first, since `link/..` is the folder above the link's target. */
const locate = (folder: string, path: string, disk: Disk): string =>
  eventualPath(isAbsolute(path) ? path : `${folder}/${path}`, disk)

export function isOutside(path: string, {root, folders, disk}: Place): boolean {
  if (path === '/dev/null') return false
  return path.length > MAX_PATH_LENGTH || folders.some((folder) => !isWithin(locate(folder, path, disk), root))
}

/** By its own name, by that of the file it leads to, or as git names one: `HEAD:.env`. */
export function isSecret(path: string, {root, folders, disk}: Place): boolean {
  if (path.length > MAX_PATH_LENGTH) return false
  return folders.some((folder) => {
    const place = locate(folder, path, disk)
    const names = [path, path.slice(path.lastIndexOf(':') + 1), relative(root, place)]
    const isFolder = kindAt(place, disk)?.isDirectory()
    return names.some((name) => isSecretFile(isFolder ? `${name}/-` : name))
  })
}

export function exists(path: string, {folders, disk}: Place): boolean {
  return folders.some((folder) => disk.realPath(isAbsolute(path) ? path : `${folder}/${path}`) !== undefined)
}

function expandPattern(pattern: string, folder: string, root: string, disk: Disk): string[] | undefined {
  let paths = ['']
  for (const [index, segment] of pattern.split('/').entries()) {
    const prefixes = paths.map((path) => (index === 0 ? '' : `${path}/`))
    if (!hasWildcard(segment)) {
      paths = prefixes.map((prefix) => prefix + segment)
      continue
    }
    if (prefixes.some((prefix) => !isWithin(locate(folder, prefix, disk), root))) return undefined
    paths = prefixes.flatMap((prefix) =>
      // Older shells let `.*` match the folder above.
      ['..', ...namesIn(locate(folder, prefix, disk), disk)]
        .filter((name) => name.startsWith('.') === segment.startsWith('.') && matches(segment, name))
        .map((name) => prefix + name),
    )
    if (paths.length > MAX_MATCHES) return undefined
  }
  return paths.length > 0 ? paths : [pattern.replaceAll(ANY_TEXT, '*').replaceAll(ANY_CHARACTER, '?')]
}

/**
 * Replaces each glob with the names that it matches now, since one may be a secret file or look like a flag. One that
 * leaves the workspace, or matches too much, stays as it is.
 */
export function expandGlobs(words: readonly Word[], {root, folders, disk}: Place): Word[] {
  return words.flatMap((word) => {
    if (word.kind !== 'glob') return [word]
    const matched = folders.flatMap((folder) =>
      word.patterns.map((pattern) => expandPattern(pattern, folder, root, disk)),
    )
    return matched.includes(undefined) ? [word] : matched.flatMap((paths) => (paths ?? []).filter(Boolean).map(literal))
  })
}
