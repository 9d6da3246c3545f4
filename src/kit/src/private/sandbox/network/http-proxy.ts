// The filtering proxy on macOS, where a sandbox has no network of its own. Programs find it by the usual variables.
import {once} from 'node:events'
import {createServer, type IncomingMessage, request, type ServerResponse} from 'node:http'
import type {AddressInfo, Socket} from 'node:net'
import {Connections} from './connections.ts'
import {type HostFilter, parseGrant} from './host-filter.ts'
import type {Egress} from './relay.ts'

const REFUSAL = 'The sandbox does not allow this host. sandbox.hosts can.'

export async function openHttpProxy(filter: HostFilter): Promise<Egress> {
  const connections = new Connections()

  async function dial(target: string, usualPort: number): Promise<Socket | undefined> {
    const {host, ports} = parseGrant(/:\d+$/.test(target) ? target : `${target}:${usualPort}`)
    return (await filter.route(host, ports[0] ?? usualPort))?.().catch(() => undefined)
  }

  function onConnect({url = ''}: IncomingMessage, socket: Socket, head: Buffer): void {
    void connections.join(socket, async () => {
      const far = await dial(url, 443)
      socket.write(far ? 'HTTP/1.1 200 OK\r\n\r\n' : `HTTP/1.1 403 ${REFUSAL}\r\n\r\n`)
      far?.write(head)
      return far
    })
  }

  async function onRequest(asked: IncomingMessage, reply: ServerResponse): Promise<void> {
    const url = URL.parse(asked.url ?? '')
    const far = url?.protocol === 'http:' ? await dial(url.host, 80) : undefined
    if (!url || !far) return void reply.writeHead(403).end(`${REFUSAL}\n`)
    const headers = {...asked.headers, host: url.host, connection: 'close'}
    const onward = request({
      method: asked.method,
      path: url.pathname + url.search,
      headers,
      createConnection: () => far,
    })
    onward.on('response', (answer) => answer.pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers)))
    onward.on('error', () => reply.destroy())
    reply.on('close', () => far.destroy())
    asked.pipe(onward)
  }

  const server = createServer((asked, reply) => void onRequest(asked, reply).catch(() => reply.destroy()))
  await once(server.on('connect', onConnect).listen(0, '127.0.0.1'), 'listening')
  const {port} = server.address() as AddressInfo
  const address = `http://127.0.0.1:${port}`
  const settings = {
    http_proxy: address,
    https_proxy: address,
    all_proxy: undefined,
    no_proxy: 'localhost,127.0.0.1,::1',
  }
  const env = Object.entries(settings).flatMap(([name, value]) => [
    [name, value],
    [name.toUpperCase(), value],
  ])
  return {
    files: {},
    env: Object.fromEntries(env),
    close() {
      server.close().closeAllConnections()
      connections.close()
    },
  }
}
