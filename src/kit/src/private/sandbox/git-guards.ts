// Git runs what its hooks and config say, outside any sandbox, the next time the user or their editor calls it.
import {basename, dirname, join, relative, resolve} from 'node:path'
import {commonFolderOf, gitFolderOf, textOf} from '../git/folders.ts'
import {type Disk, namesIn} from '../storage/disk.ts'
import {asideFor, type Correction} from './corrections.ts'
import {isWithin} from './layers.ts'
import type {Placeholder} from './placeholders.ts'
import type {Site} from './site.ts'

export interface GitGuards {
  /** Paths to keep read-only, each with what stands there meanwhile if it is absent. */
  readonly guarded: Placeholder[]
  /** Every git folder that the workspace uses. Those of a linked worktree lie outside it. */
  readonly gitFolders: string[]
}

const exists = (path: string, disk: Disk): boolean => disk.realPath(path) !== undefined
const childrenOf = (folder: string, disk: Disk): string[] => namesIn(folder, disk).map((name) => join(folder, name))

/** Adds the folder, and those of its submodules and linked worktrees. A submodule's name may hold slashes. */
function collect(folder: string, found: Set<string>, disk: Disk): void {
  if (found.has(folder)) return
  const isGitFolder = exists(join(folder, 'HEAD'), disk)
  if (isGitFolder) found.add(folder)
  const inside = isGitFolder ? ['modules', 'worktrees'].map((name) => join(folder, name)) : childrenOf(folder, disk)
  for (const child of inside) if (disk.realPath(child) === child) collect(child, found, disk)
}

/** The hooks folder and the files that the config takes in. */
function configuredPaths(folder: string, workTree: string, site: Site): Placeholder[] {
  const keys = String.raw`^(core\.hookspath|include(if\..*)?\.path)$`
  const listing = site.askGit([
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
function withLinkedHooks(hooks: Placeholder, disk: Disk): Placeholder[] {
  return [
    hooks,
    ...childrenOf(hooks.path, disk)
      .flatMap((hook) => disk.realPath(hook) ?? [])
      .map((path) => ({path})),
  ]
}

function ownFiles(folder: string, disk: Disk): Placeholder[] {
  // `commondir` sends git to another folder's config and hooks. One that holds "." changes nothing.
  const files = [
    {path: join(folder, 'commondir'), contents: '.\n'},
    {path: join(folder, 'config.worktree'), contents: ''},
  ]
  if (commonFolderOf(folder, disk) !== folder) return files
  return [
    ...files,
    {path: join(folder, 'config'), contents: ''},
    ...withLinkedHooks({path: join(folder, 'hooks')}, disk),
  ]
}

function enclosingRepository(folder: string, disk: Disk): string[] {
  const parent = dirname(folder)
  if (parent === folder) return []
  return exists(join(parent, '.git'), disk) ? [join(parent, '.git')] : enclosingRepository(parent, disk)
}

export function gitGuards(root: string, repositories: readonly string[], site: Site): GitGuards {
  const {disk} = site
  const folders = new Set<string>()
  const ownGit = join(root, '.git')
  const hasOwn = gitFolderOf(ownGit, disk) !== undefined
  const guarded: Placeholder[] = hasOwn ? [] : [{path: ownGit}]
  const outside: string[] = []
  for (const repository of [
    ...repositories.map((path) => join(root, path)),
    ...(hasOwn ? [] : enclosingRepository(root, disk)),
  ]) {
    const folder = gitFolderOf(repository, disk)
    if (!folder) continue
    if (folder !== repository) guarded.push({path: repository, linkOnly: disk.realPath(repository) === folder})
    const used = [folder, commonFolderOf(folder, disk) ?? folder]
    for (const each of used) if (isWithin(each, root)) collect(each, folders, disk)
    if (repository === ownGit) outside.push(...used.filter((each) => !isWithin(each, root)))
    const workTree = basename(repository) === '.git' ? dirname(repository) : folder
    guarded.push(...configuredPaths(folder, workTree, site).flatMap((path) => withLinkedHooks(path, disk)))
  }
  return {
    guarded: [...guarded, ...[...folders].flatMap((folder) => ownFiles(folder, disk))],
    gitFolders: [...folders, ...outside],
  }
}

/** The lines that `git init` and `git clone` write, and an author's name. None can name a program. */
const PLAIN_CONFIG_LINE =
  /^\s*(\[(core|user|extensions|(remote|branch|submodule) "[^"\\]*")\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|objectformat|url|fetch|remote|merge|active|name|email) = [^\\]*)?$/

function armedFiles(folder: string, disk: Disk): string[] {
  const isPlain = (text: string): boolean =>
    text !== '' && text.split('\n').every((line) => PLAIN_CONFIG_LINE.test(line))
  const config = join(folder, 'config')
  const hooks = join(folder, 'hooks')
  return [
    ...(exists(config, disk) && !isPlain(textOf(config, disk)) ? [config] : []),
    ...(childrenOf(hooks, disk).some((hook) => !hook.endsWith('.sample')) ? [hooks] : []),
  ]
}

/**
 * No mount can guard a repository that does not exist yet. So if a command made one with hooks or with config that
 * could run a program, those are renamed, and the user is told.
 */
export function disarmedRepositories(
  root: string,
  repositories: readonly string[],
  known: GitGuards,
  disk: Disk,
): Correction[] {
  const folders = new Set<string>()
  for (const folder of repositories.flatMap((path) => gitFolderOf(join(root, path), disk) ?? [])) {
    for (const each of [folder, commonFolderOf(folder, disk) ?? folder])
      if (isWithin(each, root)) collect(each, folders, disk)
  }
  return [...folders]
    .filter((folder) => !known.gitFolders.includes(folder))
    .flatMap((folder) => armedFiles(folder, disk))
    .map((path) => {
      const aside = asideFor(path, disk)
      const warning = `The command wrote ${relative(root, path)}, which git would obey. It was renamed to ${basename(aside)}.`
      return {path, aside, warning}
    })
}
