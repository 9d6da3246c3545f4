import {CliError, counted, type ToolCall, type ToolResult} from '@terminal221b/contracts'
import type {WebConfig} from '@terminal221b/contracts/config/web'
import {isSection} from '@terminal221b/kit/config'
import {howToAddKey, type Vendor, vendorOf} from '@terminal221b/kit/credentials'
import {proxiedFetch} from '@terminal221b/kit/network'
import {shortened} from '../text/display.ts'
import {type Download, download} from './download.ts'

export type SearchInput = {query: string; count?: number}
export type SearchVendor = NonNullable<WebConfig['search']>

type Fields = Record<string, unknown>

interface SearchService {
  headers(key: string): Record<string, string>
  body(query: string, count: number): Fields
  details(result: Fields): {excerpt: unknown; date: unknown}
}

const USUAL_COUNT = 5
const MAX_EXCERPT_LENGTH = 1500
const MAX_LINE_LENGTH = 500

const SERVICES: Readonly<Record<SearchVendor, SearchService>> = {
  tavily: {
    headers: (key) => ({authorization: `Bearer ${key}`}),
    body: (query, count) => ({query, max_results: count}),
    details: (result) => ({excerpt: result.content, date: result.published_date}),
  },
  exa: {
    headers: (key) => ({'x-api-key': key}),
    body: (query, count) => ({query, numResults: count, contents: {highlights: {maxCharacters: MAX_EXCERPT_LENGTH}}}),
    details: ({highlights, publishedDate}) => ({excerpt: [highlights].flat().join(' … '), date: publishedDate}),
  },
}

function documentIn(body: Buffer): Fields {
  try {
    return {...JSON.parse(body.toString())}
  } catch {
    return {}
  }
}

function resultsIn({status, body}: Download, vendor: Vendor, line: (text: unknown) => string): Fields[] {
  const {results, detail, error} = documentIn(body)
  if (status === 200 && Array.isArray(results)) return results.filter(isSection)
  if (status === 401) throw new CliError('bad_key', `${vendor.name} rejected the key.`, [howToAddKey(vendor)])
  const reason =
    line(isSection(detail) ? detail.error : isSection(error) ? error.message : error) || 'no list of results'
  throw new CliError(
    status === 429 ? 'rate_limited' : 'provider_error',
    `${vendor.name} answered HTTP ${status}: ${reason}`,
  )
}

export async function search(
  {query, count = USUAL_COUNT}: SearchInput,
  id: SearchVendor,
  endpoint: string,
  {id: callId, context}: ToolCall,
): Promise<ToolResult> {
  const {outbound, config, signal} = context
  const service = SERVICES[id]
  const headers = {...service.headers((await outbound.keyFor(id)) ?? ''), 'content-type': 'application/json'}
  const line = (text: unknown, length = MAX_LINE_LENGTH): string =>
    typeof text === 'string' ? shortened(outbound.redact(text).text, length) : ''

  const request = {service: 'web_search', endpoint, callId, payload: service.body(query, count)}
  const results = await outbound.exchange(request, async (payload) => {
    const post = {method: 'POST', headers, body: JSON.stringify(payload)}
    const reply = await download(endpoint, (signal) => proxiedFetch(endpoint, {...post, signal}), signal)
    return resultsIn(reply, vendorOf(id, config), line).slice(0, count)
  })
  const entries = results.map((result, index) => {
    const {excerpt, date} = service.details(result)
    const title = `${index + 1}. ${line(result.title) || '(untitled)'}`
    return [title, line(result.url), line(date), line(excerpt, MAX_EXCERPT_LENGTH)].filter(Boolean).join('\n')
  })
  return {output: entries.join('\n\n') || 'Nothing was found.', summary: counted(entries.length, 'result')}
}
