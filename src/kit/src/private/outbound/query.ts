/** A prompt, reduced to what can be looked for in paths and files. All in lower case. */
export interface Query {
  /** Word stems, and identifiers as written. */
  readonly terms: readonly string[]
  /** Terms that look like code: `parseHeader`, `max_age`. */
  readonly identifiers: ReadonlySet<string>
  /** Anything that could be a file's name or path. */
  readonly paths: readonly string[]
}

/** Each term costs a search of every file. The question comes before any attachment, so its words are kept. */
const MAX_TERMS = 32
const MAX_PATHS = 200
const MIN_STEM_LENGTH = 4

const STOP_WORDS = new Set(
  `about after all also and any are because been before being but can code could did does doing done explain file files
  find fix for from had has have help here how into its just like look make more most need not only other our out please
  project should show some tell than that the their them then there these they this those use used uses using want was
  were what when where which while who why will with work works would you your`.split(/\s+/),
)

/** Terms are matched as substrings, so cutting a suffix is enough to join "retries", "retried" and "retry". */
function stem(word: string): string {
  const cut = word.replace(/(ations?|ions?|ings?|ies|ied|ers?|es|ed|s|e|y)$/, '')
  return cut.length >= MIN_STEM_LENGTH ? cut : word
}

/** `parseHTTPHeader` gives parse, http, header. Scripts without spaces give pairs of characters. */
function wordsOf(token: string): string[] {
  const ideographs = token.match(/[\u3040-\u30ff\u4e00-\u9fff]{2,}/g) ?? []
  const pairs = ideographs.flatMap((run) => [...run.slice(1)].map((_, index) => run.slice(index, index + 2)))
  const spaced = token.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4').toLowerCase()
  const words = spaced
    .split(/[ _$\u3040-\u30ff\u4e00-\u9fff]+/)
    .filter((word) => word.length > 2 && !STOP_WORDS.has(word))
  return [...words.map(stem), ...pairs]
}

export function queryOf(prompt: string): Query {
  const terms = new Set<string>()
  const identifiers = new Set<string>()
  for (const [token] of prompt.matchAll(/[\w$\u00c0-\u1fff\u3040-\ud7ff]{2,80}/g)) {
    if (terms.size >= MAX_TERMS) break
    if (/[a-z\d][A-Z]|[A-Za-z]_[A-Za-z]|[A-Za-z]\d/.test(token)) {
      identifiers.add(token.toLowerCase())
      terms.add(token.toLowerCase())
    }
    for (const word of wordsOf(token)) terms.add(word)
  }
  const words = prompt
    .toLowerCase()
    .replaceAll('\\', '/')
    .split(/[\s'"`()<>[\]{},:;?!]+/)
  const paths = words.map((word) => word.replace(/\.$/, '')).filter((word) => /[./]|file$/.test(word))
  return {terms: [...terms], identifiers, paths: [...new Set(paths)].slice(0, MAX_PATHS)}
}
