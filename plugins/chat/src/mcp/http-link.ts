import {setTimeout as sleep} from 'node:timers/promises'
import {ReadableStream} from 'node:stream/web'
import {StreamableHTTPClientTransport} from '@modelcontextprotocol/client'
import {CliError, type RunContext} from '@terminal221b/contracts'
import {type Fetch, proxiedFetch, unreachable} from '@terminal221b/kit/network'
import {formatBytes} from '@terminal221b/kit/text'
import type {Definition} from './definition.ts'
import {expanded, type Link, MAX_MESSAGE_BYTES, type OnLost} from './link.ts'

const GOODBYE_MS = 1000

async function* bounded(body: AsyncIterable<Uint8Array>, onBreak: OnLost): AsyncGenerator<Uint8Array> {
  let size = 0
  try {
    for await (const chunk of body) {
      if ((size += chunk.length) > MAX_MESSAGE_BYTES)
        return onBreak(
          new CliError('limit_exceeded', `It sent a reply of more than ${formatBytes(MAX_MESSAGE_BYTES)}.`),
        )
      yield chunk
    }
  } catch {
    onBreak(new CliError('broken_stream', 'Its reply broke off.'))
  }
}

/** Our fetch, which knows proxies, in the shape that the SDK reads. Left alone, it would wait out a dead server's call. */
function watchedFetch(onLost: OnLost): Fetch {
  return async (target, init) => {
    // The stream that a GET holds open may drop, and the SDK opens it again.
    const report: OnLost = (reason) => void (init?.method === 'POST' && !init.signal?.aborted && onLost(reason))
    const response = await proxiedFetch(target, {...init, size: MAX_MESSAGE_BYTES} as RequestInit).catch(
      (error: unknown) => {
        report(unreachable(String(target), error))
        throw error
      },
    )
    const {ok, status, statusText, headers, url} = response
    if (status === 401 || status === 403)
      report(new CliError('bad_key', `It answered HTTP ${status}. Check its headers in the config.`))
    let body: ReadableStream | undefined
    return {
      ...{ok, status, statusText, headers, url, text: () => response.text(), json: () => response.json()},
      get body() {
        return (body ??= ReadableStream.from(bounded(response.body as AsyncIterable<Uint8Array>, report)))
      },
    } as Response
  }
}

export function httpLink(
  {url = '', headers}: Definition,
  context: RunContext,
  secrets: Set<string>,
  onLost: OnLost,
): Link {
  const address = URL.parse(url)
  if (!address || address.username || address.password)
    throw new CliError('invalid_config', 'Its url is not a plain http or https address. Credentials go in headers.')
  const requestInit = {headers: expanded(headers, context, secrets)}
  const transport = new StreamableHTTPClientTransport(address, {requestInit, fetch: watchedFetch(onLost)})
  return {
    transport,
    async end() {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(GOODBYE_MS, undefined, {ref: false})])
      await transport.close()
    },
  }
}
