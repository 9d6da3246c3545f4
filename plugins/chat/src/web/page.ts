import {unescape} from 'node:querystring'
import {CliError, type OutboundGate, type ToolCall, type ToolResult} from '@terminal221b/contracts'
import type {WebConfig} from '@terminal221b/contracts/config/web'
import {formatBytes, KB} from '@terminal221b/kit/text'
import {connect, requireReachable} from './connection.ts'
import {type Download, download} from './download.ts'
import {isListed, staysOnHost} from './hosts.ts'
import {isTextType, readableText} from './readable.ts'

export type FetchInput = {url: string; offset?: number}

const SERVICE = 'web_fetch'
const MAX_REDIRECTS = 5
const REDIRECTS = new Set([301, 302, 303, 307, 308])
const MAX_ERROR_BYTES = 2 * KB
/** For the line that says how to read on. */
const FOOTER_BYTES = 128

function checkedUrl(given: string, outbound: OutboundGate, base?: URL): URL {
  const url = URL.parse(given, base?.href)
  if (!url || !/^https?:$/.test(url.protocol))
    throw new CliError(
      'invalid_input',
      `${base ? 'The page redirects to something that' : 'That'} is not an http or https address.`,
    )
  if (url.username || url.password) throw new CliError('refused', 'An address may not hold a user name or a password.')
  url.hash = ''
  // Parsing puts a host in lower case and escapes the rest, after which the gate would not know a secret there.
  const authority = /^[^/]*\/\/([^/?#]*)/.exec(given)?.[1] ?? ''
  const hidden = [authority, unescape(outbound.redact(url.href).text)]
  if (hidden.some((text) => outbound.redact(text).redactions.length > 0))
    throw new CliError('refused', 'The address holds a secret that cannot be taken out of it.')
  return url
}

const typeOf = ({headers}: Pick<Download, 'headers'>): string => headers.get('content-type') ?? ''

function get(url: URL, settings: WebConfig, {id: callId, context}: ToolCall): Promise<Download> {
  requireReachable(url, settings)
  const headers = {
    'user-agent': `terminal221b/${context.productVersion}`,
    accept: 'text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5',
  }
  const payload = {path: url.pathname + url.search}
  return context.outbound.exchange({service: SERVICE, endpoint: url.origin, callId, payload}, ({path}) =>
    download(
      url.origin,
      (signal) => connect(new URL(url.origin + path), {headers, signal}, settings),
      context.signal,
      (response) => !REDIRECTS.has(response.status) && isTextType(typeOf(response)),
    ),
  )
}

function resultOf(page: Download, url: URL, offset: number, {context, maxOutputBytes}: ToolCall): ToolResult {
  const failed = page.status >= 300
  const heading = `${url.href}${failed ? ` answered HTTP ${page.status}` : ''}\n\n`
  if (!isTextType(typeOf(page)))
    throw new CliError('invalid_input', `${heading.trim()}: its type is ${typeOf(page)}, which is not text.`)
  // The whole page, since half a secret goes unrecognised.
  const {text, redactions} = context.outbound.redact(readableText(page.body, typeOf(page), url), `(${SERVICE})`)
  if (offset > 0 && offset >= text.length)
    throw new CliError('invalid_input', `The page has only ${text.length} characters.`)
  const room = Math.max(KB, (failed ? MAX_ERROR_BYTES : maxOutputBytes) - Buffer.byteLength(heading) - FOOTER_BYTES)
  const end = offset + new TextEncoder().encodeInto(text.slice(offset), new Uint8Array(room)).read
  const footer =
    end < text.length && !failed ? `\n\n[${end} of ${text.length} characters. Go on with offset ${end}.]` : ''
  const summary = failed ? `HTTP ${page.status}` : `${formatBytes(Buffer.byteLength(text))} of text`
  return {output: heading + (text.slice(offset, end) || '(no text)') + footer, summary, failed, redactions}
}

export async function readPage(
  {url: given, offset = 0}: FetchInput,
  settings: WebConfig,
  call: ToolCall,
): Promise<ToolResult> {
  const {outbound} = call.context
  let url = checkedUrl(given, outbound)
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const page = await get(url, settings, call)
    const location = REDIRECTS.has(page.status) && page.headers.get('location')
    if (!location) return resultOf(page, url, offset, call)
    const next = checkedUrl(location, outbound, url)
    if (!staysOnHost(url, next) && !isListed(next, settings.allowHosts)) {
      const output = `${url.href} redirects to another site, which was not contacted. To go there, fetch ${next.href}`
      return {output, summary: `redirects to ${next.origin}`}
    }
    url = next
  }
  throw new CliError('limit_exceeded', `${url.host} redirected more than ${MAX_REDIRECTS} times.`)
}
