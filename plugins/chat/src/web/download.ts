import type {Readable} from 'node:stream'
import {CliError, isCliError, messageOf} from '@terminal221b/contracts'
import {unreachable} from '@terminal221b/kit/network'
import {formatBytes, MB} from '@terminal221b/kit/text'

const MAX_BYTES = 5 * MB
const TIMEOUT_MS = 30_000

export interface Download {
  readonly status: number
  readonly headers: Headers
  readonly body: Buffer
}

/** One request, bounded in time and in size once unpacked. `wantsBody` may spare the download. */
export async function download(
  url: string,
  request: (signal: AbortSignal) => Promise<Response>,
  interruption: AbortSignal,
  wantsBody: (response: Response) => boolean = () => true,
): Promise<Download> {
  const {host} = new URL(url)
  const ended = new AbortController()
  const timer = setTimeout(
    () => ended.abort(new CliError('timeout', `${host} did not answer in full within ${TIMEOUT_MS / 1000} s.`)),
    TIMEOUT_MS,
  )
  const signal = AbortSignal.any([interruption, ended.signal])
  let response: Response | undefined
  try {
    response = await request(signal)
    const chunks: Buffer[] = []
    let size = 0
    for await (const chunk of wantsBody(response) ? (response.body as unknown as Readable) : []) {
      if ((size += chunk.length) > MAX_BYTES)
        throw new CliError('limit_exceeded', `${host} sent more than ${formatBytes(MAX_BYTES)}.`)
      chunks.push(chunk)
    }
    return {status: response.status, headers: response.headers, body: Buffer.concat(chunks)}
  } catch (error) {
    signal.throwIfAborted()
    if (isCliError(error)) throw error
    if (!response) throw unreachable(url, error, 'Check the address.')
    const advice = ['Try again, or another address.']
    throw new CliError('offline', `The answer of ${host} was cut short or damaged (${messageOf(error)}).`, advice)
  } finally {
    clearTimeout(timer)
    // Closes the socket of a body that was not read to its end.
    ended.abort()
  }
}
