import {spawnSync} from 'node:child_process'
import {userInfo} from 'node:os'
import {delimiter, dirname, isAbsolute, join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {GIT_SAFETY_ARGS, gitEnvironment} from '../git/invocation.ts'
import {exactly} from '../processes.ts'
import {type Disk, flatMapAll, isWithin, localDisk, orUndefined} from '../storage/disk.ts'
import {decodeBytes} from '../text/stray-bytes.ts'
import {memoryOf, type SandboxMemory} from './memory.ts'

/** The machine that a command runs on. The environment, the folders and the root are that machine's. */
export interface CommandHost extends Pick<RunContext, 'env' | 'directories' | 'config' | 'outbound'> {
  readonly workspace: {readonly root: string}
  readonly disk: Disk
  readonly memory: SandboxMemory
  /** The account's home folder, which HOME need not name. */
  readonly accountHome?: string
  /** Folders of programs that need not be on PATH. */
  readonly programFolders: readonly string[]
  /** Git's output, which is empty if there is no git or no repository. */
  askGit(args: readonly string[]): Promise<string>
}

/** The first on PATH that a command cannot have written: one in the workspace, as in node_modules/.bin, is passed over. */
export async function trustedProgram(name: string, {env, workspace, disk}: CommandHost): Promise<string | undefined> {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  const isOutside = async (path: string): Promise<boolean> =>
    !isWithin((await disk.realPath(path)) ?? path, workspace.root)
  const [first] = await flatMapAll(folders, async (folder) => {
    const path = join(folder, name)
    const checks = await Promise.all([isOutside(folder), isOutside(path), disk.permits(path, 'execute')])
    return checks.every(Boolean) ? [path] : []
  })
  return first
}

export function localHost(context: RunContext): CommandHost {
  const {env, directories, config, outbound, workspace} = context
  let finding: Promise<string | undefined> | undefined
  const host: CommandHost = {
    ...{env, directories, config, outbound, workspace, memory: memoryOf(context)},
    disk: localDisk,
    accountHome: orUndefined(() => userInfo().homedir),
    programFolders: [dirname(process.execPath)],
    async askGit(args) {
      const git = await (finding ??= trustedProgram('git', host))
      const options = {cwd: '/', env: gitEnvironment(env), timeout: 30_000}
      // t221b:allow[js-shell-command] `exactly` quotes every word that it gives a shell.
      const output = git && spawnSync(...exactly(git, [...GIT_SAFETY_ARGS, ...args]), options).stdout
      return output ? decodeBytes(output) : ''
    },
  }
  return host
}
