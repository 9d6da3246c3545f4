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
  writeFileSync,
} from 'node:fs'

export type Kind = Pick<Dirent, 'isDirectory' | 'isFile' | 'isSymbolicLink' | 'isSocket' | 'isFIFO'>
export type Entry = Kind & {readonly name: string}

/** What the walk, the policy and the sandbox ask of the machine that holds the workspace. Paths are absolute. */
export interface Disk {
  /** Of the path itself, not of where a link leads. Undefined if nothing is there, or it cannot be reached. */
  kindOf(path: string): Kind | undefined
  /** Undefined if nothing is there, or it cannot be reached. */
  realPath(path: string): string | undefined
  linkTarget(path: string): string | undefined
  permits(path: string, access: 'write' | 'execute'): boolean
  /** These three follow links, and throw as the system does. */
  entriesOf(folder: string): Entry[]
  measure(path: string): {size: number; mode: number}
  read(path: string): Uint8Array
  /** Puts a file where the command that is being prepared will find it. */
  stage(path: string, contents: string | Uint8Array, mode?: number): void
}

export function orUndefined<T>(look: () => T): T | undefined {
  try {
    return look()
  } catch {
    return undefined
  }
}

const ACCESS = {write: constants.W_OK, execute: constants.X_OK}

export const localDisk: Disk = {
  kindOf: (path) => orUndefined(() => lstatSync(path, {throwIfNoEntry: false})),
  realPath: (path) => orUndefined(() => realpathSync.native(path)),
  linkTarget: (path) => orUndefined(() => readlinkSync(path)),
  permits: (path, access) => orUndefined(() => (accessSync(path, ACCESS[access]), true)) ?? false,
  entriesOf: (folder) => readdirSync(folder, {withFileTypes: true}),
  measure: (path) => statSync(path),
  read: (path) => readFileSync(path),
  stage: (path, contents, mode) => writeFileSync(path, contents, {mode}),
}

/** Of what the path leads to. */
export function kindAt(path: string, disk: Disk): Kind | undefined {
  const kind = disk.kindOf(path)
  if (!kind?.isSymbolicLink()) return kind
  const real = disk.realPath(path)
  return real === undefined ? undefined : disk.kindOf(real)
}

/** None, if it cannot be listed. */
export function namesIn(folder: string, disk: Disk): string[] {
  return orUndefined(() => disk.entriesOf(folder).map(({name}) => name)) ?? []
}
