import {Client, SdkErrorCode, SdkHttpError} from '@modelcontextprotocol/client'
import {CliError, hasCode, isCliError, messageOf, type RunContext, type ToolResult} from '@terminal221b/contracts'
import type {McpListedTool} from '@terminal221b/contracts/records/mcp-tools'
import {interruptible} from '../waiting.ts'
import type {Definition} from './definition.ts'
import {httpLink} from './http-link.ts'
import type {Link} from './link.ts'
import {listedTools} from './listing.ts'
import {toolResultOf} from './result.ts'
import {stdioLink} from './stdio-link.ts'

const USUAL_START_SECONDS = 30
const USUAL_CALL_SECONDS = 120
const PING_MS = 2000

const ignore = (): void => {}
/** The SDK would write to the console, which belongs to the interface. */
const SILENT = {debug: ignore, info: ignore, warn: ignore, error: ignore}

function failureOf(error: unknown): CliError {
  if (isCliError(error)) return error
  return new CliError(
    'provider_error',
    error instanceof SdkHttpError ? `It answered HTTP ${error.status}.` : messageOf(error),
  )
}

/** One life of a server, from its start until it is lost or closed. */
export class Connection {
  readonly #definition: Definition
  readonly #context: RunContext
  readonly #client: Client
  readonly #link: Link
  readonly #lost = new AbortController()
  #closing: Promise<void> | undefined

  /** `secrets` gains the values that were taken from the environment for the server. */
  constructor(definition: Definition, context: RunContext, secrets: Set<string>) {
    if (!definition.command === !definition.url)
      throw new CliError('invalid_config', 'It needs either a command or a url.')
    this.#definition = definition
    this.#context = context
    const isHttp = definition.transport === 'http'
    // A stdio server may exit at a probe for the newer protocol, so it gets the handshake that every one knows.
    const versionNegotiation = {mode: isHttp ? 'auto' : 'legacy'} as const
    this.#client = new Client(
      {name: 'terminal221b', version: context.productVersion},
      {versionNegotiation, logger: SILENT},
    )
    this.#link = (isHttp ? httpLink : stdioLink)(definition, context, secrets, (reason) => void this.close(reason))
    for (const secret of secrets) context.outbound.conceal(secret)
  }

  /** Aborts with the reason once the server can no longer be used. */
  get lost(): AbortSignal {
    return this.#lost.signal
  }

  /** `onTools` gets the list before this resolves, and again whenever the server says that it has changed. */
  async open(onTools: (tools: McpListedTool[]) => void): Promise<void> {
    const seconds = this.#definition.startTimeout ?? USUAL_START_SECONDS
    const timer = setTimeout(
      () => void this.close(new CliError('timeout', `It did not start within ${seconds} s.`)),
      seconds * 1000,
    )
    const options = {timeout: (seconds + 1) * 1000, signal: this.lost}
    const list = async (): Promise<void> => {
      const {tools} = await this.#client.listTools(undefined, {...options, cacheMode: 'bypass'})
      onTools(listedTools(tools, this.#context.outbound))
    }
    this.#client.setNotificationHandler('notifications/tools/list_changed', () => list().catch(ignore))
    try {
      await interruptible(this.#client.connect(this.#link.transport, options).then(list), this.lost)
    } catch (error) {
      void this.close(failureOf(error))
      throw this.lost.reason
    } finally {
      clearTimeout(timer)
    }
  }

  async call(
    params: {name: string; arguments: Record<string, unknown>},
    interruption: AbortSignal,
  ): Promise<ToolResult> {
    const seconds = this.#definition.timeout ?? USUAL_CALL_SECONDS
    const signal = AbortSignal.any([interruption, this.lost])
    try {
      return toolResultOf(await this.#client.callTool(params, {signal, timeout: seconds * 1000}))
    } catch (error) {
      signal.throwIfAborted()
      // Such as a session that the server has forgotten. The next call begins another.
      if (error instanceof SdkHttpError) void this.close(failureOf(error))
      if (!hasCode(error, SdkErrorCode.RequestTimeout)) throw failureOf(error)
      await this.#closeIfHung()
      throw new CliError('timeout', `It did not answer within ${seconds} s.`)
    }
  }

  close(reason = new CliError('interrupted', 'It was closed.')): Promise<void> {
    this.#lost.abort(reason)
    return (this.#closing ??= this.#link.end())
  }

  /** A slow tool should not cost a server its state, such as an open browser. */
  async #closeIfHung(): Promise<void> {
    await this.#client.ping({timeout: PING_MS}).catch((error: unknown) => {
      if (hasCode(error, SdkErrorCode.RequestTimeout))
        void this.close(new CliError('timeout', 'It has stopped answering.'))
    })
  }
}
