import {once} from 'node:events'
import {chmodSync, mkdirSync, readdirSync, realpathSync, rmSync} from 'node:fs'
import {type AddressInfo, createServer, type Server} from 'node:net'
import {join} from 'node:path'
import {orUndefined} from '../../storage/disk.ts'
import {isOwnerAlive, ownerName} from '../../storage/lock.ts'
import type {Backend} from '../backend.ts'
import {Connections} from '../network/connections.ts'
import type {HostFilter} from '../network/host-filter.ts'
import {type Egress, Relay} from '../network/relay.ts'
import {Namespaces} from './namespaces.ts'

/** Go's module cache and an overlay's work folder are read-only, even to their owner. */
function unlock(folder: string): void {
  chmodSync(folder, 0o700)
  for (const entry of readdirSync(folder, {withFileTypes: true}))
    if (entry.isDirectory()) unlock(join(folder, entry.name))
}

/** What cannot be removed now, a later session will. */
function remove(folder: string): void {
  const attempt = (): true => (rmSync(folder, {recursive: true, force: true}), true)
  if (!orUndefined(attempt)) orUndefined(() => (unlock(folder), attempt()))
}

async function listening(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}

/** What the commands of one run share: /tmp, localhost, and what they have written to the tools' caches. */
export class SandboxSession {
  readonly temp: string
  /** Absent on macOS, and where the kernel or bubblewrap will not nest them. */
  readonly namespaces: Namespaces | undefined
  /** The warnings that need to be given only once. */
  readonly said = new Set<string>()
  readonly #folder: string
  readonly #relay: Relay | undefined
  readonly #overlays = new Map<string, Promise<string | undefined>>()
  readonly #forwards = new Map<number, {readonly server: Server; readonly hostPort: Promise<number>}>()
  readonly #forwarded = new Connections()

  private constructor(folder: string, namespaces: Namespaces | undefined) {
    this.#folder = folder
    this.temp = join(folder, 'tmp')
    this.namespaces = namespaces
    this.#relay = namespaces && new Relay(namespaces)
  }

  static async open(stateFolder: string, backend: Backend): Promise<SandboxSession> {
    const all = join(stateFolder, 'sandbox', 'sessions')
    const folder = join(all, ownerName())
    mkdirSync(join(folder, 'tmp'), {recursive: true, mode: 0o700})
    chmodSync(join(folder, 'tmp'), 0o1777)
    for (const owner of readdirSync(all)) if (!isOwnerAlive(owner)) remove(join(all, owner))
    const namespaces = backend.nesting && (await Namespaces.open(backend.nesting.program, backend.nesting.trial))
    return new SandboxSession(realpathSync(folder), namespaces)
  }

  /** Where each folder can be read as it is, and written without changing it. Undefined for one that cannot. */
  overlays(folders: readonly string[]): Promise<(string | undefined)[]> {
    const fresh = [...new Set(folders)].filter((folder) => !this.#overlays.has(folder))
    const mounting = fresh.length > 0 ? this.namespaces?.overlay(fresh, this.#folder).catch(() => undefined) : undefined
    for (const folder of fresh)
      this.#overlays.set(
        folder,
        Promise.resolve(mounting).then((places) => places?.get(folder)),
      )
    return Promise.all(folders.map((folder) => this.#overlays.get(folder)))
  }

  /** Undefined if there can be none. */
  async egress(filter: HostFilter, backend: Backend): Promise<Egress | undefined> {
    if (backend.mounts) return this.#relay?.open(filter)
    return filter.grants.length > 0 ? (await import('../network/http-proxy.ts')).openHttpProxy(filter) : undefined
  }

  /** Gives the port of this machine that leads to `port` inside, which is the same one if that is free. */
  async forward(port: number): Promise<number | undefined> {
    const broker = this.#relay?.broker
    if (!broker) return undefined
    const known = this.#forwards.get(port)
    if (known) return known.hostPort
    const dial = (): ReturnType<typeof broker.connect> =>
      broker.connect('127.0.0.1', port).catch(() => broker.connect('::1', port))
    const server = createServer((socket) => void this.#forwarded.join(socket, dial)).unref()
    const hostPort = listening(server, port).catch(() => listening(server, 0))
    this.#forwards.set(port, {server, hostPort})
    return hostPort
  }

  close(): void {
    for (const {server} of this.#forwards.values()) server.close()
    this.#forwarded.close()
    this.#relay?.close()
    this.namespaces?.close()
    remove(this.#folder)
  }
}
