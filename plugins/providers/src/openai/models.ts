import type {ModelInfo, Price} from '@terminal221b/contracts/records/model'
import {tokenLimit} from '../look-up.ts'

/** OpenAI lists only ids. The rest is what other servers add. */
export interface ListedModel {
  readonly id: string
  readonly name?: string | null
  readonly display_name?: string | null
  readonly context_length?: unknown
  readonly context_window?: unknown
  readonly max_model_len?: unknown
  readonly meta?: {readonly n_ctx?: unknown} | null
  readonly top_provider?: {readonly max_completion_tokens?: unknown} | null
  readonly supported_parameters?: readonly string[] | null
  readonly pricing?: Readonly<Record<string, unknown>> | null
}

/** OpenRouter gives dollars per token as text, and -1 where the price depends on the route. */
function priceOf(pricing: ListedModel['pricing']): Price | undefined {
  const [input, output, cacheRead, cacheWrite] = ['prompt', 'completion', 'input_cache_read', 'input_cache_write']
    .map((name) => pricing?.[name])
    .map((text) =>
      typeof text === 'string' && Number(text) >= 0 ? Number((Number(text) * 1e6).toPrecision(10)) : undefined,
    )
  return input === undefined || output === undefined ? undefined : {input, output, cacheRead, cacheWrite}
}

export function infoOf(model: ListedModel, vendorId: string): ModelInfo {
  return {
    id: vendorId === 'gemini' ? model.id.replace(/^models\//, '') : model.id,
    name: model.name ?? model.display_name ?? undefined,
    contextWindow: tokenLimit(model.context_length, model.context_window, model.max_model_len, model.meta?.n_ctx),
    maxOutputTokens: tokenLimit(model.top_provider?.max_completion_tokens),
    efforts: model.supported_parameters?.includes('reasoning') === false ? [] : undefined,
    price: priceOf(model.pricing),
  }
}
