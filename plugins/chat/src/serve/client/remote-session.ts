import {existsSync} from 'node:fs'
import {
  CliError,
  type OpenOptions,
  type RunContext,
  type Session,
  type SessionEvent,
  type SessionStatus,
} from '@terminal221b/contracts'
import type {ErrorReport} from '@terminal221b/contracts/records/error'
import {journalPath} from '@terminal221b/kit/journal'
import {Broadcast} from '../../broadcast.ts'
import type {Channel} from '../channel.ts'
import {methodOf, type ServerMethods} from '../protocol.ts'
import {UNSENT} from '../../loop/usage.ts'

export type Reopen = (options: OpenOptions) => Promise<Session>

const CLOSING_MS = 10_000
const LOST: ErrorReport = {code: 'io_error', message: 'The connection to the server has ended.', suggestions: []}

/** A session that lives in the server. If that goes, the next call takes the session up again from its journal. */
export class RemoteSession {
  readonly #options: OpenOptions
  readonly #context: RunContext
  readonly #reopen: Reopen
  readonly #broadcast = new Broadcast()
  #status!: SessionStatus
  #channel!: Channel<ServerMethods>
  #successor: Promise<Session> | undefined
  #closing: Promise<unknown> | undefined

  constructor(options: OpenOptions, context: RunContext, reopen: Reopen) {
    this.#options = options
    this.#context = context
    this.#reopen = reopen
  }

  take(event: SessionEvent): void {
    if (event.type === 'status') this.#status = event.status
    if (event.type === 'entry' && event.entry.type === 'notice')
      this.#broadcast.notify(event.entry.level, event.entry.text)
    else this.#broadcast.emit(event)
  }

  sessionOn(channel: Channel<ServerMethods>): Session {
    this.#channel = channel
    const interrupt = (): void => void this.#call('interrupt', []).catch(() => {})
    this.#context.signal.addEventListener('abort', interrupt)
    void channel.closed.then(() => {
      this.#context.signal.removeEventListener('abort', interrupt)
      if (!this.#closing) this.#noteLoss()
    })
    return new Proxy({} as Session, {
      get: (_, name) => {
        if (name === 'status') return this.#status
        if (name === 'subscribe') return this.#broadcast.subscribe.bind(this.#broadcast)
        if (name === 'close') return (ending?: unknown) => (this.#closing ??= this.#close(ending))
        // With a `then`, it would be taken for a promise.
        if (name === 'then' || typeof name === 'symbol') return undefined
        return (...args: unknown[]) => this.#call(name, args)
      },
    })
  }

  async #call(method: string, args: unknown[]): Promise<unknown> {
    if (method === 'send' && this.#context.signal.aborted) return UNSENT
    if (!this.#channel.isOpen) return this.#callSuccessor(method, args)
    try {
      return (await this.#channel.request('call', {method, args: {...args}})).value
    } catch (error) {
      if (this.#channel.isOpen) throw error
      // It is not sent again, since it may have been carried out.
      if (method === 'send') return {...UNSENT, ended: 'failed', error: LOST}
      throw new CliError('io_error', LOST.message)
    }
  }

  async #callSuccessor(method: string, args: unknown[]): Promise<unknown> {
    await this.#channel.closed
    if (method === 'interrupt' && !this.#successor) return []
    if (this.#closing) throw new CliError('interrupted', 'The session has ended.')
    this.#successor ??= this.#succeed().catch((error: unknown) => {
      this.#successor = undefined
      throw error
    })
    return methodOf(await this.#successor, method)?.(...args)
  }

  async #succeed(): Promise<Session> {
    const {id, workspace, settings} = this.#status
    const resume = existsSync(journalPath(this.#context.directories.state, id)) ? id : undefined
    const session = await this.#reopen({...this.#options, workspace, resume, fork: undefined, settings})
    session.subscribe((event) => this.take(event))
    this.take({type: 'status', status: session.status})
    return session
  }

  async #close(ending: unknown): Promise<void> {
    const timer = setTimeout(() => this.#channel.close(), CLOSING_MS)
    // Hanging up has the same effect, only without the wait.
    await this.#channel.request('call', {method: 'close', args: {0: ending}}).catch(() => {})
    clearTimeout(timer)
    this.#channel.close()
    const successor = await this.#successor?.catch(() => undefined)
    await successor?.close(ending as Parameters<Session['close']>[0])
  }

  #noteLoss(): void {
    const {id, name, workspace, settings, sandbox, turns, contextShare} = this.#status
    const kept = {id, name, workspace, settings, sandbox, turns, contextShare}
    this.take({type: 'settled'})
    this.take({type: 'status', status: {...kept, activity: 'idle', running: [], queue: [], subagents: []}})
    this.#broadcast.notify(
      'error',
      `${LOST.message} What was running or queued has stopped. The session is saved, and your next prompt goes on with it.`,
    )
  }
}
