import type {RunContext} from '@terminal221b/contracts'
import {GIT_SAFETY_ARGS, gitEnvironment} from '../git/invocation.ts'
import {type CommandHost, trustedProgram} from '../sandbox/command-host.ts'
import {decodeBytes} from '../text/stray-bytes.ts'
import {memoryOf} from '../sandbox/memory.ts'
import type {HostInfo} from './host-info.ts'
import type {SshLink} from './ssh-link.ts'
import {RemoteDisk} from './remote-disk.ts'
import {call} from './shell.ts'

export interface RemoteTarget {
  readonly link: SshLink
  readonly info: HostInfo
  readonly folder: string
}

type RemoteHost = CommandHost & {readonly disk: RemoteDisk}

/** A command that runs a program with these variables and no others. */
export function withEnvironment(env: RunContext['env'], argv: readonly string[]): string {
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [`${name}=${value}`]))
  // env would take a program with = in its path for one more variable.
  return call('env -i', ...variables, ...(argv[0]?.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh'] : []), ...argv)
}

/** Its disk keeps every answer, so make a new one for each command. */
export function remoteHost({link, info, folder}: RemoteTarget, context: RunContext, signal?: AbortSignal): RemoteHost {
  const host: RemoteHost = {
    ...{env: info.env, directories: info.directories, config: context.config, outbound: context.outbound},
    memory: memoryOf(context),
    workspace: {root: folder},
    disk: new RemoteDisk(link, signal),
    programFolders: [],
    async askGit(args) {
      const git = await trustedProgram('git', host)
      if (!git) return ''
      const command = withEnvironment(gitEnvironment(info.env), [git, ...GIT_SAFETY_ARGS, ...args])
      return decodeBytes(await host.disk.outputOf(`cd / && ${command}`))
    },
  }
  return host
}
