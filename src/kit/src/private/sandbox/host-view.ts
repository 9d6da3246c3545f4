import {basename, delimiter, dirname, isAbsolute, join, resolve} from 'node:path'
import type {SandboxProfile} from '@terminal221b/contracts/config/sandbox'
import {isWithin, resolveAll, type ResolvedPath} from '../storage/disk.ts'
import {expandPaths, INSTALLATION_PARTS, RUNTIME_FOLDERS, SYSTEM, TOOLCHAINS} from './host-paths.ts'
import type {CommandHost} from './command-host.ts'
import {isShown, type Layer, layerAt, type Plan} from './layers.ts'

/** Layers to add, and the variables that tell a command of them. */
export interface Additions {
  readonly layers: readonly Layer[]
  readonly env: Readonly<Record<string, string>>
}

export const NO_ADDITIONS: Additions = {layers: [], env: {}}

/** Paths that are known to hold no link. */
export const asResolved = (paths: readonly string[]): ResolvedPath[] => paths.map((path) => ({path, real: path}))

/** Builds up the layers of a plan. A call that would change nothing adds none, since each costs a mount. */
export class HostView {
  readonly #layers: Layer[] = []
  readonly #links = new Map<string, string>()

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

  show(paths: readonly ResolvedPath[]): void {
    for (const {path, real} of paths) {
      if (!this.isShown(real)) this.add({path: real, access: 'read'})
      if (real !== path) this.#links.set(path, real)
    }
  }

  hide(paths: readonly ResolvedPath[]): void {
    for (const {real} of paths) {
      // A shell's history is often a link to /dev/null.
      if (this.isShown(real) && !/^\/dev\/\w+$/.test(real)) this.add({path: real, access: 'hidden'})
    }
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

function programFolders(host: CommandHost): string[] {
  const onPath = (host.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  return [...onPath, ...host.programFolders]
    .map((folder) => resolve(folder))
    .flatMap((folder) => [
      folder,
      ...(basename(folder) === 'bin' ? INSTALLATION_PARTS.map((part) => join(dirname(folder), part)) : []),
    ])
}

/** The host as a profile shows it, before the workspace is added and secrets are taken out. */
export async function viewOfHost(profile: SandboxProfile, host: CommandHost): Promise<HostView> {
  const {disk, directories} = host
  const find = (paths: readonly string[]): Promise<ResolvedPath[]> =>
    resolveAll(expandPaths(paths, directories.home, host.env), disk)
  const [realHome, temp = '/tmp', runtime, system, toolchains, programs, readable] = await Promise.all([
    disk.realPath(directories.home),
    disk.realPath('/tmp'),
    find(RUNTIME_FOLDERS),
    find(SYSTEM),
    find(TOOLCHAINS),
    resolveAll(programFolders(host), disk),
    find(host.config.sandbox?.readable ?? []),
  ])
  const home = realHome ?? directories.home
  const view = new HostView()
  if (profile === 'standard') view.add({path: '/', access: 'read'})
  view.add({path: temp, access: 'scratch'})
  view.hide(runtime)
  view.show(system)
  if (realHome && home !== temp) {
    if (profile === 'standard') view.show([{path: directories.home, real: home}])
    else if (home !== '/') view.add({path: home, access: 'hidden'})
    // Tools must be able to write there, and what other projects left there is not theirs to read.
    if (profile === 'strict') view.add({path: join(home, '.cache'), access: 'scratch'})
  }
  view.show([...toolchains, ...programs].filter(({real}) => !isWithin(home, real) && real !== temp))
  view.show(readable)
  return view
}
