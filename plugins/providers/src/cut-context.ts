import {counted, type ProviderRequest, type Usage} from '@terminal221b/contracts'
import type {Endpoint} from './endpoint.ts'

/** No server has a smaller context, so a smaller request was not cut. */
const SMALLEST_CONTEXT = 2000
/** Every tokenizer spends about one token or more on each of these. */
const WORD_OR_MARKS = /\w+|[^\w\s]+/g

const FIXES: Readonly<Record<string, string>> = {
  ollama: 'Start Ollama with a larger OLLAMA_CONTEXT_LENGTH',
  lmstudio: 'Load the model with a larger context length',
}

/** Some servers drop the start or the middle of a prompt that does not fit, and show it only in their count. */
export function cutContextWarning(
  {system, messages}: ProviderRequest,
  usage: Usage,
  {vendor}: Endpoint,
): string | undefined {
  const read = usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)
  const blocks = messages.flatMap(({content}) => content)
  const texts = [
    system,
    ...blocks.map((block) => (block.type === 'text' || block.type === 'tool-result' ? block.text : '')),
  ]
  if (read === 0 || read * 4 > texts.reduce((sum, text) => sum + text.length, 0)) return undefined
  const sent = texts.reduce((sum, text) => sum + (text.match(WORD_OR_MARKS)?.length ?? 0), 0)
  if (sent < SMALLEST_CONTEXT || read > sent * 0.6) return undefined
  const fix = FIXES[vendor.id] ?? 'Give the server a larger context'
  return `${vendor.name} read ${counted(read, 'token')} of about ${counted(sent, 'token')} sent, so it has probably cut the context. ${fix}, or send less.`
}
