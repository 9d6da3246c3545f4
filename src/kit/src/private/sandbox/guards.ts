import {basename, dirname, join, relative} from 'node:path'
import {ancestorsOf, type Disk, eventualPath, flatMapAll, isWithin, namesIn} from '../storage/disk.ts'
import {asideFor, type Correction} from './corrections.ts'
import type {HostView} from './host-view.ts'
import type {Placeholder} from './placeholders.ts'
import type {CommandHost} from './command-host.ts'

/** A link cannot be mounted over, so one on the way to a guarded path is checked afterwards. */
export interface GuardedLink {
  readonly path: string
  readonly target: string
}

/** Our own settings, and the start-up files of a home folder that is being used as a workspace. */
export async function ownGuards(root: string, {directories, disk}: CommandHost): Promise<Placeholder[]> {
  const {home, config, data, state, cache} = directories
  const settings = join(root, '.terminal221b')
  const [realHome = home, hasSettings] = await Promise.all([disk.realPath(home), disk.kindOf(settings)])
  const names = isWithin(realHome, root) ? await namesIn(home, disk) : []
  const dotFiles = names.filter((name) => name.startsWith('.') && name !== '.git')
  // `git clean -d` and `git stash -u` would fail on an empty folder that cannot be removed, but pass an ignored one by.
  const ignored = hasSettings ? [] : [{path: join(settings, '.gitignore'), contents: '*\n'}]
  const paths = [settings, config, data, state, cache, ...dotFiles.map((name) => join(home, name))]
  return [...paths.map((path) => ({path})), ...ignored]
}

/** Outermost first. */
export function linksOnTheWay(guarded: readonly Placeholder[], disk: Disk): Promise<GuardedLink[]> {
  const steps = new Set(guarded.flatMap(({path}) => [path, ...ancestorsOf(path)].reverse()))
  return flatMapAll([...steps], async (path) => {
    const target = await disk.linkTarget(path)
    return target ? [{path: join(await eventualPath(dirname(path), disk), basename(path)), target}] : []
  })
}

/** Where the guarded paths really are. */
export function destinationsOf(guarded: readonly Placeholder[], disk: Disk): Promise<Placeholder[]> {
  return Promise.all(
    guarded
      .filter(({linkOnly}) => !linkOnly)
      .map(async (placeholder) => ({...placeholder, path: await destination(placeholder.path, disk)})),
  )
}

/** A link to something absent is guarded where that would be. */
async function destination(path: string, disk: Disk, hops = 0): Promise<string> {
  const [real, target, parent] = await Promise.all([
    disk.realPath(path),
    disk.linkTarget(path),
    eventualPath(dirname(path), disk),
  ])
  if (real || target === undefined || hops > 8) return real ?? join(parent, basename(path))
  return destination(target.startsWith('/') ? target : join(parent, target), disk, hops + 1)
}

/** The writable folders above whatever is mounted, short of the top one. */
export function foldersToPin(paths: readonly string[], root: string, view: HostView): string[] {
  const pinned = new Set<string>()
  for (const path of paths) {
    for (let folder = dirname(path); folder !== root && isWithin(folder, root); folder = dirname(folder)) {
      if (view.isWritable(folder)) pinned.add(folder)
    }
  }
  return [...pinned]
}

/** Puts back each link that a command replaced, keeping what it put there under another name. */
export function restoredLinks(links: readonly GuardedLink[], root: string, disk: Disk): Promise<Correction[]> {
  // Several guarded paths may lie behind one link.
  return flatMapAll([...new Map(links.map(({path, target}) => [path, target]))], async ([path, target]) => {
    if ((await disk.linkTarget(path)) === target) return []
    const aside = (await disk.kindOf(path)) && (await asideFor(path, disk))
    const warning = `The command replaced the link ${relative(root, path)}, which is protected. It was put back.`
    return [{path, target, aside, warning}]
  })
}
