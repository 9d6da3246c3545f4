import type {Word} from '../words.ts'

/**
 * - `all`: the files themselves, and any repository among them.
 * - `changes`: edits to tracked files. `unstaged`: only those that the index lacks.
 * - `untracked`, `ignored`: such files.
 */
export type Layer = 'all' | 'changes' | 'unstaged' | 'untracked' | 'ignored'

/** What a command would do away with, as its words tell. Whether there is anything to lose is found out later. */
export type Target =
  | {
      readonly kind: 'files'
      readonly layers: readonly Layer[]
      /** The whole repository if absent. */
      readonly paths?: readonly Word[]
      /** Only what has one of these globs as its name, or as that of a folder above. */
      readonly names?: readonly string[]
      /** Untracked folders are spared. */
      readonly filesOnly?: boolean
      /** Git expands the paths' wildcards, across folders. */
      readonly isPathspec?: boolean
    }
  /** The file's contents are replaced. With `sources` and a folder, those of their namesakes in it. */
  | {readonly kind: 'overwrite'; readonly path: Word; readonly sources?: readonly Word[]}
  | {readonly kind: 'move'; readonly sources: readonly Word[]; readonly path: Word}
  /** Changed in place. That loses no more than an edit does, so it counts only if the file guards the agent. */
  | {readonly kind: 'edit'; readonly paths: readonly Word[]}
  /** The commits that only these branches hold, and that `keeping` does not lead to. No branch means the current one. */
  | {readonly kind: 'commits'; readonly branches: readonly Word[]; readonly keeping?: string}
  | {readonly kind: 'stashes'}
  /** What git keeps in order to undo its other commands. */
  | {readonly kind: 'history'}

export interface Arguments {
  /** `-rf` counts as `-r` and `-f`, and a long flag may be cut short, as git and getopt allow. */
  has(...names: string[]): boolean
  value(...names: string[]): Word | undefined
  /** With those after `--`. */
  readonly operands: Word[]
  /** Undefined if there is no `--`. */
  readonly afterDashes: Word[] | undefined
}

/** Unlike `readOptions` it takes any flag, since an unknown one makes a command no less destructive. */
export function readArguments(args: readonly Word[], withValues = ''): Arguments {
  const valued = withValues.split(' ')
  const flags = new Map<string, Word | undefined>()
  const operands: Word[] = []
  let afterDashes: Word[] | undefined
  const rest = [...args]
  for (let word = rest.shift(); word; word = rest.shift()) {
    if (word.value === '--') afterDashes = rest.splice(0)
    else if (!/^-./.test(word.value)) operands.push(word)
    else if (word.value.startsWith('--')) {
      const [name = '', attached] = word.value.split(/=(.*)/s)
      const next = attached === undefined && valued.includes(name) ? rest.shift() : undefined
      flags.set(name, attached === undefined ? next : {...word, value: attached})
    } else {
      const letters = [...word.value.slice(1)]
      const at = letters.findIndex((letter) => valued.includes(`-${letter}`))
      for (const letter of at === -1 ? letters : letters.slice(0, at)) flags.set(`-${letter}`, undefined)
      const attached = letters.slice(at + 1).join('')
      if (at !== -1) flags.set(`-${letters[at]}`, attached ? {...word, value: attached} : rest.shift())
    }
  }
  const given = (names: string[]): string | undefined =>
    [...flags.keys()].find((flag) => names.some((name) => name === flag || (flag.length > 2 && name.startsWith(flag))))
  return {
    has: (...names) => given(names) !== undefined,
    value: (...names) => flags.get(given(names) ?? ''),
    operands: [...operands, ...(afterDashes ?? [])],
    afterDashes,
  }
}
