import type {Query} from './query.ts'

/** What one file shows of a query. The text itself is not kept. */
export interface Evidence {
  readonly path: string
  readonly length: number
  /** For each of the query's terms. */
  readonly counts: readonly number[]
  readonly defines: readonly boolean[]
}

export interface Ranked {
  readonly path: string
  /** Above zero if anything in the prompt points at the file. */
  readonly relevance: number
}

// BM25's usual constants: how soon repeats stop counting, and how much a file's length counts against it.
const SATURATION = 1.2
const LENGTH_WEIGHT = 0.75
const MAX_COUNT = 20

const WEIGHTS = {named: 1000, fileName: 2.5, folder: 1, definition: 3, identifier: 2, testFile: 0.7} as const

const DEFINING_WORD =
  /\b(function|class|def|fn|func|const|let|var|type|struct|enum|interface|trait|contract|module)\*? (\([^()]*\) )?$/
const TEST_PATH = /(^|[/._-])(tests?|spec|fixtures?|examples?)([/._-]|$)/
const OVERVIEW = /^(readme(\.\w+)?|package\.json|pyproject\.toml|cargo\.toml|go\.mod|pom\.xml|makefile)$/

export function evidenceOf(query: Query, path: string, text: string): Evidence {
  const lower = query.terms.length > 0 ? text.toLowerCase() : ''
  const defines = query.terms.map(() => false)
  const counts = query.terms.map((term, index) => {
    let count = 0
    for (let at = lower.indexOf(term); at !== -1 && count < MAX_COUNT; at = lower.indexOf(term, at + term.length)) {
      count++
      defines[index] ||= DEFINING_WORD.test(lower.slice(Math.max(0, at - 48), at))
    }
    return count
  })
  return {path, length: text.length, counts, defines}
}

/** A traceback names files by longer paths than ours, and people by shorter ones. */
function namedScore(query: Query, path: string): number {
  if (query.paths.some((named) => named === path || named.endsWith(`/${path}`))) return 2 * WEIGHTS.named
  return query.paths.some((named) => path.endsWith(`/${named}`)) ? WEIGHTS.named : 0
}

/** How much the path alone suggests the file, for choosing what to read first in a very large project. */
export function pathHint(query: Query, path: string): number {
  const lower = path.toLowerCase()
  return namedScore(query, lower) + query.terms.filter((term) => lower.includes(term)).length
}

/** With nothing to go on: what describes the project, then source near the top, then tests. */
function backgroundOrder(path: string): number {
  const lower = path.toLowerCase()
  return OVERVIEW.test(lower) ? 0 : lower.split('/').length + (TEST_PATH.test(lower) ? 10 : 0)
}

/** BM25 over contents, with extra weight for a term in the file's name, a definition, and a path in the prompt. */
export function rank(query: Query, files: readonly Evidence[]): Ranked[] {
  const meanLength = files.reduce((sum, file) => sum + file.length, 0) / files.length || 1
  const paths = files.map(({path}) => path.toLowerCase())
  const rarity = query.terms.map((term, index) => {
    const holders = files.filter((file, position) => file.counts[index] || paths[position]?.includes(term)).length
    const weight = query.identifiers.has(term) ? WEIGHTS.identifier : 1
    return weight * Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5))
  })

  const scored = files.map(({path, length, counts, defines}) => {
    const lower = path.toLowerCase()
    const name = lower.slice(lower.lastIndexOf('/') + 1)
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / meanLength)
    const matches = query.terms.reduce((sum, term, index) => {
      const count = counts[index] ?? 0
      const inPath = name.includes(term) ? WEIGHTS.fileName : lower.includes(term) ? WEIGHTS.folder : 0
      const defined = defines[index] ? (query.identifiers.has(term) ? WEIGHTS.definition : WEIGHTS.folder / 2) : 0
      return sum + (rarity[index] ?? 0) * ((count * (SATURATION + 1)) / (count + damping) + inPath + defined)
    }, 0)
    const relevance = namedScore(query, lower) + matches * (TEST_PATH.test(lower) ? WEIGHTS.testFile : 1)
    return {path, relevance, background: backgroundOrder(path)}
  })
  return scored.sort((a, b) => b.relevance - a.relevance || a.background - b.background)
}
