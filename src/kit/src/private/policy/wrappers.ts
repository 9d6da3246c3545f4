// Commands that run another command, which is judged in its own right.
import {basename, dirname} from 'node:path'
import {FIND_PRIMARIES} from './read-only-commands.ts'
import {type FlagTable, readOptions} from './options.ts'
import type {Word} from './words.ts'

export interface Unwrapped {
  readonly commands?: readonly (readonly Word[])[]
  readonly script?: Word
  readonly assigned?: readonly string[]
  /** Files or folders that it looks at. */
  readonly names?: readonly Word[]
  /** It does nothing of note but run them. */
  readonly isTransparent: boolean
  /** An argument that was not understood, and after which the command could start anywhere. */
  readonly unknown?: string
}

interface Wrapper {
  readonly flags?: FlagTable
  /** Operands of its own, before the command. */
  readonly skip?: number
  readonly isTransparent?: true
}

const WRAPPERS: Readonly<Record<string, Wrapper>> = {
  env: {flags: '-i -u= --ignore-environment --unset=', isTransparent: true},
  time: {flags: '-pv', isTransparent: true},
  timeout: {flags: '-v -s= -k= --signal= --kill-after= --preserve-status --foreground', skip: 1, isTransparent: true},
  nice: {flags: '-# -n= --adjustment=', isTransparent: true},
  stdbuf: {flags: '-i= -o= -e=', isTransparent: true},
  command: {flags: '-p', isTransparent: true},
  xargs: {
    flags: '-0rtx -n= -L= -P= -d= -I= -s= --null --no-run-if-empty --max-args= --max-procs=',
    isTransparent: true,
  },
  builtin: {},
  exec: {flags: '-cl -a='},
  nohup: {},
  setsid: {flags: '-cfw'},
  ionice: {flags: '-t -c= -n='},
  flock: {flags: '-sxnu -w=', skip: 1},
  chroot: {skip: 1},
  busybox: {},
  strace: {flags: '-cf -e= -o='},
  sudo: {flags: '-AbEHiknPSs -u= -g= -D= --user= --group= --preserve-env?'},
  doas: {flags: '-n -u='},
  npx: {flags: '-y -p= --yes --no --no-install --package='},
  'npm exec': {flags: '-y --yes --no --package='},
  'pnpm exec': {},
  'uv run': {flags: '--with= --frozen --locked'},
  'poetry run': {},
  'bundle exec': {},
}

const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash', 'su'])
/** What another shell would read differently from bash, and so from our parser. */
const BASH_ONLY = /\$['"[]|&>|\[\[|\(\(|[<>]\(|\|&|<<<|\{/
const SYSTEM_FOLDERS = new Set(['/bin', '/usr/bin', '/usr/local/bin'])
const FED: Word = {text: '', value: '', kind: 'fed', patterns: ['{}']}

/** The name that the tables know a program by. `./ls` is not ls. */
export function programOf({kind, value}: Word): string | undefined {
  if (kind !== 'literal') return undefined
  return !value.includes('/') || SYSTEM_FOLDERS.has(dirname(value)) ? basename(value) : undefined
}

const feeding = (words: readonly Word[], marker: string): Word[] =>
  words.map((word) => (word.value.includes(marker) ? {...word, kind: 'fed'} : word))

function unwrapFind(args: readonly Word[]): Unwrapped {
  const start = args.findIndex(({value}) => /^[-(!]/.test(value))
  const commands: Word[][] = []
  let isTransparent = args.every(({kind}) => kind === 'literal')
  for (let index = start === -1 ? args.length : start; index < args.length; index++) {
    const primary = args[index]?.value ?? ''
    if (/^-(exec|ok)(dir)?$/.test(primary)) {
      const rest = args.slice(index + 1)
      const end = rest.findIndex(({value}, at) => value === ';' || (value === '+' && rest[at - 1]?.value === '{}'))
      commands.push(feeding(end === -1 ? rest : rest.slice(0, end), '{}'))
      isTransparent &&= primary === '-exec'
      index += end === -1 ? rest.length : end + 1
    } else if (Object.hasOwn(FIND_PRIMARIES, primary)) index += FIND_PRIMARIES[primary] ?? 0
    else isTransparent = false
  }
  return {commands, names: start === -1 ? args : args.slice(0, start), isTransparent}
}

function unwrapShell(shell: string, args: readonly Word[]): Unwrapped | undefined {
  const at = args.findIndex(({value}) => /^-[a-z]*c[a-z]*$/.test(value))
  const script = at === -1 ? undefined : args.slice(at + 1).find(({value}) => !/^[-+]/.test(value))
  if (!script) return undefined
  const isPlain = args.length === 2 && /^-[ceu]+$/.test(args[0]?.value ?? '') && script.kind === 'literal'
  return {script, isTransparent: isPlain && (shell === 'bash' || (shell === 'sh' && !BASH_ONLY.test(script.value)))}
}

function joined(args: readonly Word[]): Word {
  const value = args.map((word) => word.value).join(' ')
  return {text: value, value, kind: 'unknown', patterns: [value]}
}

/** Undefined if the command wraps nothing. It is recognised wherever it is installed, so that a deny rule holds. */
export function unwrap([first, ...rest]: readonly Word[]): Unwrapped | undefined {
  const name = basename(first?.value ?? '')
  if (name === 'find') return unwrapFind(rest)
  if (SHELLS.has(name)) return unwrapShell(name, rest)
  if (name === 'eval' || name === 'trap')
    return {script: joined(name === 'eval' ? rest : rest.slice(0, 1)), isTransparent: false}
  if (name === 'watch') return {script: joined(readOptions(rest, '-dtegx -n=', true).operands), isTransparent: false}
  if (name === 'env' && rest[0]?.value === '-S') return {script: joined(rest.slice(1)), isTransparent: false}
  if (name === 'command' && /^-[vV]$/.test(rest[0]?.value ?? '')) return undefined

  const key = [name, `${name} ${rest[0]?.value}`].find((candidate) => Object.hasOwn(WRAPPERS, candidate))
  const wrapper = key === undefined ? undefined : WRAPPERS[key]
  if (!wrapper) return undefined
  const args = key === name ? rest : rest.slice(1)
  const {flags, operands, unknown} = readOptions(args, wrapper.flags ?? '', true)
  const own =
    name === 'env' || name === 'sudo' ? operands.findIndex(({value}) => !value.includes('=')) : (wrapper.skip ?? 0)
  const command = own === -1 ? [] : operands.slice(own)
  const marker = flags.findLast((flag) => flag.name === '-I')?.value?.value
  const isKnown = args.slice(0, args.length - command.length).every(({kind}) => kind === 'literal')
  return {
    commands:
      command.length === 0
        ? []
        : [name === 'xargs' ? [...(marker ? feeding(command, marker) : command), FED] : command],
    assigned: wrapper.skip ? [] : operands.slice(0, Math.max(own, 0)).map(({value}) => value.split('=')[0] ?? ''),
    // `command cd` would move the shell without our following it.
    isTransparent:
      wrapper.isTransparent === true && isKnown && !unknown && command.length > 0 && command[0]?.value !== 'cd',
    unknown,
  }
}
