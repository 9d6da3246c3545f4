import {constants} from 'node:fs'
import {counted, type Repair, type Skipped} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'

/** The mode of a link, whose bytes are its target. Only a command's change, and its undoing, hold one. */
export const LINK = constants.S_IFLNK

export interface FileState {
  readonly bytes: Buffer
  /** Permission bits, or `LINK`. */
  readonly mode: number
  /** How many names the file had on disk, where that is known. */
  readonly links?: number
  /** In place of the bytes, which are then empty, for a file that a command made. Undoing that only removes it. */
  readonly digest?: string
}

/** One path before and after a write. A missing side means that no file is there. */
export interface FileUpdate {
  readonly path: string
  readonly before?: FileState
  readonly after?: FileState
}

/** With `from`, a rename: `before` is then the file at that path. */
export interface FileChange extends FileUpdate {
  readonly from?: string
}

/** The exact bytes that a proposal comes to, and the bytes that it was worked out against. */
export interface Plan {
  readonly changes: readonly FileChange[]
  readonly repairs: readonly Repair[]
  /** The changes that this one takes back, and the folders that they made. */
  readonly undoes?: {readonly changeIds: string[]; readonly folders: string[]}
  /** The files of commands' changes that it cannot take back. */
  readonly left?: Skipped[]
  /** Those in whose way stands something that it removes. */
  readonly blocked?: string[]
}

export const digestIn = ({digest, bytes}: FileState): string => digest ?? digestOf(bytes)

export function isSameState(a: FileState | undefined, b: FileState | undefined): boolean {
  if (!a || !b || a.mode !== b.mode) return a === b
  return (a.digest ?? b.digest) ? digestIn(a) === digestIn(b) : a.bytes.equals(b.bytes)
}

export function isRealChange({from, before, after}: FileChange): boolean {
  return from !== undefined || !isSameState(before, after)
}

export function slotsOf(changes: readonly FileChange[]): FileUpdate[] {
  return changes.flatMap(({path, from, before, after}): FileUpdate[] =>
    from === undefined
      ? [{path, before, after}]
      : [
          {path, after},
          {path: from, before},
        ],
  )
}

/** `a/b/c` gives `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({index}) => path.slice(0, index))
}

/** Whoever may read the file may then run it, as git has it. */
export function withExecutable(mode: number, executable: boolean | undefined): number {
  if (executable === undefined || executable === ((mode & 0o100) !== 0)) return mode
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111
}

/** A file is replaced, never written into: its other names may lie outside the workspace, as in pnpm's store. */
export function brokenLinks(changes: readonly FileChange[]): Repair[] {
  return changes.flatMap(({path, before: {links = 1} = {}, after}): Repair[] => {
    const others = counted(links - 1, 'other name keeps', 'other names keep')
    const message = `the change breaks a hard link, and the file's ${others} the old content`
    return links > 1 && after ? [{kind: 'hard-link', message, path}] : []
  })
}
