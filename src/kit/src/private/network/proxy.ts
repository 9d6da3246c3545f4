import type {Agent} from 'node:http'
import {HttpProxyAgent} from 'http-proxy-agent'
import {HttpsProxyAgent} from 'https-proxy-agent'

/** `found` is what proxy-from-env made of the environment. */
export function proxyAgent(url: string, found: string): Agent {
  // It gives a bare `proxy:8080` the target's scheme. Like curl, we take that for plain HTTP.
  const proxy = Object.values(process.env).includes(found) ? found : found.replace(/^https:/, 'http:')
  return url.startsWith('https:') ? new HttpsProxyAgent(proxy) : new HttpProxyAgent(proxy)
}
