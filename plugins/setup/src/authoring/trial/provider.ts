import {isCliError, type Provider, type ProviderConnection, type RunContext} from '@terminal221b/contracts'
import type {StopReason} from '@terminal221b/contracts/events/outbound'
import validateMessage from '@terminal221b/contracts/validators/message'
import validateModel from '@terminal221b/contracts/validators/model'
import {keyFinder} from '@terminal221b/kit/credentials'
import {attempt, demand, NotTried} from '../checks.ts'
import {violationsOf} from '../compile-schema.ts'

const STOP_REASONS: Record<StopReason, true> = {end: true, 'tool-use': true, 'max-tokens': true, refusal: true}

async function connectionOf(provider: Provider, context: RunContext, id: string): Promise<ProviderConnection> {
  try {
    return await provider.connect(
      context,
      id,
      keyFinder(id, context, () => {}),
    )
  } catch (error) {
    if (isCliError(error)) throw new NotTried(`With no key or settings, it declines as it should (${error.code}).`)
    throw error
  }
}

export async function tryProvider(provider: Provider, context: RunContext, id: string): Promise<string> {
  const connection = await attempt(
    () => connectionOf(provider, context, id),
    'connect() threw',
    'Without a key, throw an Error whose name is "Terminal221bError" and whose code is "missing_key".',
  )
  demand(
    typeof connection?.endpoint === 'string' && typeof connection.send === 'function',
    'connect() returned no connection.',
    'Return {endpoint, send}.',
  )
  if (!connection.endpoint.startsWith('offline:')) {
    throw new NotTried(`It connects. Nothing was sent, since that would reach ${connection.endpoint}.`)
  }

  const models = (await attempt(() => connection.list?.(), 'list() threw', 'Return a list of {id}.')) ?? []
  demand(
    Array.isArray(models) && models.every(validateModel),
    'list() returned invalid models.',
    'Return a list of {id}.',
  )
  let streamed = ''
  const messages = [{role: 'user', content: [{type: 'text', text: 'Say hello.'}]}] as const
  const request = {model: models[0]?.id ?? 'sample', system: '', messages, signal: context.signal}
  const advice = 'Return {content: [{type: "text", text}], stopReason: "end", usage: {inputTokens, outputTokens}}.'
  const reply = await attempt(
    () => connection.send(request, ({type, text}) => (streamed += type === 'text' ? text : '')),
    'send() threw',
    advice,
  )
  const isMessage = validateMessage({role: 'assistant', content: reply?.content})
  demand(isMessage, `In its reply, ${violationsOf(validateMessage)}.`, advice)
  demand(Object.hasOwn(STOP_REASONS, reply.stopReason), 'Its reply has no known stopReason.', advice)
  const counts = [reply.usage?.inputTokens, reply.usage?.outputTokens]
  demand(counts.every(Number.isInteger), 'Its reply does not count its tokens.', advice)
  demand(
    streamed === reply.content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    "Its deltas do not add up to its reply's text, so the user would see something else.",
    'Pass every piece of the text to onDelta.',
  )
  return 'It streams a valid reply.'
}
