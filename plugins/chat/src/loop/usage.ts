import type {TurnResult, Usage} from '@terminal221b/contracts'

export const NO_USAGE: Usage = {inputTokens: 0, outputTokens: 0}

/** The result of a prompt that was dropped before its turn began. */
export const UNSENT: TurnResult = {ended: 'interrupted', text: '', usage: NO_USAGE, refused: []}

const sum = (a?: number, b?: number): number | undefined => (a === undefined ? b : a + (b ?? 0))

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cacheReadTokens: sum(a.cacheReadTokens, b.cacheReadTokens),
  cacheWriteTokens: sum(a.cacheWriteTokens, b.cacheWriteTokens),
})

/** A total with an unknown part is unknown. */
export const addCost = (a?: number, b?: number): number | undefined =>
  a === undefined || b === undefined ? undefined : a + b
