import nodeFetch, {type RequestInit as NodeRequestInit} from 'node-fetch'
import {getProxyForUrl} from 'proxy-from-env'

export type Fetch = (target: string | URL | Request, init?: RequestInit) => Promise<Response>

/** Redirects are not followed, since the journal names the one endpoint that a request went to. */
export const directFetch: Fetch = async (target, init) =>
  (await nodeFetch(String(target), {...(init as NodeRequestInit), redirect: 'manual'})) as unknown as Response

export const usesProxy = (url: string): boolean => getProxyForUrl(url) !== ''

/** Node's own `fetch` ignores proxy variables and is slow to start. */
export const proxiedFetch: Fetch = async (target, init) => {
  const proxy = getProxyForUrl(String(target))
  const agent = proxy ? (await import('./proxy.ts')).proxyAgent(String(target), proxy) : undefined
  return directFetch(target, {...init, agent} as RequestInit)
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(new URL(url).hostname)
}
