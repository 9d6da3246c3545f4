// What each of git's commands would discard.
import {literal, type Word} from '../words.ts'
import {type Arguments, type Layer, readArguments, type Target} from './target.ts'

interface Subcommand {
  /** Its flags that take a value. */
  readonly valued?: string
  targets(args: Arguments): Target[]
}

const CHANGES: Target = {kind: 'files', layers: ['changes']}
const HISTORY: Target = {kind: 'history'}
const FROM_FILE = '--pathspec-from-file'

const among = (paths: readonly Word[], ...layers: Layer[]): Target => ({kind: 'files', layers, paths, isPathspec: true})
const when = (condition: unknown, ...targets: Target[]): Target[] => (condition ? targets : [])
const isForced = (args: Arguments): boolean => args.has('-f', '--force')
const verbOf = ({operands: [first]}: Arguments): string => first?.value ?? ''

const moved = (branch: Word | undefined, to: Word | undefined): Target[] =>
  branch ? [{kind: 'commits', branches: [branch], keeping: to?.value ?? 'HEAD'}] : []

function checkout(args: Arguments): Target[] {
  const {operands, afterDashes} = args
  const reset = moved(args.value('-B'), operands[0])
  // Taking one side of a conflict loses nothing that the two sides do not hold.
  if (args.has('--ours', '--theirs')) return []
  if (args.has(FROM_FILE)) return [CHANGES]
  if (afterDashes?.length) return [among(afterDashes, operands.length > afterDashes.length ? 'changes' : 'unstaged')]
  if (isForced(args)) return [CHANGES, ...reset]
  if (args.has('-b', '-B', '--orphan')) return reset
  // The first may be a revision or a path. A revision matches no changed file, and one that is unknown could be any.
  const [first, ...others] = operands
  return [among(first?.kind === 'unknown' ? [] : operands.slice(0, 1), 'unstaged'), among(others, 'changes')]
}

function restore(args: Arguments): Target[] {
  const isStaged = args.has('-S', '--staged')
  if ((isStaged && !args.has('-W', '--worktree')) || args.has('--ours', '--theirs')) return []
  return args.has(FROM_FILE) ? [CHANGES] : [among(args.operands, isStaged ? 'changes' : 'unstaged')]
}

function clean(args: Arguments): Target[] {
  if (args.has('-n', '--dry-run')) return []
  const layers: Layer[] = args.has('-X') ? ['ignored'] : args.has('-x') ? ['untracked', 'ignored'] : ['untracked']
  const {operands} = args
  const filesOnly = operands.length === 0 && !args.has('-d')
  return [{kind: 'files', layers, paths: operands.length > 0 ? operands : [literal('.')], filesOnly, isPathspec: true}]
}

function branch(args: Arguments): Target[] {
  const {operands} = args
  if (args.has('-r', '--remotes')) return []
  if (args.has('-D') || (args.has('-d', '--delete') && isForced(args)))
    return when(operands.length, {kind: 'commits', branches: operands})
  if (args.has('-M', '-C') || (args.has('-m', '--move', '-c', '--copy') && isForced(args)))
    return moved(operands.at(-1), operands.at(-2))
  return isForced(args) ? moved(operands[0], operands[1]) : []
}

const SUBCOMMANDS: Readonly<Record<string, Subcommand>> = {
  reset: {
    targets: (args) =>
      when(args.has('--hard'), CHANGES, {kind: 'commits', branches: [], keeping: verbOf(args) || 'HEAD'}),
  },
  checkout: {valued: '-b -B --orphan', targets: checkout},
  switch: {
    valued: '-c -C --create --force-create',
    targets: (args) => [
      ...when(isForced(args) || args.has('--discard-changes'), CHANGES),
      ...moved(args.value('-C', '--force-create'), args.operands[0]),
    ],
  },
  restore: {valued: '-s --source', targets: restore},
  clean: {valued: '-e --exclude', targets: clean},
  rm: {
    targets: (args) =>
      args.has('-n', '--dry-run', '--cached')
        ? []
        : [{kind: 'edit', paths: args.operands}, ...when(isForced(args), among(args.operands, 'changes'))],
  },
  mv: {
    targets: (args) => [
      {kind: 'edit', paths: args.operands},
      ...args.operands
        .slice(-1)
        .flatMap((path) => when(isForced(args), {kind: 'overwrite', path, sources: args.operands.slice(0, -1)})),
    ],
  },
  stash: {targets: (args) => when(['drop', 'clear'].includes(verbOf(args)), {kind: 'stashes'})},
  branch: {targets: branch},
  'update-ref': {
    valued: '-m',
    targets: (args) => {
      const [ref, to] = args.operands
      if (ref?.value === 'refs/stash') return [{kind: 'stashes'}]
      if (args.has('--stdin')) return [HISTORY]
      const branches = ref && ref.value !== 'HEAD' ? [ref] : []
      return [{kind: 'commits', branches, keeping: args.has('-d') ? undefined : to?.value}]
    },
  },
  worktree: {
    targets: (args) =>
      when(verbOf(args) === 'remove' && isForced(args), {
        kind: 'files',
        layers: ['all'],
        paths: args.operands.slice(1),
      }),
  },
  submodule: {
    targets: (args) => {
      const paths = args.operands.length > 1 ? args.operands.slice(1) : undefined
      return when(isForced(args) && ['deinit', 'update'].includes(verbOf(args)), {
        kind: 'files',
        layers: ['changes'],
        paths,
      })
    },
  },
  'read-tree': {targets: (args) => when(args.has('--reset') && args.has('-u'), CHANGES)},
  'checkout-index': {
    targets: (args) =>
      when(isForced(args), among(args.has('-a', '--all', '--stdin') ? [literal('.')] : args.operands, 'unstaged')),
  },
  reflog: {targets: (args) => when(['expire', 'delete', 'drop'].includes(verbOf(args)), HISTORY)},
  gc: {targets: (args) => when(args.value('--prune') && args.value('--prune')?.value !== 'never', HISTORY)},
  prune: {targets: (args) => when(!args.has('-n', '--dry-run'), HISTORY)},
  'filter-branch': {targets: () => [HISTORY]},
  'filter-repo': {targets: () => [HISTORY]},
}

const OWN_FLAGS_WITH_VALUES = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'])

/** Takes off git's own flags. `folders` are those of each `-C`, in order. */
export function gitCommand(args: readonly Word[]): {folders: Word[]; words: Word[]} {
  const words = [...args]
  const folders: Word[] = []
  while (words[0]?.value.startsWith('-')) {
    const flag = words.shift()?.value ?? ''
    const value = OWN_FLAGS_WITH_VALUES.has(flag) ? words.shift() : undefined
    if (flag === '-C' && value) folders.push(value)
  }
  return {folders, words}
}

/** Undefined if the subcommand is none of those that can discard work, and so may be an alias of one. */
export function gitTargets([name, ...args]: readonly Word[]): Target[] | undefined {
  const subcommand = name && Object.hasOwn(SUBCOMMANDS, name.value) ? SUBCOMMANDS[name.value] : undefined
  return subcommand?.targets(readArguments(args, subcommand.valued))
}
