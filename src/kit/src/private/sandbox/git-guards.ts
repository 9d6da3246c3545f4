// Git runs what its hooks and config say, outside any sandbox, the next time the user or their editor calls it.
import {basename, dirname, join, relative, resolve} from 'node:path'
import {commonFolderOf, gitFolderOf, gitFoldersOf, textOf} from '../git/folders.ts'
import {ancestorsOf, type Disk, flatMapAll, isWithin, namesIn, resolveAll} from '../storage/disk.ts'
import {asideFor, type Correction} from './corrections.ts'
import type {Placeholder} from './placeholders.ts'
import type {CommandHost} from './command-host.ts'

export interface GitGuards {
  /** Paths to keep read-only, each with what stands there meanwhile if it is absent. */
  readonly guarded: Placeholder[]
  /** Every git folder that the workspace uses. Those of a linked worktree lie outside it. */
  readonly gitFolders: string[]
}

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

/** Every git folder under the root that these repositories use. */
async function gitFoldersIn(root: string, repositories: readonly string[], disk: Disk): Promise<string[]> {
  const all = await flatMapAll(repositories, async (repository) => {
    const folders = await gitFoldersOf(repository, disk)
    const used = folders ? [...new Set([folders.own, folders.common])].filter((each) => isWithin(each, root)) : []
    return flatMapAll(used, (folder) => withNested(folder, disk))
  })
  return [...new Set(all)]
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
  if ((await commonFolderOf(folder, disk)) !== folder) return files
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

export async function gitGuards(root: string, found: readonly string[], host: CommandHost): Promise<GitGuards> {
  const {disk} = host
  const ownGit = join(root, '.git')
  const outer = ancestorsOf(root).map((folder) => join(folder, '.git'))
  const [hasOwn, [enclosing]] = await Promise.all([gitFolderOf(ownGit, disk), resolveAll(outer, disk)])
  const repositories = [...found.map((path) => join(root, path)), ...(enclosing && !hasOwn ? [enclosing.path] : [])]
  const [own, inside, pointed] = await Promise.all([
    gitFoldersOf(ownGit, disk),
    gitFoldersIn(root, repositories, disk),
    flatMapAll(repositories, (repository) => pointedAt(repository, host)),
  ])
  const files = await flatMapAll(inside, (folder) => ownFiles(folder, disk))
  return {
    guarded: [...(hasOwn ? [] : [{path: ownGit}]), ...pointed, ...files],
    gitFolders: [...inside, ...(own ? [own.own, own.common].filter((folder) => !isWithin(folder, root)) : [])],
  }
}

/** The lines that `git init` and `git clone` write, and an author's name. None can name a program. */
const PLAIN_CONFIG_LINE =
  /^\s*(\[(core|user|extensions|(remote|branch|submodule) "[^"\\]*")\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|objectformat|url|fetch|remote|merge|active|name|email) = [^\\]*)?$/

async function armedFiles(folder: string, disk: Disk): Promise<string[]> {
  const isPlain = (text: string): boolean =>
    text !== '' && text.split('\n').every((line) => PLAIN_CONFIG_LINE.test(line))
  const config = join(folder, 'config')
  const hooks = join(folder, 'hooks')
  const [hasConfig, text, inHooks] = await Promise.all([
    exists(config, disk),
    textOf(config, disk),
    namesIn(hooks, disk),
  ])
  return [
    ...(hasConfig && !isPlain(text) ? [config] : []),
    ...(inHooks.some((hook) => !hook.endsWith('.sample')) ? [hooks] : []),
  ]
}

/**
 * No mount can guard a repository that does not exist yet. So if a command made one with hooks or with config that
 * could run a program, those are renamed, and the user is told.
 */
export async function disarmedRepositories(
  root: string,
  repositories: readonly string[],
  known: GitGuards,
  disk: Disk,
): Promise<Correction[]> {
  const folders = await gitFoldersIn(
    root,
    repositories.map((path) => join(root, path)),
    disk,
  )
  const made = folders.filter((folder) => !known.gitFolders.includes(folder))
  const armed = await flatMapAll(made, (folder) => armedFiles(folder, disk))
  return Promise.all(
    armed.map(async (path) => {
      const aside = await asideFor(path, disk)
      const warning = `The command wrote ${relative(root, path)}, which git would obey. It was renamed to ${basename(aside)}.`
      return {path, aside, warning}
    }),
  )
}
