import type {Usage} from '@terminal221b/contracts'

export interface CacheCounts {
  readonly cached_tokens?: number | null
  readonly cache_write_tokens?: number | null
}

/** These APIs count cached tokens as part of the input. We count each token once. */
export function usageOf(input: number | undefined, output: number | undefined, cache?: CacheCounts | null): Usage {
  const cacheReadTokens = cache?.cached_tokens || undefined
  const cacheWriteTokens = cache?.cache_write_tokens || undefined
  const inputTokens = Math.max(0, (input ?? 0) - (cacheReadTokens ?? 0) - (cacheWriteTokens ?? 0))
  return {inputTokens, outputTokens: output ?? 0, cacheReadTokens, cacheWriteTokens}
}
