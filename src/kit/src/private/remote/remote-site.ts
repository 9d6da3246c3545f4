import type {RunContext} from '@terminal221b/contracts'
import {GIT_SAFETY_ARGS, gitEnvironment} from '../git/invocation.ts'
import {type Site, trustedProgram} from '../sandbox/site.ts'
import type {Host} from './host.ts'
import type {Link} from './link.ts'
import {RemoteDisk} from './remote-disk.ts'
import {call} from './shell.ts'

export interface Place {
  readonly link: Link
  readonly host: Host
  readonly folder: string
}

export type RemoteSite = Site & {readonly disk: RemoteDisk}

/** A command that runs a program with these variables and no others. */
export function withEnvironment(env: RunContext['env'], argv: readonly string[]): string {
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]))
  // env would take a program with = in its path for one more variable.
  return call('env -i', ...variables, ...(argv[0]?.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh'] : []), ...argv)
}

/** One look at the remote machine. Use it inside its disk's `settle`. */
export function remoteSite(
  {link, host, folder}: Place,
  {config, outbound}: RunContext,
  signal?: AbortSignal,
): RemoteSite {
  const site: RemoteSite = {
    ...{env: host.env, directories: host.directories, config, outbound},
    workspace: {root: folder},
    disk: new RemoteDisk(link, signal),
    programFolders: [],
    askGit(args) {
      const git = trustedProgram('git', site)
      if (!git) return ''
      const command = withEnvironment(gitEnvironment(host.env), [git, ...GIT_SAFETY_ARGS, ...args])
      return site.disk.outputOf(`cd / && ${command}`).toString()
    },
  }
  return site
}
