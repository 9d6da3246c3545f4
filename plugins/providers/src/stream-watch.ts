import type {Readable} from 'node:stream'
import type {CliError} from '@terminal221b/contracts'
import type {Endpoint} from './endpoint.ts'
import {httpFailure, shortened, streamFailure, wordsIn} from './failures.ts'

/** A large prompt on a slow processor can keep a server quiet for minutes. */
const SILENCE_MINUTES = 10
const KEPT_BYTES = 4096

function errorIn(text: string): string | undefined {
  try {
    const {error} = JSON.parse(text.slice(text.indexOf('{'))) as {error?: unknown}
    return wordsIn(error)
  } catch {
    return undefined
  }
}

function whyUnfinished(response: Response, tail: string, endpoint: Endpoint): CliError {
  const words = errorIn(tail) ?? errorIn(tail.trimEnd().split('\n').at(-1) ?? '')
  const type = response.headers.get('content-type') ?? ''
  if (!/json|html/.test(type)) return streamFailure(endpoint, words && shortened(words, endpoint))
  return httpFailure(endpoint, response.status, shortened(words ?? `${type} instead of a stream of events.`, endpoint))
}

/**
 * Runs `read`, which gives nothing if the stream ends early. The SDKs pass over whatever is not an event of their own
 * kind, and that is where some servers and gateways put their errors, so the end of the raw body is kept.
 */
export async function watchStream<Reply>(
  response: Response,
  endpoint: Endpoint,
  read: () => Promise<Reply | undefined>,
): Promise<Reply> {
  const body = response.body as unknown as Readable
  const silence = setTimeout(
    () => body.destroy(new Error(`nothing came for ${SILENCE_MINUTES} minutes.`)),
    SILENCE_MINUTES * 60_000,
  )
  let tail = Buffer.alloc(0)
  // Paused first, so that this listener sees what the SDK reads and takes nothing itself.
  body.pause().on('data', (chunk: Buffer) => {
    silence.refresh()
    tail = Buffer.concat([tail, chunk]).subarray(-KEPT_BYTES)
  })
  const reply = await read().finally(() => clearTimeout(silence))
  if (!reply) throw whyUnfinished(response, tail.toString(), endpoint)
  return reply
}
