// What the programs that remove, move and overwrite files would do away with.
import {literal, type Word} from '../words.ts'
import {type Arguments, readArguments, type Target} from './target.ts'

const removal = (paths: readonly Word[]): Target => ({kind: 'files', layers: ['all'], paths})
const overwrites = (paths: readonly Word[]): Target[] => paths.map((path) => ({kind: 'overwrite', path}))
const edits = (paths: readonly Word[]): Target[] => [{kind: 'edit', paths}]

function placing(kind: 'move' | 'overwrite', args: Arguments): Target[] {
  const folder = args.value('-t', '--target-directory')
  const path = folder ?? args.operands.at(-1)
  const sources = folder ? args.operands : args.operands.slice(0, -1)
  if (!path || sources.length === 0) return []
  return args.has('-n', '--no-clobber', '-b', '--backup') ? edits([path]) : [{kind, path, sources}]
}

const PLACING = '-t --target-directory -S --suffix'

/** What a `find` would match. Its names narrow that only if each of its alternatives has one. */
export function foundBy(args: readonly Word[]): Target {
  const rest = args.filter(({value}) => !/^-[HLP]$/.test(value))
  const start = rest.findIndex(({value}) => /^[-(!]/.test(value))
  const paths = start === -1 ? rest : rest.slice(0, start)
  const values = rest.slice(paths.length).map(({value}) => value)
  const alternatives: {names: string[]; removesNothing?: boolean}[] = [{names: []}]
  for (const [index, value] of values.entries()) {
    const current = alternatives.at(-1) ?? {names: []}
    const isNegated = ['!', '-not'].includes(values[index - 1] ?? '')
    if (value === '(' && isNegated) return removal(paths.length > 0 ? paths : [literal('.')])
    if (value === '-o' || value === '-or') alternatives.push({names: []})
    else if (/^-i?name$/.test(value) && !isNegated) current.names.push(values[index + 1] ?? '*')
    else if (value === '-empty' && !isNegated) current.removesNothing = true
    else if (value === '-prune') current.removesNothing = values[index + 1] === '-o'
  }
  const open = alternatives.filter(({removesNothing}) => !removesNothing)
  const names = open.every((each) => each.names.length > 0) ? open.flatMap((each) => each.names) : undefined
  return {kind: 'files', layers: ['all'], paths: paths.length > 0 ? paths : [literal('.')], names}
}

export function fileTargets(program: string, args: readonly Word[]): Target[] {
  switch (program) {
    case 'rm':
    case 'unlink':
    case 'rimraf':
      return [removal(readArguments(args).operands)]
    case 'shred':
      return [removal(readArguments(args, '-n -s').operands)]
    case 'find':
      return args.some(({value}) => value === '-delete') ? [foundBy(args)] : []
    case 'mv':
      return placing('move', readArguments(args, PLACING))
    case 'cp':
      return placing('overwrite', readArguments(args, PLACING))
    case 'install':
      return placing('overwrite', readArguments(args, `${PLACING} -m -o -g`))
    case 'ln': {
      const read = readArguments(args, PLACING)
      return read.has('-f', '--force') ? placing('overwrite', read) : edits(read.operands.slice(1))
    }
    case 'rsync': {
      const read = readArguments(args, '-e -f --exclude --include --filter')
      if (read.has('-n', '--dry-run')) return []
      return args.some(({value}) => value.startsWith('--del'))
        ? [removal(read.operands.slice(-1))]
        : placing('overwrite', read)
    }
    case 'truncate':
      return overwrites(readArguments(args, '-s --size -r --reference').operands)
    case 'tee': {
      const read = readArguments(args)
      return read.has('-a', '--append') ? edits(read.operands) : overwrites(read.operands)
    }
    case 'dd':
      return overwrites(
        args.flatMap((word) => (word.value.startsWith('of=') ? [{...word, value: word.value.slice(3)}] : [])),
      )
    case 'sed':
    case 'perl': {
      const read = readArguments(args, '-e')
      return read.has('-i', '--in-place') ? edits(read.operands) : []
    }
    default:
      return []
  }
}
