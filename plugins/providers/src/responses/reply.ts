import type {ModelDelta, ProviderReply, ProviderRequest, ReplyBlock} from '@terminal221b/contracts'
import type {
  Response as FinalResponse,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses'
import {usageOf} from '../openai/usage.ts'
import {inputFrom} from '../tool-calls.ts'

function blocksOf(item: ResponseOutputItem): ReplyBlock[] {
  switch (item.type) {
    case 'message':
      return item.content.flatMap((part) =>
        part.type === 'output_text' && part.text ? [{type: 'text', text: part.text}] : [],
      )
    case 'reasoning': {
      const text = (item.summary?.length ? item.summary : (item.content ?? [])).map((part) => part.text).join('\n\n')
      return [
        {type: 'reasoning', text, opaque: item.encrypted_content ? {encrypted: item.encrypted_content} : undefined},
      ]
    }
    case 'function_call':
      return [{type: 'tool-call', id: item.call_id, name: item.name ?? '', ...inputFrom(item.arguments ?? '')}]
    default:
      return []
  }
}

function replyOf(
  {output, usage, incomplete_details, status}: FinalResponse,
  streamed: ResponseOutputItem[],
): ProviderReply {
  // Some servers do not repeat the items at the end.
  const items = output?.length ? output : streamed
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []))
  const refusal =
    parts.find((part) => part.type === 'refusal')?.refusal ??
    (incomplete_details?.reason === 'content_filter' ? 'content filter' : undefined)
  return {
    content: items.flatMap(blocksOf),
    stopReason: refusal !== undefined ? 'refusal' : status === 'incomplete' ? 'max-tokens' : 'end',
    refusal,
    usage: usageOf(usage?.input_tokens, usage?.output_tokens, usage?.input_tokens_details),
  }
}

export async function readReply(
  events: AsyncIterable<ResponseStreamEvent>,
  onDelta: (delta: ModelDelta) => void,
  {maxTokens = Infinity}: ProviderRequest,
): Promise<ProviderReply | undefined> {
  const items: ResponseOutputItem[] = []
  let reply: ProviderReply | undefined
  for await (const event of events) {
    switch (event.type) {
      case 'response.output_text.delta':
        onDelta({type: 'text', text: event.delta})
        break
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        onDelta({type: 'reasoning', text: event.delta})
        break
      case 'response.reasoning_summary_part.added':
        if (event.summary_index > 0) onDelta({type: 'reasoning', text: '\n\n'})
        break
      case 'response.output_item.done':
        items.push(event.item)
        break
      case 'response.completed':
      case 'response.incomplete':
        reply = replyOf(event.response, items)
        break
      case 'response.failed':
        throw new Error(event.response.error?.message ?? 'the response failed.')
      case 'error':
        throw new Error(event.message)
      default:
    }
  }
  // llama.cpp calls a reply complete when it has cut it at the limit.
  return reply?.stopReason === 'end' && reply.usage.outputTokens >= maxTokens
    ? {...reply, stopReason: 'max-tokens'}
    : reply
}
