// The repository that a workspace belongs to may keep its files outside it: that of a linked worktree, of a submodule,
// or of a monorepo's package. A commit must write there.
import {dirname, join, relative, resolve} from 'node:path'
import {type GitFolders, gitFoldersOf, textOf} from '../../git/folders.ts'
import {ancestorsOf, type Disk, flatMapAll, isWithin} from '../../storage/disk.ts'
import type {CommandHost} from '../command-host.ts'

export interface Checkout extends GitFolders {
  /** The top of its work tree: the root, or a folder above. */
  readonly top: string
  /** Why its git folders, where they lie outside the root, are not the workspace's to write. */
  readonly foreign?: 'copy' | 'home' | 'ignored' | 'unlinked'
}

/** The work tree that a linked worktree's git folder says it serves. */
export async function workTreeNamedBy(folder: string, disk: Disk): Promise<string | undefined> {
  const pointer = (await textOf(join(folder, 'gitdir'), disk)).trim()
  return pointer ? disk.realPath(dirname(resolve(folder, pointer))) : undefined
}

/** Anyone can write a `.git` that points at a repository. Only git, run by its owner, writes the link back. */
async function linksBack({top, own, common}: Checkout, host: CommandHost): Promise<boolean> {
  if (own !== common)
    return dirname(own) === join(common, 'worktrees') && (await workTreeNamedBy(own, host.disk)) === top
  if (own === join(top, '.git')) return true
  const named = await host.askGit(['config', '-z', '--file', join(own, 'config'), 'core.worktree'])
  return named !== '' && (await host.disk.realPath(resolve(own, named.slice(0, -1)))) === top
}

async function whyForeign(checkout: Checkout, root: string, host: CommandHost): Promise<Checkout['foreign']> {
  const {top, own, common} = checkout
  if (isWithin(own, root) && isWithin(common, root)) return undefined
  if (root !== host.workspace.root) return 'copy'
  if (!(await linksBack(checkout, host))) return 'unlinked'
  if (top === root) return undefined
  const [home = host.directories.home, ignored] = await Promise.all([
    host.disk.realPath(host.directories.home),
    host.askGit(['-C', top, 'check-ignore', '--', `./${relative(top, root)}`]),
  ])
  return isWithin(home, top) ? 'home' : ignored ? 'ignored' : undefined
}

export async function findCheckout(root: string, host: CommandHost): Promise<Checkout | undefined> {
  const [nearest] = await flatMapAll([root, ...ancestorsOf(root)], async (top) => {
    const folders = await gitFoldersOf(join(top, '.git'), host.disk)
    return folders ? [{top, ...folders}] : []
  })
  return nearest && {...nearest, foreign: await whyForeign(nearest, root, host)}
}
