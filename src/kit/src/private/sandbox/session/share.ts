import {existsSync, lstatSync, mkdirSync, rmSync} from 'node:fs'
import {basename, join, relative} from 'node:path'
import {type Disk, isWithin} from '../../storage/disk.ts'
import type {Backend, Stage} from '../backend.ts'
import type {HostView} from '../host-view.ts'
import type {Egress} from '../network/relay.ts'
import type {SandboxSession} from './sandbox-session.ts'

interface Shared {
  readonly session: SandboxSession
  readonly egress: Egress | undefined
  readonly backend: Backend
  readonly stage: Stage
}

/**
 * What is mounted under /tmp, such as a workspace there, needs folders on the way to it. Those go in a mount of their
 * own, since an earlier command could have left a link in their place for bubblewrap to follow.
 */
function shareTemp(view: HostView, temp: string, source: string): void {
  const {layers, links} = view
  if (!layers.some(({path, access}) => path === temp && access === 'scratch')) return
  view.add({path: temp, access: 'scratch', source})
  const paths = [...layers, ...links].map(({path}) => path).filter((path) => path !== temp && isWithin(path, temp))
  for (const name of new Set(paths.map((path) => relative(temp, path).replace(/\/.*/s, '')))) {
    if (lstatSync(join(source, name), {throwIfNoEntry: false})?.isSymbolicLink()) rmSync(join(source, name))
    if (!paths.includes(join(temp, name))) view.add({path: join(temp, name), access: 'scratch'})
  }
}

/** Only what exists can be mounted, and a tool may be granted the folder that it is about to make. */
export function makeAbsentFolders(paths: readonly string[]): void {
  for (const path of paths) if (!existsSync(path)) mkdirSync(path, {recursive: true})
}

/** Adds the session's temp folder and the command's way out to a view that is otherwise complete. */
export async function shareSession(
  view: HostView,
  {session, egress, backend, stage}: Shared,
  disk: Disk,
): Promise<void> {
  if (!backend.mounts) return view.add({path: session.temp, access: 'write'})
  shareTemp(view, (await disk.realPath('/tmp')) ?? '/tmp', session.temp)
  for (const [name, contents] of Object.entries(egress?.files ?? {})) {
    const path = await disk.realPath(name)
    const source = stage(basename(name), contents)
    if (path) view.add({path, access: 'read', source})
  }
}
