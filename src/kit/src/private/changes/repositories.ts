import {join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {type GitFolders, gitFoldersOf, textOf} from '../git/folders.ts'
import {type GitContext, type GitOptions, tryAnyGit} from '../git/invocation.ts'
import {createProcesses} from '../processes.ts'
import {localHost, trustedProgram} from '../sandbox/command-host.ts'
import {folderOf, type Survey} from '../sandbox/survey.ts'
import {ancestorsOf, flatMapAll, localDisk, resolveAll} from '../storage/disk.ts'
import {decodeBytes} from '../text/stray-bytes.ts'

/** A work tree in the workspace, or the one around it. */
export interface Repository extends GitFolders {
  /** From the workspace's root. Empty for the root's own repository, and for the one around it. */
  readonly top: string
}

/** Not the run's git: one in the workspace is passed over, and what a command changed is recorded after Ctrl+C too. */
export async function steadyGit(context: RunContext): Promise<GitContext> {
  const program = await trustedProgram('git', localHost(context))
  const env = {PATH: program ? join(program, '..') : ''}
  const processes = createProcesses({env, signal: new AbortController().signal})
  return {env: context.env, workspace: context.workspace, processes}
}

/** Git's output in a repository. Undefined if there is no git, or it fails. */
export async function askIn(
  {top}: Pick<Repository, 'top'>,
  args: readonly string[],
  context: GitContext,
  options: GitOptions = {},
): Promise<Uint8Array | undefined> {
  const result = await tryAnyGit(context, args, {...options, cwd: join(context.workspace.root, top)}).catch(() => {})
  return result?.status === 0 ? result.stdout : undefined
}

export const rowsOf = (output: Uint8Array | undefined): string[] =>
  output ? decodeBytes(output).split('\0').slice(0, -1) : []

/** Outermost first. */
export async function repositoriesIn(root: string, {repositories}: Survey): Promise<Repository[]> {
  const found = async (top: string, path: string): Promise<Repository[]> => {
    const folders = await gitFoldersOf(path, localDisk)
    return folders ? [{top, ...folders}] : []
  }
  const marks = repositories.filter((path) => /(^|\/)\.git$/.test(path))
  const inside = await flatMapAll(marks, (path) => found(folderOf(path), join(root, path)))
  if (inside[0]?.top === '') return inside
  const outer = ancestorsOf(root).map((folder) => join(folder, '.git'))
  const [around] = await resolveAll(outer, localDisk)
  return [...(around ? await found('', around.path) : []), ...inside]
}

/** Changes with a commit, a reset or a change of branch. */
export async function headOf({own, common}: Repository): Promise<string> {
  const head = await textOf(join(own, 'HEAD'), localDisk)
  const branch = /^ref: (refs\/\S+)/.exec(head)?.[1]
  if (!branch) return head
  const packed = async (): Promise<string> => {
    const rows = (await textOf(join(common, 'packed-refs'), localDisk)).split('\n')
    return rows.find((row) => row.endsWith(` ${branch}`))?.split(' ')[0] ?? ''
  }
  const table = await textOf(join(common, 'reftable/tables.list'), localDisk)
  return head + ((await textOf(join(common, branch), localDisk)).trim() || table || (await packed()))
}
