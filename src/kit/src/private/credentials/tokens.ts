import {CliError} from '@terminal221b/contracts'
import type {AccountSecret, Renewal} from '@terminal221b/contracts/records/credentials'
import {directFetch, isLoopback, proxiedFetch} from '../network/fetch.ts'
import {unreachable} from '../network/unreachable.ts'
import {checkedKey} from './vendors.ts'

const TIMEOUT_MS = 20_000

type Fields = Readonly<Record<string, string>>

function parsed(text: string): Record<string, unknown> {
  try {
    return {...(JSON.parse(text) as object)}
  } catch {
    return {}
  }
}

/** Posts a grant to a login server and gives its answer. Throws `bad_key` if the server turns it down. */
export async function postGrant(
  url: string,
  fields: Fields,
  as: 'form' | 'json',
  signal: AbortSignal,
): Promise<Record<string, unknown>> {
  const {status, text} = await (isLoopback(url) ? directFetch : proxiedFetch)(url, {
    method: 'POST',
    headers: {
      accept: 'application/json',
      'content-type': as === 'form' ? 'application/x-www-form-urlencoded' : 'application/json',
      'user-agent': 'terminal221b',
    },
    body: as === 'form' ? String(new URLSearchParams(fields)) : JSON.stringify(fields),
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  })
    .then(async (response) => ({status: response.status, text: await response.text()}))
    .catch((error: unknown) => {
      signal.throwIfAborted()
      throw unreachable(url, error)
    })
  const answer = parsed(text)
  if (status === 200 && !answer.error) return answer

  const words = [answer.error_description, answer.error, (answer.error as {message?: unknown} | undefined)?.message]
  const said = words.find((candidate) => typeof candidate === 'string') ?? `HTTP ${status}`
  const safe = fields.refresh_token ? said.replaceAll(fields.refresh_token, '…') : said
  const isRefusal = [200, 400, 401, 403].includes(status)
  throw new CliError(isRefusal ? 'bad_key' : 'provider_error', `${new URL(url).origin} said: ${safe.slice(0, 300)}`, [
    isRefusal
      ? "Log in again, and check the provider's oauth settings if it has any."
      : "Check the server's address, or try again shortly.",
  ])
}

/** An OAuth token request (RFC 6749) of a public client. */
export async function requestTokens(
  {tokenUrl, clientId}: Pick<Renewal, 'tokenUrl' | 'clientId'>,
  grant: Fields,
  signal: AbortSignal,
): Promise<AccountSecret> {
  const answer = await postGrant(tokenUrl, {...grant, client_id: clientId}, 'form', signal)
  const {access_token: token, refresh_token: refreshToken} = answer
  if (typeof token !== 'string') {
    throw new CliError('provider_error', `${new URL(tokenUrl).origin} gave no access token.`, [
      "Check the provider's oauth.tokenUrl.",
    ])
  }
  const end = new Date(Date.now() + Number(answer.expires_in) * 1000)
  return {
    key: checkedKey(token, 'The access token'),
    expiresAt: end.getTime() > Date.now() ? end.toISOString() : undefined,
    renewal: typeof refreshToken === 'string' ? {tokenUrl, clientId, refreshToken} : undefined,
  }
}
