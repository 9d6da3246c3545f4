// Gives a command the shim and the filter that make git work within a view.
import {basename, delimiter, dirname, join, relative} from 'node:path'
import {gitFoldersOf, textOf} from '../../git/folders.ts'
import {flatMapAll, isWithin} from '../../storage/disk.ts'
import type {Backend} from '../backend.ts'
import {type CommandHost, trustedProgram} from '../command-host.ts'
import type {HostView} from '../host-view.ts'
import type {Preparing} from '../placeholders.ts'
import type {HiddenFile} from '../secrets/hidden-files.ts'
import type {Checkout} from './checkout.ts'
import {ConfigWriter} from './config-writer.ts'
import type {GitGuards} from './guards.ts'
import {shimScript} from './shim.ts'
import {attributesFor, filterScript, filterVariables} from './stand-ins.ts'

export interface GitSetting {
  /** Complete but for what is added here. */
  readonly view: HostView
  readonly root: string
  readonly checkout: Checkout | undefined
  readonly guards: GitGuards
  readonly workTrees: readonly string[]
  readonly hidden: readonly HiddenFile[]
  readonly backend: Backend
  readonly lease: Preparing
}

export interface GitEquipment {
  readonly env: Record<string, string>
  /** Absent over SSH. */
  readonly writer?: ConfigWriter
}

/** The same for every command, since build tools start afresh when PATH changes. /dev is always the sandbox's own. */
const MOUNTED_AT = '/dev/terminal221b'

/** Returns where the command finds it. */
function lend({view, backend, lease}: GitSetting, name: string, contents: string): string {
  const source = lease.stage(basename(name), contents, 0o700)
  const path = backend.mounts ? join(MOUNTED_AT, name) : source
  view.add({path, source, access: 'read'})
  return path
}

/** A project's own attributes outrank the user's, as git-crypt's filter does. Those in `info` outrank both. */
async function outrankAttributes(setting: GitSetting, {disk}: CommandHost): Promise<void> {
  const {view, workTrees, hidden, lease} = setting
  for (const [index, top] of workTrees.entries()) {
    const inside = hidden.filter(({real}) => isWithin(real, top))
    const folders = inside.length > 0 ? await gitFoldersOf(join(top, '.git'), disk) : undefined
    const path = folders && join(folders.common, 'info', 'attributes')
    if (!path || !view.isWritable(path) || (await disk.kindOf(dirname(path)))?.isSymbolicLink()) continue
    if ((await disk.linkTarget(path)) || (await lease.hold([{path, contents: ''}])).length > 0) continue
    const source = lease.stage(`attributes-${index}`, `${await textOf(path, disk)}\n${attributesFor(inside, top)}`)
    view.add({path, source, access: 'read'})
  }
}

async function lendFilter(setting: GitSetting, host: CommandHost): Promise<Record<string, string>> {
  const {view, hidden, backend} = setting
  if (hidden.length === 0 || !backend.mounts) return {}
  const {env, directories, disk} = host
  const [named] = await Promise.all([
    host.askGit(['config', '-z', '--global', '--includes', '--type=path', 'core.attributesFile']),
    outrankAttributes(setting, host),
  ])
  const usual = join(env.XDG_CONFIG_HOME ?? join(directories.home, '.config'), 'git', 'attributes')
  const users = await disk.realPath(named.slice(0, -1) || usual)
  const kept = users && view.isShown(users) ? await textOf(users, disk) : ''
  return filterVariables(
    lend(setting, 'attributes', `${kept}\n${attributesFor(hidden)}`),
    lend(setting, 'filter', filterScript(hidden)),
  )
}

/** Whether the checkout has tracked files in a folder that the command cannot see. */
async function isPartial({view, checkout}: GitSetting, host: CommandHost): Promise<boolean> {
  if (!checkout || !view.isShown(checkout.own)) return false
  const {top} = checkout
  if (!view.isShown(top)) return true
  const folders = await flatMapAll(view.layers, async ({path, access}) =>
    access === 'hidden' && isWithin(path, top) && (await host.disk.kindAt(path))?.isDirectory()
      ? [relative(top, path)]
      : [],
  )
  return (
    folders.length > 0 && (await host.askGit(['-C', top, '--literal-pathspecs', 'ls-files', '--', ...folders])) !== ''
  )
}

function accessTable({view, workTrees}: GitSetting): string {
  const inside = view.layers.map(({path}) => path).filter((path) => workTrees.some((top) => isWithin(path, top)))
  return [...workTrees, ...inside]
    .filter((path) => !path.includes('\n'))
    .map((path) => `${view.isWritable(path) ? 'w' : 'r'}${path}\n`)
    .join('')
}

function openConfigs({view, guards, workTrees, lease}: GitSetting, host: CommandHost): ConfigWriter | undefined {
  const folders = guards.gitFolders.filter((folder) => view.isWritable(folder))
  if (folders.length === 0 || !lease.scratch) return undefined
  const isWritable = (path: string): boolean => guards.areas.some((area) => isWithin(path, area))
  const writer = new ConfigWriter(lease.scratch, {folders, workTrees, isWritable}, host)
  view.add({path: writer.inbox, access: 'write'})
  view.add({path: writer.answers, access: 'read'})
  return writer
}

export async function equipGit(setting: GitSetting, host: CommandHost): Promise<GitEquipment> {
  const {view, root, checkout} = setting
  const [git, filter, partial] = await Promise.all([
    trustedProgram('git', host),
    lendFilter(setting, host),
    isPartial(setting, host),
  ])
  // A git that bypassed the shim would record the rest of the tree as deleted, so it finds no repository at all.
  const ceiling = partial && checkout && !view.isShown(checkout.top) ? dirname(root) : ''
  const env = {...filter, ...(ceiling ? {GIT_CEILING_DIRECTORIES: ceiling} : {})}
  if (!git) return {env}
  const writer = openConfigs(setting, host)
  const script = shimScript({
    ...{git, ceiling, inbox: writer?.inbox ?? '', answers: writer?.answers ?? ''},
    access: lend(setting, 'access', accessTable(setting)),
    partial: partial && checkout ? checkout.top : '',
  })
  const bin = dirname(lend(setting, 'bin/git', script))
  return {env: {...env, PATH: `${bin}${delimiter}${host.env.PATH}`}, writer}
}
