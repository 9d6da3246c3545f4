import {posix} from 'node:path'
import {CliError, type Directories, type Environment} from '@terminal221b/contracts'
import {directoriesOf} from '../directories.ts'
import type {SshLink} from './ssh-link.ts'
import {TOOLS} from './shell.ts'

/** What the remote machine says of itself. */
export interface HostInfo {
  readonly system: string
  /** As Node names it. */
  readonly arch: string
  readonly umask: number
  /** That of `ssh HOST COMMAND`. */
  readonly env: Environment
  readonly directories: Directories
  /** Holds a running command's and a running write's few files. The sandbox hides it, and no change may touch it. */
  readonly ownFolder: string
}

const ARCHITECTURES: Readonly<Record<string, string>> = {x86_64: 'x64', amd64: 'x64', aarch64: 'arm64'}

const DESCRIBE = `for tool in ${TOOLS.join(' ')}; do command -v $tool >/dev/null || printf '%s ' $tool; done; next
uname -sm; next
umask; next
cd -P "$HOME" && printf %s "$PWD"; next
printf %s "$login_path"; next
printf %s "$login_locale"; next
awk -v mark="$mark" 'BEGIN { for (name in ENVIRON) printf "%s=%s%s/", name, ENVIRON[name], mark }'; :`

export async function describeHost(link: SshLink, signal: AbortSignal): Promise<HostInfo> {
  const [missing, uname = '', umask = '', home = '', PATH, locale, ...variables] = (
    await link.ask(DESCRIBE, signal)
  ).map(String)
  if (missing) {
    throw new CliError('program_missing', `${link.host} lacks these programs: ${missing.trim()}.`, [
      'Install coreutils, diffutils, findutils and awk there, or BusyBox.',
    ])
  }
  if (!posix.isAbsolute(home)) throw new CliError('not_found', `The account on ${link.host} has no home folder.`)
  const pairs = variables.flatMap((row) => (/^\w+=/.test(row) ? [row.split(/=(.*)/s, 2) as [string, string]] : []))
  // The last three are our own shell's.
  const env = {...Object.fromEntries(pairs), PATH, LC_ALL: locale || undefined, PWD: undefined}
  const [system = '', machine = ''] = uname.trim().toLowerCase().split(' ')
  const directories = directoriesOf({...env, HOME: home})
  return {
    ...{system, env, directories},
    arch: ARCHITECTURES[machine] ?? machine,
    umask: Number.parseInt(umask, 8),
    ownFolder: `${directories.state}/remote`,
  }
}
