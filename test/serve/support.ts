import {once} from 'node:events'
import {connect} from 'node:net'
import {setTimeout} from 'node:timers/promises'
import type {Entry, OpenOptions, Session} from '@terminal221b/contracts'
import {type Limits} from '../../plugins/chat/src/serve/channel.ts'
import {socketPath} from '../../plugins/chat/src/serve/protocol.ts'
import {attachOrOpen} from '../../plugins/chat/src/serve/open.ts'
import {serve} from '../../plugins/chat/src/serve/server/serve.ts'
import {desk} from '../agent/support.ts'
import type {Project, RunOptions} from '../support/cli.ts'
import type {Reply} from '../support/model-server.ts'

const cleanUps: (() => unknown)[] = []

/** For `afterEach`. */
export async function stopAll() {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp()
}

export async function until(isSo: () => unknown) {
  for (const deadline = Date.now() + 30_000; !(await isSo()); await setTimeout(10))
    if (Date.now() > deadline) throw new Error(`Never so: ${isSo}`)
}

/** The built product as a process that is killed after the test. */
export function started(project: Project, args: string[], options?: RunOptions) {
  const running = project.start(args, options, 'ignore')
  let stderr = ''
  running.child.stderr!.on('data', (chunk) => (stderr += chunk))
  cleanUps.push(() => (running.child.kill('SIGKILL'), running.finished))
  return {...running, says: (text: string) => until(() => stderr.includes(text))}
}

export async function startServer(project: Project, options?: RunOptions, ...flags: string[]) {
  const server = started(project, ['serve', ...flags], options)
  await server.says('Serving at')
  return server
}

/** A server and its clients in this process, with a real socket between them. */
export async function served(replies: Reply[], limits?: Limits) {
  const place = await desk({'a.txt': 'a\n', 'sub/b.txt': 'b\n'}, ...replies)
  const quiet = {...place.context.terminal, note() {}}
  Object.assign(place.context.extensions, {plugins: () => []})
  const contextWith = (change: object) => Object.assign(Object.create(place.context), change)
  const stop = new AbortController()
  let isListening = false
  const serving = serve(
    contextWith({signal: stop.signal, terminal: {...quiet, note: () => (isListening = true)}}),
    limits,
  )
  const stopServer = () => (stop.abort(), serving)
  cleanUps.push(stopServer)
  await until(() => isListening)

  async function client(options: Partial<OpenOptions> = {}, change: object = {}) {
    const session: Session = await attachOrOpen({command: 'chat', ...options}, contextWith(change))
    cleanUps.push(() => session.close())
    const entries: Entry[] = []
    session.subscribe((event) => void (event.type === 'entry' && entries.push(event.entry)))
    const texts = (type: string) =>
      entries.flatMap((entry) => (entry.type === type && 'text' in entry ? [entry.text] : []))
    return {session, texts}
  }

  /** A bare connection, which reads nothing until it is resumed. */
  async function rawClient() {
    const socket = connect(socketPath(place.context.directories)).on('error', () => {})
    cleanUps.push(() => socket.destroy())
    await once(socket, 'connect')
    let id = 0
    const request = (method: string, params: object) =>
      socket.write(`${JSON.stringify({jsonrpc: '2.0', id: ++id, method, params})}\n`)
    return {socket, request}
  }

  return {...place, client, rawClient, stopServer, contextWith}
}
