// The parts of a file that do not run in production. They are told without a parser, in one pass for each kind.

export type RegionKind = 'comment' | 'documentation' | 'test' | 'development'

export interface Region {
  readonly kind: RegionKind
  readonly start: number
  readonly end: number
}

/** A string is passed over, so that a `#` or `//` in it starts nothing. No closing mark is needed, so none is sought twice. */
const STRING = String.raw`"(?:[^"\\\n]|\\.){0,4000}"?|(?<!\w)'(?:[^'\\\n]|\\.){0,4000}'?`
const upTo = (closing: string): string => String.raw`(?:(?!${closing})[^]){0,20000}`
const LONG_STRING = `"""${upTo('"""')}(?:""")?|'''${upTo("'''")}(?:''')?`
const RAW_STRING = String.raw`\x60[^\x60]{0,20000}\x60?`
const toLineEnd = (mark: string): string => String.raw`(?<!\S)${mark}[^\n]{0,4000}`
const HASH = toLineEnd(String.raw`#(?![\[{])`)
const SLASHES = String.raw`${toLineEnd('//')}|(?<![^\s({,;])/\*${upTo(String.raw`\*/`)}`
/** The string that opens a module, class or function. Any other long string is data. */
const DOC_STRING = String.raw`(?="""|''')(?<=(?:(?<![^])(?:#.{0,200}\r?\n|\r?\n){0,40}|(?:\)|->.{1,120}|class \w{1,80}):\r?\n[ \t]{1,40}|@(?:module)?doc (?:~S)?)r?)(?:${LONG_STRING})`
const RUBY_MANUAL = String.raw`^=begin${upTo('\n=end')}|<<[~-](?:MD|MARKDOWN|DOC|DESC|USAGE|HELP)\b${upTo(String.raw`\n[ \t]{0,40}(?:MD|MARKDOWN|DOC|DESC|USAGE|HELP)\b`)}`
/** A command's help, as a raw string with a heading. */
const HELP_TEXT = String.raw`\x60(?:(?<=Example: {1,20}(?:[\w.]{1,40}\()?\x60)|(?=[^\x60]{0,20000}?^[ \t]{0,40}(?:USAGE|Usage|EXAMPLES?|Examples?):))[^\x60]{0,20000}\x60?`
/** From the attribute to the brace at the margin. Strings of test data often reach the margin too. */
const RUST_TEST = String.raw`^#\[(?:cfg\((?:all\((?:[^()\n]{0,200}, ?)?)?test[,)]|(?:\w{1,20}::)?test[\](]).{0,200}(?:\r?\n#.{0,200}){0,5}\r?\n.{1,200}\{(?:\r?\n(?!\}$).{0,4000}){0,10000}`

const marking = (marked: string, ...passedOver: string[]): string => [`(${marked})`, ...passedOver].join('|')
/** A line at the margin, and all that is indented under it. */
const block = (opening: string): string => String.raw`(^${opening}.{0,200}(?:\r?\n(?:[ \t#].{0,4000})?){0,5000})`

/** Each pattern's first group is a region. */
const SYNTAXES: readonly (readonly [files: RegExp, kind: RegionKind, pattern: string])[] = [
  [/\.rs$/, 'test', marking(RUST_TEST)],
  [/\.zig$/, 'test', block('test ')],
  [/\.ya?ml$/, 'test', block('test:')],
  [/\.ya?ml$/, 'development', block('(?:dev|development):')],
  [/\.(?:[cm]?[jt]sx?|go|vue|svelte)$/, 'comment', marking(SLASHES, STRING, RAW_STRING)],
  [/\.(?:[cm]?[jt]s|go)$/, 'documentation', marking(HELP_TEXT, SLASHES, STRING, RAW_STRING)],
  [
    /\.(?:java|kts?|scala|groovy|gradle|swift|dart|cs|rs|zig|c|cc|cpp|h|hpp|m|proto|sol|jsonc|json5)$/,
    'comment',
    marking(SLASHES, LONG_STRING, STRING),
  ],
  [/\.(?:php|tf|tfvars|hcl|hjson)$/, 'comment', marking(`${SLASHES}|${HASH}`, STRING)],
  [/\.(?:pyi?|exs?)$/, 'comment', marking(`${HASH}|${DOC_STRING}`, LONG_STRING, STRING)],
  [/\.(?:rb|rake)$/, 'comment', marking(`${HASH}|${RUBY_MANUAL}`, STRING)],
  [
    /\.(?:ya?ml|toml|(?:ba|z)?sh|ps1|p[lm]|r|nix|conf)$|(?:^|[/.])env(?:\.[\w.-]{1,40})?$|(?:Docker|Make)file$/i,
    'comment',
    marking(HASH, STRING),
  ],
  [/\.(?:ini|cfg|cnf|properties)$/, 'comment', marking(String.raw`^[ \t]{0,40}[#;][^\n]{0,4000}`)],
  [/\.(?:sql|lua|hs)$/, 'comment', marking(toLineEnd('-- '), STRING)],
  [/\.(?:xml|config|plist|html?|vue|svelte)$/, 'comment', marking(`<!--${upTo('-->')}`)],
  [
    /\.(?:html?|twig|erb|hbs|ejs|njk|[jt]sx|vue|blade\.php)$/,
    'documentation',
    marking(String.raw`<(?:pre|code)[ >]${upTo('</(?:pre|code)>')}`),
  ],
]

function regionAt(regions: readonly Region[], offset: number): Region | undefined {
  let low = 0
  let high = regions.length
  while (low < high) {
    const middle = (low + high) >> 1
    if ((regions[middle]?.end ?? 0) <= offset) low = middle + 1
    else high = middle
  }
  const region = regions[low]
  return region && region.start <= offset ? region : undefined
}

/** Reads the text once, and then tells the kind of region that any offset lies in. */
export function regionsOf(text: string, path: string): (offset: number) => RegionKind | undefined {
  const layers = SYNTAXES.filter(([files]) => files.test(path)).map(([, kind, pattern]) => {
    const regions: Region[] = []
    for (const {1: marked, index: start} of text.matchAll(new RegExp(pattern, 'gm'))) {
      if (marked !== undefined) regions.push({kind, start, end: start + marked.length})
    }
    return regions
  })
  return (offset) => layers.map((regions) => regionAt(regions, offset)).find(Boolean)?.kind
}
