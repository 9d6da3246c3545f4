import {basename, dirname, join, relative} from 'node:path'
import {type Disk, namesIn} from '../storage/disk.ts'
import {asideFor, type Correction} from './corrections.ts'
import type {HostView} from './host-view.ts'
import {eventualPath, isWithin} from './layers.ts'
import type {Placeholder} from './placeholders.ts'
import type {Site} from './site.ts'

/** A link cannot be mounted over, so one on the way to a guarded path is checked afterwards. */
export interface GuardedLink {
  readonly path: string
  readonly target: string
}

/** Our own settings, and the start-up files of a home folder that is being used as a workspace. */
export function ownGuards(root: string, site: Site): Placeholder[] {
  const {home, config, data, state, cache} = site.directories
  const isHomeWritable = isWithin(site.disk.realPath(home) ?? home, root)
  const dotFiles = isHomeWritable
    ? namesIn(home, site.disk).filter((name) => name.startsWith('.') && name !== '.git')
    : []
  const settings = join(root, '.terminal221b')
  // `git clean -d` and `git stash -u` would fail on an empty folder that cannot be removed, but pass an ignored one by.
  const ignored = site.disk.kindOf(settings) ? [] : [{path: join(settings, '.gitignore'), contents: '*\n'}]
  const paths = [settings, config, data, state, cache, ...dotFiles.map((name) => join(home, name))]
  return [...paths.map((path) => ({path})), ...ignored]
}

export function linksOnTheWay(path: string, view: HostView): GuardedLink[] {
  const parent = dirname(path)
  if (parent === path) return []
  const target = view.disk.linkTarget(path)
  const place = join(eventualPath(parent, view.disk), basename(path))
  return [...linksOnTheWay(parent, view), ...(target && view.isWritable(place) ? [{path: place, target}] : [])]
}

/** Where the guarded paths really are, of those that the command could otherwise write. */
export function writableGuards(guarded: readonly Placeholder[], view: HostView): Placeholder[] {
  return guarded
    .filter(({linkOnly}) => !linkOnly)
    .map((placeholder) => ({...placeholder, path: destination(placeholder.path, view.disk)}))
    .filter(({path}) => view.isWritable(path))
}

/** A link to something absent is guarded where that would be. */
function destination(path: string, disk: Disk, hops = 0): string {
  const target = disk.realPath(path) || hops > 8 ? undefined : disk.linkTarget(path)
  if (target === undefined) return eventualPath(path, disk)
  return destination(target.startsWith('/') ? target : join(eventualPath(dirname(path), disk), target), disk, hops + 1)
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
export function restoredLinks(links: readonly GuardedLink[], root: string, disk: Disk): Correction[] {
  // Several guarded paths may lie behind one link.
  return [...new Map(links.map(({path, target}) => [path, target]))]
    .filter(([path, target]) => disk.linkTarget(path) !== target)
    .map(([path, target]) => ({
      ...{path, target, aside: disk.kindOf(path) && asideFor(path, disk)},
      warning: `The command replaced the link ${relative(root, path)}, which is protected. It was put back.`,
    }))
}
