/** Where a sticky pattern's match at `at` ends, or -1. Unlike `matchAt` it allocates nothing, which counts at every keyword. */
export function endAt(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : -1
}

export function standsAt(pattern: RegExp, text: string, at: number): boolean {
  return endAt(pattern, text, at) >= 0
}
