import {CliError, messageOf, reportOf, type RunContext, type ToolCall, type ToolResult} from '@terminal221b/contracts'
import type {McpChanged} from '@terminal221b/contracts/events/service'
import type {McpListedTool} from '@terminal221b/contracts/records/mcp-tools'
import {interruptible} from '../waiting.ts'
import {shortened} from '../text/display.ts'
import type {Connection} from './connection.ts'
import type {Definition} from './definition.ts'
import {cachedTools, cacheTools} from './tool-cache.ts'

const MAX_PROBLEM_LENGTH = 400

export interface ServerObserver {
  onTools?(): void
  /** If this throws on `starting`, the server is not started. */
  onState?(change: McpChanged): void
}

/** One configured server. It is started again by the next call after it has been lost. */
export class Server {
  readonly definition: Definition
  /** As last listed, perhaps in an earlier session. Undefined for a server that is new. */
  tools: McpListedTool[] | undefined
  readonly #context: RunContext
  readonly #observer: ServerObserver
  readonly #secrets = new Set<string>()
  #connection: Connection | undefined
  #starting: Promise<Connection> | undefined

  constructor(definition: Definition, context: RunContext, observer: ServerObserver = {}) {
    this.definition = definition
    this.tools = cachedTools(definition, context)
    this.#context = context
    this.#observer = observer
  }

  start(): Promise<Connection> {
    return (this.#starting ??= this.#connect().catch((error: unknown) => {
      throw this.#fail(error)
    }))
  }

  async call(name: string, input: Record<string, unknown>, {id: callId, context}: ToolCall): Promise<ToolResult> {
    const {outbound, signal} = context
    const {name: server, endpoint} = this.definition
    try {
      const connection = await interruptible(this.start(), signal)
      // A subagent's call has a redactor of its own.
      for (const secret of this.#secrets) outbound.conceal(secret)
      const request = {service: `mcp:${server}`, endpoint, callId, payload: {name, arguments: input}}
      return await outbound.exchange(request, (payload) => connection.call(payload, signal))
    } catch (error) {
      signal.throwIfAborted()
      const {code, message} = reportOf(error)
      throw new CliError(code as CliError['code'], `The MCP server ${server} failed. ${message}`, [
        'The call may have done part of its work: check before repeating it.',
      ])
    }
  }

  async close(): Promise<void> {
    await this.#connection?.close()
  }

  keep(tools: McpListedTool[]): void {
    if (JSON.stringify(tools) === JSON.stringify(this.tools)) return
    cacheTools(this.definition, tools, this.#context)
    this.tools = tools
    this.#observer.onTools?.()
  }

  async #connect(): Promise<Connection> {
    const {signal} = this.#context
    const {Connection} = await import('./connection.ts')
    signal.throwIfAborted()
    this.#tell('starting')
    const connection = (this.#connection = new Connection(this.definition, this.#context, this.#secrets))
    signal.addEventListener('abort', () => void connection.close(), {signal: connection.lost})
    await connection.open((tools) => this.keep(tools))
    connection.lost.throwIfAborted()
    connection.lost.addEventListener('abort', () => void this.#fail(connection.lost.reason))
    this.#tell('ready')
    return connection
  }

  #fail(error: unknown): CliError {
    this.#starting = undefined
    const problem = shortened(this.#context.outbound.redact(messageOf(error)).text, MAX_PROBLEM_LENGTH)
    try {
      this.#tell('failed', problem)
    } catch {
      // A journal that cannot be written stops the turn by itself. Thrown from here, it would end the process.
    }
    return new CliError(reportOf(error).code as CliError['code'], problem)
  }

  #tell(state: McpChanged['state'], problem?: string): void {
    const {name: server, transport, endpoint} = this.definition
    if (!this.#context.signal.aborted)
      this.#observer.onState?.({kind: 'mcp.changed', server, transport, endpoint, state, problem})
  }
}
