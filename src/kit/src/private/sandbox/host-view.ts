import {basename, delimiter, dirname, isAbsolute, join, resolve} from 'node:path'
import type {SandboxProfile} from '@terminal221b/contracts/config/sandbox'
import type {Disk} from '../storage/disk.ts'
import type {Backend} from './backend.ts'
import {CACHES, expandPaths, INSTALLATION_PARTS, RUNTIME_FOLDERS, SYSTEM, TOOLCHAINS} from './host-paths.ts'
import {isShown, isWithin, type Layer, layerAt, type Plan} from './layers.ts'
import type {Site} from './site.ts'

/** Builds up the layers of a plan. A call that would change nothing adds none, since each costs a mount. */
export class HostView {
  readonly disk: Disk
  readonly #layers: Layer[] = []
  readonly #links = new Map<string, string>()

  constructor(disk: Disk) {
    this.disk = disk
  }

  add(layer: Layer): void {
    const replaced = this.#layers.findIndex(({path}) => path === layer.path)
    if (replaced === -1) this.#layers.push(layer)
    else this.#layers[replaced] = layer
  }

  isShown(path: string): boolean {
    return isShown(this.#layers, path)
  }

  isWritable(path: string): boolean {
    return layerAt(this.#layers, path)?.access === 'write'
  }

  show(path: string): void {
    const real = this.disk.realPath(path)
    if (!real) return
    if (!this.isShown(real)) this.add({path: real, access: 'read'})
    if (real !== path) this.#links.set(path, real)
  }

  hide(path: string): void {
    const real = this.disk.realPath(path)
    // A shell's history is often a link to /dev/null.
    if (real && this.isShown(real) && !/^\/dev\/\w+$/.test(real)) this.add({path: real, access: 'hidden'})
  }

  get layers(): Layer[] {
    return this.#layers.toSorted((a, b) => a.path.length - b.path.length)
  }

  get links(): Plan['links'] {
    const missing = [...this.#links].filter(([path]) => !this.isShown(path))
    return missing
      .filter(([path]) => !missing.some(([other]) => other !== path && isWithin(path, other)))
      .map(([path, target]) => ({path, target}))
  }
}

function programFolders(site: Site): string[] {
  const onPath = (site.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  return [...onPath, ...site.programFolders]
    .map((folder) => resolve(folder))
    .flatMap((folder) => [
      folder,
      ...(basename(folder) === 'bin' ? INSTALLATION_PARTS.map((part) => join(dirname(folder), part)) : []),
    ])
}

/** The host as a profile shows it, before the workspace is added and secrets are taken out. */
export function viewOfHost(profile: SandboxProfile, site: Site): HostView {
  const view = new HostView(site.disk)
  const expand = (paths: readonly string[]): string[] => expandPaths(paths, site.directories.home, site.env)
  const home = site.disk.realPath(site.directories.home) ?? site.directories.home
  const temp = site.disk.realPath('/tmp') ?? '/tmp'
  if (profile === 'standard') view.add({path: '/', access: 'read'})
  view.add({path: temp, access: 'scratch'})
  for (const folder of expand(RUNTIME_FOLDERS)) view.hide(folder)
  for (const path of SYSTEM) view.show(path)
  if (profile === 'standard' && home !== temp) view.show(site.directories.home)
  if (profile === 'strict' && home !== '/' && home !== temp && site.disk.realPath(home))
    view.add({path: home, access: 'hidden'})
  for (const path of [...expand(TOOLCHAINS), ...programFolders(site)]) {
    const real = site.disk.realPath(path) ?? path
    if (!isWithin(home, real) && real !== temp) view.show(path)
  }
  for (const path of expand(site.config.sandbox?.readable ?? [])) view.show(path)
  return view
}

/**
 * Lets tools write to their caches without changing them: through an overlay where there are overlays, or else in the
 * private temp folder. Returns the variables that say so.
 */
export async function openCaches(
  view: HostView,
  temp: string,
  backend: Backend,
  site: Site,
): Promise<Record<string, string>> {
  const caches = CACHES.map((cache) => {
    const [place = ''] = expandPaths([`$${cache.variable}`, ...cache.places], site.directories.home, site.env)
    return {...cache, real: site.disk.realPath(place)}
  }).filter(({real}) => !real || !isWithin(real, site.workspace.root))
  const present = caches.flatMap(({real}) => (real && !isWithin(site.directories.home, real) ? [real] : []))
  const overlaid = present.length > 0 && (await backend.canOverlay(present)) ? present : []
  return Object.fromEntries(
    caches.map(({variable, real, downloads}) => {
      if (real && overlaid.includes(real)) view.add({path: real, access: 'overlay'})
      else if (real && downloads) view.show(real)
      else return [variable, join(temp, '.cache', variable.toLowerCase())]
      return [variable, real]
    }),
  )
}
