import {CliError, isCliError, messageOf} from '@terminal221b/contracts'
import {howToAddKey} from '@terminal221b/kit/credentials'
import {unreachable} from '@terminal221b/kit/network'
import type {Endpoint} from './endpoint.ts'

/** What the errors of both SDKs have in common. */
interface ApiError extends Error {
  readonly status?: number
  readonly headers?: Pick<Headers, 'get'>
  readonly error?: unknown
}

const OVERFLOW =
  /prompt is too long|context[ _](length|window|size)|maximum prompt length|input token count.*exceeds|input is too long|exceed_context/i
const MAX_DETAIL = 500

/** The server's own words, however deep it has wrapped them. */
export function wordsIn(body: unknown): string | undefined {
  if (typeof body === 'string') return body
  if (!body || typeof body !== 'object') return undefined
  // OpenRouter's message only says that the model's host failed. The host's own words are in `metadata.raw`.
  const {error, metadata, raw, message, detail, msg, 0: first} = body as Record<string, unknown>
  return [error, metadata, raw, message, detail, msg, first].map(wordsIn).find(Boolean)
}

/** The key goes first, since the gate would not know half of it. */
export function shortened(words: string, {key}: Endpoint): string {
  const text = words.replace(/\s+/g, ' ').trim()
  return text.length > MAX_DETAIL ? `${(key ? text.replaceAll(key, '…') : text).slice(0, MAX_DETAIL)}…` : text
}

function overflow({vendor}: Endpoint, detail: string): CliError {
  return new CliError('limit_exceeded', `The request is too large for this model. ${vendor.name} said: ${detail}`, [
    'Send less with --max-bytes, use /compact in a chat, or choose a model with a larger context.',
  ])
}

export function httpFailure(endpoint: Endpoint, status: number, detail: string, retryAfter?: string | null): CliError {
  const {name, id, keyVariables} = endpoint.vendor
  if (status === 401 || (status < 500 && /(incorrect|invalid|valid) api key|api key not valid/i.test(detail))) {
    const login = `terminal221b auth login ${id}`
    const [variable] = keyVariables
    return endpoint.key
      ? new CliError('bad_key', `${name} rejected the API key: ${detail}`, [
          variable ? `Check ${variable} if it is set, or else run: ${login}` : `Run: ${login}`,
        ])
      : new CliError('missing_key', `${name} wants an API key: ${detail}`, [howToAddKey(endpoint.vendor)])
  }
  if (status === 407) {
    return new CliError('offline', 'The proxy wants a user name and password.', [
      'Write HTTPS_PROXY as http://USER:PASSWORD@HOST:PORT.',
    ])
  }
  if (status === 429) {
    const wait = retryAfter && /^\d+$/.test(retryAfter) ? `in ${retryAfter} s` : 'in a minute'
    return new CliError('rate_limited', `${name}'s rate limit was reached: ${detail}`, [
      /quota|billing|credit/i.test(detail)
        ? "Check your account's quota and credit."
        : `Try again ${wait}, or send less with --max-bytes.`,
    ])
  }
  if (status === 413 || OVERFLOW.test(detail)) return overflow(endpoint, detail)
  const advice =
    status >= 500
      ? 'The service is in trouble. Try again shortly.'
      : status === 404 || status < 400
        ? `Check the endpoint's address, and the model's name with: terminal221b models ${id}`
        : 'Check the model and your account, or choose another model with --model.'
  return new CliError('provider_error', `${name} answered with HTTP ${status}: ${detail}`, [advice])
}

/** For whatever goes wrong after the server has answered with success. */
export function streamFailure(endpoint: Endpoint, detail = 'the connection closed.'): CliError {
  if (OVERFLOW.test(detail)) return overflow(endpoint, detail)
  const message = `The answer from ${endpoint.vendor.name} broke off before its end: ${detail}`
  return new CliError('broken_stream', message, ['Try again.'])
}

/** Turns what an SDK throws into an error for the user. `ConnectionError` is that SDK's class for no answer at all. */
export function failureOf(
  error: unknown,
  endpoint: Endpoint,
  ConnectionError: abstract new (...args: never[]) => Error,
): CliError {
  if (isCliError(error)) return error
  if (error instanceof ConnectionError) return unreachable(endpoint.url, error, endpoint.vendor.startAdvice)
  if (!(error instanceof Error)) return streamFailure(endpoint, messageOf(error))
  const {status, headers, error: body, message}: ApiError = error
  const detail = shortened(wordsIn(body) ?? message.replace(/^\d{3} /, ''), endpoint)
  return status ? httpFailure(endpoint, status, detail, headers?.get('retry-after')) : streamFailure(endpoint, detail)
}
