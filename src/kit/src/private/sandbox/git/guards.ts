// Git runs what its hooks and config say, outside any sandbox, the next time the user or their editor calls it.
import {basename, dirname, join, resolve} from 'node:path'
import {commonFolderOf, gitFolderOf, gitFoldersOf} from '../../git/folders.ts'
import {type Disk, flatMapAll, isWithin, namesIn, resolveAll} from '../../storage/disk.ts'
import type {CommandHost} from '../command-host.ts'
import type {Placeholder} from '../placeholders.ts'
import {listAll, surveyOf} from '../survey.ts'
import {type Checkout, workTreeNamedBy} from './checkout.ts'

/** The parts of a job that say where git may write. */
export interface GitBounds {
  readonly root: string
  readonly writable: readonly string[]
  readonly background: boolean
}

export interface GitGuards {
  /** Paths to keep read-only, each with what stands there meanwhile if it is absent. */
  readonly guarded: Placeholder[]
  /** The git folders outside the root that are the workspace's own to write. */
  readonly outer: string[]
  /** The root, those, and the granted paths. */
  readonly areas: string[]
  /** Every git folder in the areas. */
  readonly gitFolders: string[]
  /** Each `.git` and bare repository that uses one. */
  readonly repositories: string[]
}

const isInAny = (path: string, areas: readonly string[]): boolean => areas.some((area) => isWithin(path, area))
const exists = async (path: string, disk: Disk): Promise<boolean> => (await disk.realPath(path)) !== undefined
const childrenOf = async (folder: string, disk: Disk): Promise<string[]> =>
  (await namesIn(folder, disk)).map((name) => join(folder, name))

/** The folder, and those of its submodules and linked worktrees. A submodule's name may hold slashes. */
async function withNested(folder: string, disk: Disk): Promise<string[]> {
  const isGitFolder = await exists(join(folder, 'HEAD'), disk)
  const inside = isGitFolder
    ? ['modules', 'worktrees'].map((name) => join(folder, name))
    : await childrenOf(folder, disk)
  const unlinked = (await resolveAll(inside, disk)).filter(({path, real}) => path === real)
  return [...(isGitFolder ? [folder] : []), ...(await flatMapAll(unlinked, ({path}) => withNested(path, disk)))]
}

/** Every git folder in the areas that these repositories use. */
export async function gitFoldersIn(
  areas: readonly string[],
  repositories: readonly string[],
  disk: Disk,
): Promise<string[]> {
  const all = await flatMapAll(repositories, async (repository) => {
    const folders = await gitFoldersOf(repository, disk)
    const used = folders ? [...new Set([folders.own, folders.common])].filter((each) => isInAny(each, areas)) : []
    return flatMapAll(used, (folder) => withNested(folder, disk))
  })
  return [...new Set(all)]
}

/** Those found in the root, those in the granted folders, and the one that holds the root. */
export async function repositoriesIn(
  {root, writable}: GitBounds,
  found: readonly string[],
  checkout: Checkout | undefined,
  disk: Disk,
): Promise<string[]> {
  const granted = await flatMapAll(writable, async (folder) =>
    surveyOf(await listAll(folder, disk, Infinity)).repositories.map((path) => join(folder, path)),
  )
  const enclosing = checkout ? [join(checkout.top, '.git')] : []
  return [...new Set([...found.map((path) => join(root, path)), ...granted, ...enclosing])]
}

/** The hooks folder and the files that the config takes in. */
async function configuredPaths(folder: string, workTree: string, host: CommandHost): Promise<Placeholder[]> {
  const keys = String.raw`^(core\.hookspath|include(if\..*)?\.path)$`
  const listing = await host.askGit([
    '--git-dir',
    folder,
    'config',
    '-z',
    '--show-origin',
    '--type=path',
    '--get-regexp',
    keys,
  ])
  return [...listing.matchAll(/file:([^\0]+)\0([^\n]+)\n([^\0]+)\0/g)].map(([, file = '', key, value = '']) =>
    key === 'core.hookspath'
      ? // Husky's hooks, in .husky/_, run the scripts in the folder above them.
        {path: resolve(workTree, value.replace(/(\.husky)\/_\/?$/, '$1'))}
      : {path: resolve(dirname(file), value), contents: ''},
  )
}

/** A hook that is a link runs whatever its target holds. */
async function withLinkedHooks(hooks: Placeholder, disk: Disk): Promise<Placeholder[]> {
  const each = await resolveAll(await childrenOf(hooks.path, disk), disk)
  return [hooks, ...each.map(({real}) => ({path: real}))]
}

async function ownFiles(folder: string, disk: Disk): Promise<Placeholder[]> {
  // `commondir` sends git to another folder's config and hooks. One that holds "." changes nothing.
  const files = [
    {path: join(folder, 'commondir'), contents: '.\n'},
    {path: join(folder, 'config.worktree'), contents: ''},
  ]
  const [common, hasHead] = await Promise.all([commonFolderOf(folder, disk), exists(join(folder, 'HEAD'), disk)])
  if (hasHead && common !== folder) return files
  const hooks = await withLinkedHooks({path: join(folder, 'hooks')}, disk)
  return [...files, {path: join(folder, 'config'), contents: ''}, ...hooks]
}

/** A `.git` that only points to its folder, and whatever the config names. */
async function pointedAt(repository: string, host: CommandHost): Promise<Placeholder[]> {
  const {disk} = host
  const folder = await gitFolderOf(repository, disk)
  if (!folder) return []
  const pointer =
    folder === repository ? [] : [{path: repository, linkOnly: (await disk.realPath(repository)) === folder}]
  const workTree = basename(repository) === '.git' ? dirname(repository) : folder
  const configured = await configuredPaths(folder, workTree, host)
  return [...pointer, ...(await flatMapAll(configured, (path) => withLinkedHooks(path, disk)))]
}

/** Git prunes a worktree that it cannot see, so the folder of one that lies elsewhere is guarded whole. */
async function guardsOf(
  folder: string,
  areas: readonly string[],
  own: string | undefined,
  disk: Disk,
): Promise<Placeholder[]> {
  const [files, workTree] = await Promise.all([ownFiles(folder, disk), workTreeNamedBy(folder, disk)])
  return workTree && folder !== own && !isInAny(workTree, areas) ? [{path: folder}] : files
}

/** `mayStart` leaves room for `git init` at the root, with the guards of the repository-to-be in place. */
export async function gitGuards(
  job: GitBounds,
  found: readonly string[],
  {checkout, mayStart}: {checkout: Checkout | undefined; mayStart: boolean},
  host: CommandHost,
): Promise<GitGuards> {
  const {disk} = host
  const {root} = job
  const ownGit = join(root, '.git')
  const outer = checkout && !checkout.foreign && !isWithin(checkout.common, root) ? [checkout.common] : []
  const areas = [root, ...outer, ...job.writable]
  const [repositories, kind] = await Promise.all([repositoriesIn(job, found, checkout, disk), disk.kindOf(ownGit)])
  const [existing, pointed] = await Promise.all([
    gitFoldersIn(areas, repositories, disk),
    flatMapAll(repositories, (repository) => pointedAt(repository, host)),
  ])
  const isVacant = checkout?.top !== root
  const starts = isVacant && mayStart && (!checkout || checkout.foreign !== undefined) && (kind?.isDirectory() ?? true)
  const gitFolders = [...existing, ...(starts ? [ownGit] : [])]
  const files = await flatMapAll(gitFolders, (folder) => guardsOf(folder, areas, checkout?.own, disk))
  // Whoever replaces a config from outside takes its mount away, and in a job that lasts someone will.
  const whole = [...(job.background ? gitFolders : []), ...(isVacant && !starts ? [ownGit] : [])]
  return {guarded: [...whole.map((path) => ({path})), ...pointed, ...files], outer, areas, gitFolders, repositories}
}
