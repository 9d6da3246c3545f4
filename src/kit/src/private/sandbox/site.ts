import {spawnSync} from 'node:child_process'
import {delimiter, dirname, isAbsolute, join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {GIT_SAFETY_ARGS, gitEnvironment} from '../git/invocation.ts'
import {type Disk, localDisk} from '../storage/disk.ts'
import {isWithin} from './layers.ts'

/** The machine that a command runs on. The environment, the folders and the root are that machine's. */
export interface Site extends Pick<RunContext, 'env' | 'directories' | 'config' | 'outbound'> {
  readonly workspace: {readonly root: string}
  readonly disk: Disk
  /** Folders of programs that need not be on PATH. */
  readonly programFolders: readonly string[]
  /** Git's output, which is empty if there is no git or no repository. */
  askGit(args: readonly string[]): string
}

/** The first on PATH that a command cannot have written: one in the workspace, as in node_modules/.bin, is passed over. */
export function trustedProgram(name: string, {env, workspace, disk}: Site): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  const isOutside = (path: string): boolean => !isWithin(disk.realPath(path) ?? path, workspace.root)
  return folders
    .filter(isOutside)
    .map((folder) => join(folder, name))
    .find((path) => disk.permits(path, 'execute') && isOutside(path))
}

export function localSite({env, directories, config, outbound, workspace}: RunContext): Site {
  const site: Site = {
    ...{env, directories, config, outbound, workspace},
    disk: localDisk,
    programFolders: [dirname(process.execPath)],
    askGit(args) {
      const git = trustedProgram('git', site)
      const options = {cwd: '/', env: gitEnvironment(env), encoding: 'utf8', timeout: 30_000} as const
      return (git && spawnSync(git, [...GIT_SAFETY_ARGS, ...args], options).stdout) || ''
    },
  }
  return site
}
