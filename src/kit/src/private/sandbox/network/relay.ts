// The filtering proxy on Linux. The sandbox's network has no way out, and we are its name server: a granted name gets
// a loopback address on which we listen, and any other gets "no such host". So it works for programs that ignore proxy
// variables, such as Maven and Node's fetch, and a test suite that mocks HTTP sees no proxy in its environment.
import type {RemoteInfo, Socket as UdpSocket} from 'node:dgram'
import {readFileSync} from 'node:fs'
import type {Server, Socket} from 'node:net'
import {hostname} from 'node:os'
import {hasCode} from '@terminal221b/contracts'
import {decode, encode} from 'dns-packet'
import {orUndefined} from '../../storage/disk.ts'
import type {Namespaces} from '../session/namespaces.ts'
import {SocketBroker} from '../session/socket-broker.ts'
import {Connections} from './connections.ts'
import {addressesOf, endpoint, type HostFilter} from './host-filter.ts'

/** We listen on these even where they are not granted, to be able to name the refusal. */
const WATCHED_PORTS = [22, 80, 443]
/** A wildcard lets a command make up names. */
const MAX_NAMES = 256
const RECURSION = 0x0180
const NO_SUCH_NAME = 3
const isLoopback = (address: string): boolean => address.startsWith('127.') || address === '::1'

/** One command's way out. */
export interface Egress {
  /** The contents of the files that the command must see in place of the host's, by path. */
  readonly files: Readonly<Record<string, string>>
  /** Undefined removes a variable. */
  readonly env: Readonly<Record<string, string | undefined>>
  close(): void
}

interface Client {
  readonly filter: HostFilter
  readonly connections: Connections
  readonly addresses: Map<string, Promise<string | undefined>>
  readonly ended: AbortSignal
}

interface Listener {
  readonly server: Promise<Server>
  /** Commands that run together may have been granted the same address. The latest answers for it. */
  readonly takers: ((socket: Socket) => void)[]
}

/** Our relay uses the user's proxy itself. A command that tried to would only be refused the proxy's name. */
const NO_PROXY_VARIABLES = Object.fromEntries(
  ['http_proxy', 'https_proxy', 'all_proxy', 'npm_config_proxy', 'npm_config_https_proxy']
    .flatMap((name) => [name, name.toUpperCase()])
    .map((name) => [name, undefined]),
)

/** Only the names that stay inside. The others must come to us, or they would lead nowhere without a word. */
function hostsFile(filter: HostFilter): string {
  const rows = (orUndefined(() => readFileSync('/etc/hosts', 'utf8')) ?? '').split('\n').flatMap((line) => {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/)
    const inside = names.filter((name) => name === 'localhost' || filter.portsOf(name.toLowerCase()).length === 0)
    return isLoopback(address) && inside.length > 0 ? `${address} ${inside.join(' ')}` : []
  })
  return [...rows, '127.0.0.1 localhost', `127.0.0.1 ${hostname()}`, ''].join('\n')
}

/** Serves the commands of one session. Each has a name server and addresses of its own, and so its own grants. */
export class Relay {
  readonly broker: SocketBroker
  readonly #namespaces: Namespaces
  readonly #spareNameServers: UdpSocket[] = []
  readonly #listeners = new Map<string, Listener>()
  #addressCount = 0
  #isClosed = false

  constructor(namespaces: Namespaces) {
    this.#namespaces = namespaces
    this.broker = new SocketBroker(namespaces.enter('own'))
  }

  async open(filter: HostFilter): Promise<Egress> {
    const ending = new AbortController()
    const client: Client = {filter, connections: new Connections(), addresses: new Map(), ended: ending.signal}
    const nameServer =
      this.#spareNameServers.pop() ?? (await this.broker.bindUdp(this.#newAddress(), 53)).on('error', () => {}).unref()
    const onQuery = (query: Buffer, {address, port}: RemoteInfo): void =>
      void this.#answer(query, client)
        .then((reply) => nameServer.send(reply, port, address))
        .catch(() => {})
    nameServer.on('message', onQuery)
    await this.#listenOnGrantedAddresses(client)
    return {
      files: {
        '/etc/resolv.conf': `nameserver ${nameServer.address().address}\nsearch .\n`,
        '/etc/hosts': hostsFile(filter),
      },
      env: NO_PROXY_VARIABLES,
      close: () => {
        ending.abort()
        client.connections.close()
        nameServer.off('message', onQuery)
        if (this.#isClosed) nameServer.close()
        else this.#spareNameServers.push(nameServer)
      },
    }
  }

  close(): void {
    this.#isClosed = true
    this.broker.close()
    for (const nameServer of this.#spareNameServers.splice(0)) nameServer.close()
  }

  #newAddress(): string {
    const count = ++this.#addressCount
    return `127.${128 + ((count >> 16) & 63)}.${(count >> 8) & 255}.${count & 255}`
  }

  async #answer(query: Buffer, client: Client): Promise<Buffer> {
    const {id, questions = []} = decode(query)
    const [{name = '', type = ''} = {}] = questions
    const isForAddress = type === 'A' || type === 'AAAA'
    const data = isForAddress ? await this.#addressFor(name.toLowerCase(), client) : undefined
    const answers = data && type === 'A' ? [{type: 'A' as const, name, data, ttl: 0}] : []
    return encode({type: 'response', id, flags: RECURSION | (data ? 0 : NO_SUCH_NAME), questions, answers})
  }

  async #addressFor(name: string, client: Client): Promise<string | undefined> {
    const {filter, addresses} = client
    const ports = filter.portsOf(name)
    if (ports.length === 0) return name.endsWith('.localhost') ? '127.0.0.1' : void filter.refuse(name)
    if (!addresses.has(name) && addresses.size < MAX_NAMES) addresses.set(name, this.#standIn(name, ports, client))
    return addresses.get(name)
  }

  /** Refused here where possible, since programs give up at once on a missing name and retry a dropped connection. */
  async #standIn(name: string, ports: readonly number[], client: Client): Promise<string | undefined> {
    const routes = await Promise.all(ports.map((port) => client.filter.route(name, port)))
    if (!routes.some(Boolean)) return undefined
    const address = this.#newAddress()
    await Promise.all(
      [...new Set([...ports, ...WATCHED_PORTS])].map((port) => this.#listen(address, port, name, client)),
    )
    return address
  }

  async #listenOnGrantedAddresses(client: Client): Promise<void> {
    for (const grant of client.filter.grants) {
      for (const address of addressesOf(grant)) {
        if (!isLoopback(address)) await this.#namespaces.addAddress(address).catch(() => {})
        await Promise.all(grant.ports.map((port) => this.#listen(address, port, grant.host, client)))
      }
    }
  }

  async #listen(address: string, port: number, name: string, {filter, connections, ended}: Client): Promise<void> {
    const key = endpoint(address, port)
    const take = (socket: Socket): void =>
      void connections.join(socket, async () => (await filter.route(name, port))?.())
    const listener = this.#listeners.get(key) ?? this.#newListener(address, port)
    this.#listeners.set(key, listener)
    listener.takers.push(take)
    const leave = (): void => {
      listener.takers.splice(listener.takers.indexOf(take), 1)
      if (listener.takers.length > 0) return
      this.#listeners.delete(key)
      listener.server.then((server) => server.close()).catch(() => {})
    }
    if (ended.aborted) leave()
    else ended.addEventListener('abort', leave)

    await listener.server.catch((error: unknown) => {
      // A machine may have no IPv6.
      if (!filter.portsOf(name).includes(port) || (name === 'localhost' && address === '::1')) return
      const cause = hasCode(error, 'EADDRINUSE')
        ? 'a job in the sandbox listens on that port. Stop the job.'
        : 'the sandbox cannot take that address. Install iproute2, or use --network.'
      filter.problems.add(`${endpoint(name, port)} is allowed, and cannot be reached because ${cause}`)
    })
  }

  #newListener(address: string, port: number): Listener {
    const takers: Listener['takers'] = []
    const onConnection = (socket: Socket): void => (takers.at(-1) ?? (() => socket.destroy()))(socket)
    const server = this.broker
      .listen(address, port)
      .then((it) => it.on('error', () => {}).on('connection', onConnection))
    return {server, takers}
  }
}
