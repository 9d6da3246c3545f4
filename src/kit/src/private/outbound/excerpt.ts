import type {Query} from './query.ts'

export interface Excerpt {
  readonly text: string
  readonly lines: {first: number; last: number}
}

/** The run of whole lines within `maxBytes` that says most about the query, or nothing if no line fits. */
export function excerptOf(text: string, query: Query, maxBytes: number): Excerpt | undefined {
  const rows = text.split(/(?<=\n)/)
  const hits = rows.map((row) => row.toLowerCase()).map((row) => query.terms.filter((term) => row.includes(term)))
  const frequency = new Map<string, number>()
  for (const term of hits.flat()) frequency.set(term, (frequency.get(term) ?? 0) + 1)
  const scores = hits.map((terms) => terms.reduce((sum, term) => sum + 1 / (frequency.get(term) ?? 1), 0))
  const centre = scores.reduce((best, score, index) => (score > (scores[best] ?? 0) ? index : best), 0)

  let room = maxBytes
  const take = (index: number): boolean => {
    const size = index < 0 || index >= rows.length ? Infinity : Buffer.byteLength(rows[index] ?? '')
    if (size > room) return false
    room -= size
    return true
  }
  if (!take(centre)) return undefined
  let first = centre
  let last = centre
  for (let before = -1; last - first > before;) {
    before = last - first
    if (take(last + 1)) last++
    if (take(first - 1)) first--
  }
  return {text: rows.slice(first, last + 1).join(''), lines: {first: first + 1, last: last + 1}}
}
