import type {
  ContentBlock,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageDeltaEvent,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages/messages'
import type {ModelDelta, ProviderReply, ReplyBlock, Usage} from '@terminal221b/contracts'
import {inputFrom} from '../tool-calls.ts'

const STOP_REASONS: Readonly<Record<string, ProviderReply['stopReason']>> = {
  tool_use: 'tool-use',
  max_tokens: 'max-tokens',
  model_context_window_exceeded: 'max-tokens',
  refusal: 'refusal',
}

/** A block's start, and what has been streamed into it since. */
interface Draft {
  readonly start: ContentBlock
  body: string
  signature: string
}

function extend(draft: Draft, delta: RawContentBlockDelta, onDelta: (delta: ModelDelta) => void): void {
  if (delta.type === 'signature_delta') draft.signature += delta.signature
  else if (delta.type === 'input_json_delta') draft.body += delta.partial_json
  else if (delta.type === 'text_delta' || delta.type === 'thinking_delta') {
    const text = delta.type === 'text_delta' ? delta.text : delta.thinking
    draft.body += text
    onDelta({type: delta.type === 'text_delta' ? 'text' : 'reasoning', text})
  }
}

function blocksOf({start, body, signature}: Draft): ReplyBlock[] {
  switch (start.type) {
    case 'text':
      return body ? [{type: 'text', text: body}] : []
    case 'thinking':
      return [{type: 'reasoning', text: body, opaque: {signature: signature || start.signature || ''}}]
    case 'redacted_thinking':
      return [{type: 'reasoning', text: '', opaque: {data: start.data}}]
    case 'tool_use':
      return [
        {type: 'tool-call', id: start.id, name: start.name, ...inputFrom(body || JSON.stringify(start.input ?? {}))},
      ]
    default:
      return []
  }
}

const updated = (usage: Usage, counts: Partial<MessageDeltaUsage> = {}): Usage => ({
  inputTokens: counts.input_tokens ?? usage.inputTokens,
  outputTokens: counts.output_tokens ?? usage.outputTokens,
  cacheReadTokens: counts.cache_read_input_tokens ?? usage.cacheReadTokens,
  cacheWriteTokens: counts.cache_creation_input_tokens ?? usage.cacheWriteTokens,
})

/**
 * Gives nothing if the stream ends early. The SDK's own accumulator is not used: it repairs unfinished JSON, so a broken
 * call would look whole.
 */
export async function readReply(
  events: AsyncIterable<RawMessageStreamEvent>,
  onDelta: (delta: ModelDelta) => void,
): Promise<ProviderReply | undefined> {
  const drafts = new Map<number, Draft>()
  let usage: Usage = {inputTokens: 0, outputTokens: 0}
  let ending: RawMessageDeltaEvent.Delta | undefined
  for await (const event of events) {
    if (event.type === 'message_start') usage = updated(usage, event.message.usage)
    else if (event.type === 'message_delta') {
      usage = updated(usage, event.usage)
      ending = event.delta
    } else if (event.type === 'content_block_start') {
      const start = event.content_block
      const draft = {start, body: '', signature: ''}
      drafts.set(event.index, draft)
      if (start.type === 'text' && start.text) extend(draft, {type: 'text_delta', text: start.text}, onDelta)
    } else if (event.type === 'content_block_delta') {
      const draft = drafts.get(event.index)
      if (draft) extend(draft, event.delta, onDelta)
    }
  }
  if (!ending?.stop_reason) return undefined
  return {
    content: [...drafts.values()].flatMap(blocksOf),
    stopReason: STOP_REASONS[ending.stop_reason] ?? 'end',
    refusal: ending.stop_details?.category ?? undefined,
    usage,
  }
}
