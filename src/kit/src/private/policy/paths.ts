import {isAbsolute, relative} from 'node:path'
import {type Disk, eventualPath, flatMapAll, isWithin, namesIn} from '../storage/disk.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import {ANY_CHARACTER, ANY_TEXT, hasWildcard, literal, matches, type Word} from './words.ts'

/** Where a part runs. */
export interface PathContext {
  readonly root: string
  readonly folders: readonly string[]
  readonly disk: Disk
}

const MAX_MATCHES = 2000
const MAX_PATH_LENGTH = 1024

/** Not normalised first, since `link/..` is the folder above the link's target. */
const locate = (folder: string, path: string, disk: Disk): Promise<string> =>
  eventualPath(isAbsolute(path) ? path : `${folder}/${path}`, disk)

async function anyOf<Item>(items: readonly Item[], test: (item: Item) => Promise<boolean>): Promise<boolean> {
  return (await Promise.all(items.map(test))).includes(true)
}

export async function isOutside(path: string, {root, folders, disk}: PathContext): Promise<boolean> {
  if (path === '/dev/null') return false
  if (path.length > MAX_PATH_LENGTH) return true
  return anyOf(folders, async (folder) => !isWithin(await locate(folder, path, disk), root))
}

/** By its own name, by that of the file it leads to, or as git names one: `HEAD:.env`. */
export async function isSecret(path: string, {root, folders, disk}: PathContext): Promise<boolean> {
  if (path.length > MAX_PATH_LENGTH) return false
  return anyOf(folders, async (folder) => {
    const place = await locate(folder, path, disk)
    const names = [path, path.slice(path.lastIndexOf(':') + 1), relative(root, place)]
    const isFolder = (await disk.kindAt(place))?.isDirectory()
    return names.some((name) => isSecretFile(isFolder ? `${name}/-` : name))
  })
}

export function exists(path: string, {folders, disk}: PathContext): Promise<boolean> {
  return anyOf(folders, async (folder) => Boolean(await disk.realPath(isAbsolute(path) ? path : `${folder}/${path}`)))
}

async function expandPattern(pattern: string, folder: string, root: string, disk: Disk): Promise<string[] | undefined> {
  let paths = ['']
  for (const [index, segment] of pattern.split('/').entries()) {
    const prefixes = paths.map((path) => (index === 0 ? '' : `${path}/`))
    if (!hasWildcard(segment)) {
      paths = prefixes.map((prefix) => prefix + segment)
      continue
    }
    const places = await Promise.all(
      prefixes.map(async (prefix) => ({prefix, real: await locate(folder, prefix, disk)})),
    )
    if (places.some(({real}) => !isWithin(real, root))) return undefined
    paths = await flatMapAll(places, async ({prefix, real}) =>
      // Older shells let `.*` match the folder above.
      ['..', ...(await namesIn(real, disk))]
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
export function expandGlobs(words: readonly Word[], {root, folders, disk}: PathContext): Promise<Word[]> {
  return flatMapAll(words, async (word): Promise<Word[]> => {
    if (word.kind !== 'glob') return [word]
    const matched = await Promise.all(
      folders.flatMap((folder) => word.patterns.map((pattern) => expandPattern(pattern, folder, root, disk))),
    )
    return matched.includes(undefined) ? [word] : matched.flatMap((paths) => (paths ?? []).filter(Boolean).map(literal))
  })
}
