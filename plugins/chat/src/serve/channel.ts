import type {Socket} from 'node:net'
import {setImmediate as nextTurn} from 'node:timers/promises'
import {CliError, type ErrorCode, reportOf} from '@terminal221b/contracts'
import type {ErrorReport} from '@terminal221b/contracts/records/error'
import {MB} from '@terminal221b/kit/text'
import {
  createJSONRPCErrorResponse,
  JSONRPCClient,
  type JSONRPCErrorException,
  JSONRPCServer,
  JSONRPCServerAndClient,
  type SimpleJSONRPCMethod,
} from 'json-rpc-2.0'

const LINE_FEED = 10
const APPLICATION_ERROR = -32000

export interface Limits {
  readonly maxMessageBytes: number
  /** A peer that is this far behind, and still is after `patienceMs`, is cut off. */
  readonly maxUnreadBytes: number
  readonly patienceMs: number
}

export const CLIENT_LIMITS: Limits = {maxMessageBytes: 16 * MB, maxUnreadBytes: 16 * MB, patienceMs: 10_000}

type Methods<Side> = Record<keyof Side, (params: never) => unknown>

/** Not readline, which also ends a line at U+2028, and JSON leaves that as it is. */
async function* linesOf(socket: Socket, maxBytes: number): AsyncGenerator<string> {
  let parts: Buffer[] = []
  let size = 0
  for await (let chunk of socket as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED)) {
      yield Buffer.concat([...parts, chunk.subarray(0, end)]).toString()
      parts = []
      size = 0
      chunk = chunk.subarray(end + 1)
    }
    parts.push(chunk)
    if ((size += chunk.length) > maxBytes) return
  }
}

/** JSON-RPC 2.0 over a socket, a message to a line. A `CliError` crosses it whole. */
export class Channel<Remote extends Methods<Remote>> {
  /** Resolves when either side has gone, just before what waits for an answer is rejected. */
  readonly closed: Promise<void>
  readonly #socket: Socket
  readonly #rpc: JSONRPCServerAndClient
  readonly #limits: Limits | undefined
  #watch: NodeJS.Timeout | undefined

  constructor(socket: Socket, methods: object, limits?: Limits) {
    this.#socket = socket.on('error', () => {})
    this.#limits = limits
    const quiet = {errorListener() {}}
    const server = new JSONRPCServer(quiet)
    server.mapErrorToJSONRPCErrorResponse = (id, error) => {
      const report = reportOf(error)
      return createJSONRPCErrorResponse(id, APPLICATION_ERROR, report.message, report)
    }
    for (const [name, method] of Object.entries(methods)) server.addMethod(name, method as SimpleJSONRPCMethod)
    this.#rpc = new JSONRPCServerAndClient(server, new JSONRPCClient((message) => this.#write(message)), quiet)
    this.closed = this.#read()
    void this.closed.then(() => this.#rpc.rejectAllPendingRequests('The connection has ended.'))
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed
  }

  async request<Name extends keyof Remote & string>(
    name: Name,
    ...[params]: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    try {
      if (!this.isOpen) throw new Error('The connection has ended.')
      return await this.#rpc.request(name, params)
    } catch (error) {
      const {message, data} = error as JSONRPCErrorException
      const {code = 'io_error', suggestions} = (data ?? {}) as Partial<ErrorReport>
      throw new CliError(code as ErrorCode, message, suggestions)
    }
  }

  notify<Name extends keyof Remote & string>(name: Name, ...[params]: Parameters<Remote[Name]>): void {
    this.#rpc.notify(name, params)
  }

  close(): void {
    this.#socket.destroy()
  }

  async #read(): Promise<void> {
    try {
      for await (const line of linesOf(this.#socket, this.#limits?.maxMessageBytes ?? Infinity)) {
        const message = JSON.parse(line)
        this.#rpc.receiveAndSend(message).catch(() => this.close())
        // Whoever waited for an answer acts on it, as by subscribing, before the events that follow it.
        if (!message.method) await nextTurn()
      }
    } catch {
      // A reset, or a peer that does not speak the protocol: either way it is over.
    }
    this.close()
    clearTimeout(this.#watch)
  }

  /** Never waits, so a peer that stops reading holds up nobody else. */
  #write(message: unknown): void {
    if (!this.isOpen) return
    this.#socket.write(`${JSON.stringify(message)}\n`)
    const {maxUnreadBytes = Infinity, patienceMs} = this.#limits ?? {}
    const isBehind = (): boolean => this.#socket.writableLength > maxUnreadBytes
    if (this.#watch || !isBehind()) return
    this.#watch = setTimeout(() => {
      this.#watch = undefined
      if (isBehind()) this.close()
    }, patienceMs)
  }
}
