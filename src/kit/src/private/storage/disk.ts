import {
  accessSync,
  constants,
  type Dirent,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs'
import {basename, dirname, join} from 'node:path'
import {decodeBytes, encodeBytes, onDisk} from '../text/stray-bytes.ts'

export type Kind = Pick<Dirent, 'isDirectory' | 'isFile' | 'isSymbolicLink' | 'isSocket' | 'isFIFO'>
export type Entry = Kind & {readonly name: string}

export interface FileInfo {
  readonly isFile: boolean
  readonly size: number
  readonly mode: number
}

/**
 * What the walk, the policy and the sandbox ask of the machine that holds the workspace. Paths are absolute, and
 * keep any byte that is not UTF-8 as `decodeBytes` does.
 * Over SSH the calls that are made together share one round trip, so make those that can be with `Promise.all`. Any
 * call rejects if the machine cannot be asked.
 */
export interface Disk {
  /** How many folders a walk should list together. */
  readonly foldersAtOnce: number
  /** Of the path itself. These five give undefined if nothing is there, or it cannot be reached. */
  kindOf(path: string): Promise<Kind | undefined>
  /** Of what the path leads to. */
  kindAt(path: string): Promise<Kind | undefined>
  measure(path: string): Promise<FileInfo | undefined>
  realPath(path: string): Promise<string | undefined>
  linkTarget(path: string): Promise<string | undefined>
  permits(path: string, access: 'write' | 'execute'): Promise<boolean>
  /** These two follow links, and reject as the system does. */
  entriesOf(folder: string): Promise<Entry[]>
  read(path: string): Promise<Uint8Array>
}

/** A path that exists, and where it is with links resolved. */
export interface ResolvedPath {
  readonly path: string
  readonly real: string
}

export function orUndefined<T>(look: () => T): T | undefined {
  try {
    return look()
  } catch {
    return undefined
  }
}

export const realPathOf = (path: string): string => decodeBytes(realpathSync.native(onDisk(path), 'buffer'))

/** Names are read as bytes, which is slower, only where one did not decode. */
export function listFolder(folder: string): Entry[] {
  const entries = readdirSync(onDisk(folder), {withFileTypes: true})
  if (!entries.some(({name}) => name.includes('\ufffd'))) return entries
  return readdirSync(encodeBytes(folder), {withFileTypes: true, encoding: 'buffer' as BufferEncoding}).map((entry) =>
    Object.assign(entry, {name: decodeBytes(entry.name as unknown as Buffer)}),
  )
}

const ACCESS = {write: constants.W_OK, execute: constants.X_OK}

/** Reads synchronously, which is several times faster than the thread pool for many small questions. */
export const localDisk: Disk = {
  foldersAtOnce: 256,
  kindOf: async (path) => orUndefined(() => lstatSync(onDisk(path), {throwIfNoEntry: false})),
  kindAt: async (path) => orUndefined(() => statSync(onDisk(path), {throwIfNoEntry: false})),
  async measure(path) {
    const stats = orUndefined(() => statSync(onDisk(path), {throwIfNoEntry: false}))
    return stats && {isFile: stats.isFile(), size: stats.size, mode: stats.mode}
  },
  realPath: async (path) => orUndefined(() => realPathOf(path)),
  linkTarget: async (path) => orUndefined(() => decodeBytes(readlinkSync(onDisk(path), 'buffer'))),
  permits: async (path, access) => orUndefined(() => (accessSync(onDisk(path), ACCESS[access]), true)) ?? false,
  entriesOf: async (folder) => listFolder(folder),
  read: async (path) => readFileSync(onDisk(path)),
}

/** Rethrows all but a file's own faults. A lost link or Ctrl+C must never pass for a file that cannot be read. */
export function unreadable(error: unknown): undefined {
  const isOfFile =
    error instanceof Error &&
    ('syscall' in error || ('code' in error && /^(ERR_|limit_exceeded$)/.test(String(error.code))))
  if (!isOfFile) throw error
  return undefined
}

/** None, if it cannot be listed. */
export async function namesIn(folder: string, disk: Disk): Promise<string[]> {
  return (await disk.entriesOf(folder).catch(unreadable))?.map(({name}) => name) ?? []
}

/** `flatMap` with all the calls under way together. */
export async function flatMapAll<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Promise<readonly Result[]>,
): Promise<Result[]> {
  return (await Promise.all(items.map(map))).flat() as Result[]
}

/** Those of the paths that exist. */
export function resolveAll(paths: readonly string[], disk: Disk): Promise<ResolvedPath[]> {
  return flatMapAll(paths, async (path) => {
    const real = await disk.realPath(path)
    return real ? [{path, real}] : []
  })
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`)
}

/** The folders above a path, nearest first. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = []
  for (let each = path; dirname(each) !== each; each = dirname(each)) ancestors.push(dirname(each))
  return ancestors
}

/** Where a path that may not exist yet would be, with the links in its existing part resolved. */
export async function eventualPath(path: string, disk: Disk = localDisk): Promise<string> {
  const real = await disk.realPath(path)
  if (real) return real
  const steps = [path, ...ancestorsOf(path)]
  const [nearest] = await resolveAll(steps.slice(1), disk)
  const missing = steps.slice(0, nearest ? steps.indexOf(nearest.path) : -1)
  return join(nearest?.real ?? steps.at(-1) ?? path, ...missing.map((step) => basename(step)).reverse())
}
