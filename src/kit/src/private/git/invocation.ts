import {devNull} from 'node:os'
import {CliError, type Environment, type ProcessResult, type RunContext} from '@terminal221b/contracts'
import {decodeText} from '../text/decode.ts'
import {MB} from '../text/sizes.ts'
import {safeDirectoryEnvironment} from './ownership.ts'

/** Keeps a repository's own config from making git run a hook or a monitor, or reach the network. */
export const GIT_SAFETY_CONFIG: readonly string[] = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'protocol.allow=never',
  'gc.auto=0',
  'maintenance.auto=false',
  'log.showSignature=false',
]

export const GIT_SAFETY_ARGS: readonly string[] = GIT_SAFETY_CONFIG.flatMap((setting) => ['-c', setting])

const INHERITED = [
  'PATH',
  'HOME',
  'XDG_CONFIG_HOME',
  'TMPDIR',
  'SystemRoot',
  'GIT_CONFIG_GLOBAL',
  'GIT_CONFIG_SYSTEM',
  'GIT_CONFIG_NOSYSTEM',
  // Under sudo, git trusts the checkouts of the user who ran it.
  'SUDO_UID',
]

/** Leaves out GIT_DIR and its kin, so that git finds the repository from its working directory. */
export function gitEnvironment(env: Environment): Environment {
  return {
    ...Object.fromEntries(INHERITED.filter((name) => env[name] !== undefined).map((name) => [name, env[name]])),
    ...safeDirectoryEnvironment(env),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  }
}

export interface GitOptions {
  /** The workspace, if absent. */
  readonly cwd?: string
  readonly env?: Environment
  readonly input?: string | Uint8Array
  readonly timeoutMs?: number
}

export type GitContext = Pick<RunContext, 'env' | 'processes' | 'workspace'>

/** Runs any git command, and leaves its status to the caller. Diff commands still need `--no-textconv --no-ext-diff`. */
export function tryAnyGit(
  context: GitContext,
  args: readonly string[],
  options: GitOptions = {},
): Promise<ProcessResult> {
  const {cwd = context.workspace.root} = options
  // A name that is not UTF-8 can be an argument, but not the folder in which Node starts a program.
  const isPlain = cwd.isWellFormed()
  return context.processes.run('git', [...GIT_SAFETY_ARGS, ...(isPlain ? [] : ['-C', cwd]), ...args], {
    cwd: isPlain ? cwd : '/',
    env: {...gitEnvironment(context.env), ...options.env},
    input: options.input,
    timeoutMs: options.timeoutMs ?? 600_000,
    maxOutputBytes: 512 * MB,
  })
}

/** Throws `program_failed` with git's own reason. */
export function outputOf({status, stdout, stderr}: ProcessResult, args: readonly string[]): Uint8Array {
  if (status !== 0) throw new CliError('program_failed', `git ${args[0]} failed: ${decodeText(stderr).trim()}`)
  return stdout
}

export async function anyGit(context: GitContext, args: readonly string[], options?: GitOptions): Promise<Uint8Array> {
  return outputOf(await tryAnyGit(context, args, options), args)
}

/** Turns off the filters that git would run on working files. Each is a program, and Git LFS's would use the network. */
export async function withoutFilters(context: GitContext, cwd?: string): Promise<Environment> {
  const {stdout} = await tryAnyGit(context, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'], {cwd})
  const keys = decodeText(stdout).split('\0').filter(Boolean)
  const blanked = keys.flatMap((key, index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, ''],
  ])
  return {...Object.fromEntries(blanked), GIT_CONFIG_COUNT: String(keys.length)}
}
