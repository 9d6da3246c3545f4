import {setMaxListeners} from 'node:events'
import {CliError, oneLine} from '@terminal221b/contracts'
import {type Client, Connection, type Reply} from './connection.ts'

/** After a failed attempt, whatever is queued fails with it rather than each trying in turn. */
const RETRY_PAUSE_MS = 1000

/** Every run of this process that works on one host shares its link, so the user signs in once. */
const links = new Map<string, SshLink>()

/** Stops waiting when the signal says so. The script still runs, and its answer is dropped. */
function unlessAborted<T>(pending: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    if (signal.aborted) abort()
    // Many requests may be under way at once.
    setMaxListeners(0, signal)
    signal.addEventListener('abort', abort)
    void pending.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** The way to one host. When its connection drops, the next request makes a new one, without prompting. */
export class SshLink {
  readonly host: string
  readonly #client: Client
  readonly #key: string
  #connection: Connection
  #holders = 0
  #retryAt = 0

  private constructor(client: Client, key: string, mayPrompt: boolean) {
    this.host = client.host
    this.#client = client
    this.#key = key
    this.#connection = new Connection(client, mayPrompt)
  }

  /** Each caller must `release` it. */
  static hold(client: Client, mayPrompt: boolean): SshLink {
    const key = JSON.stringify([client.program, client.host, client.port])
    const link = links.get(key) ?? new SshLink(client, key, mayPrompt)
    links.set(key, link)
    link.#holders++
    return link
  }

  release(): void {
    if (--this.#holders > 0) return
    links.delete(this.#key)
    this.#connection.close()
  }

  get connection(): Connection {
    if (this.#connection.failure && this.#holders > 0 && performance.now() >= this.#retryAt) {
      this.#connection = new Connection(this.#client, false)
      this.#connection.request(':').catch(() => (this.#retryAt = performance.now() + RETRY_PAUSE_MS))
    }
    return this.#connection
  }

  /** What the script printed, cut at each `next`. Throws `io_error`, in the remote's words, unless it ends with 0. */
  async ask(script: string, signal?: AbortSignal): Promise<Buffer[]> {
    signal?.throwIfAborted()
    const pending = this.connection.request(script)
    return this.succeeded(await (signal ? unlessAborted(pending, signal) : pending))
  }

  succeeded({status, parts, errors}: Reply): Buffer[] {
    if (status === 0) return parts
    const said = oneLine(errors.trim().split('\n').at(-1) ?? '').replace(/^\/bin\/sh: (line )?\d+: /, '')
    throw new CliError('io_error', `On ${this.host}: ${said || `a step ended with status ${status}`}`)
  }
}
