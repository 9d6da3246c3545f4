import {lookup} from 'node:dns'
import http from 'node:http'
import https from 'node:https'
import type {LookupFunction} from 'node:net'
import {CliError} from '@terminal221b/contracts'
import type {WebConfig} from '@terminal221b/contracts/config/web'
import {directFetch, isPlainlyPrivate, isPublicAddress, proxiedFetch, usesProxy} from '@terminal221b/kit/network'
import {isListed} from './hosts.ts'

const notPublic = ({host}: URL): CliError =>
  new CliError('refused', `${host} is not a public address.`, [
    `The user can allow it by adding "${host}" to web.privateHosts.`,
  ])

/** Throws what can be known without sending anything, not even a look-up. */
export function requireReachable(url: URL, settings: WebConfig): void {
  if (isPlainlyPrivate(url.hostname) && !isListed(url, settings.privateHosts)) throw notPublic(url)
  if (usesProxy(url.href) && !settings.viaProxy) {
    throw new CliError('refused', 'A proxy is set, and through one it cannot be checked that an address is public.', [
      'The user can accept that by setting web.viaProxy, or add the host to NO_PROXY.',
    ])
  }
}

/** The socket gets the very addresses that were judged, so a name cannot answer differently the second time. */
export async function fetchPublic(url: URL, init: RequestInit): Promise<Response> {
  let refusal: CliError | undefined
  const judged: LookupFunction = (hostname, options, done) =>
    lookup(hostname, options, (error, found, family) => {
      if (error) return done(error, found, family)
      const addresses = typeof found === 'string' ? [found] : found.map(({address}) => address)
      if (!addresses.every(isPublicAddress)) refusal = notPublic(url)
      done(refusal ?? null, found, family)
    })
  const agent = new (url.protocol === 'https:' ? https : http).Agent({lookup: judged})
  return directFetch(url, {...init, agent} as RequestInit).catch((error: unknown) => {
    throw refusal ?? error
  })
}

/** For a URL that has passed `requireReachable`. */
export function connect(url: URL, init: RequestInit, settings: WebConfig): Promise<Response> {
  return usesProxy(url.href) || isListed(url, settings.privateHosts) ? proxiedFetch(url, init) : fetchPublic(url, init)
}
