/** A string value of a TOML document. */
export interface TomlString {
  /** The keys that lead to it. An array of tables adds the table's number, and a plain array adds nothing. */
  readonly path: readonly string[]
  /** As it is written, escapes included. */
  readonly value: string
  /** The offset of the value, past its quote. */
  readonly start: number
}

const TOKEN = /#.*|"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w+:-]+|[[\]{}=,\n]/g

/** A parser gives values but not their places, and an edit that keeps comments and layout needs those. */
export function tomlStrings(text: string): TomlString[] {
  const strings: TomlString[] = []
  const tableCounts = new Map<string, number>()
  /** The arrays and inline tables that are open. */
  const open: {path: readonly string[]; isArray: boolean}[] = []
  let table: string[] = []
  let key: string[] = []
  let state: 'key' | 'header' | 'value' = 'key'
  let brackets = 0

  for (const {0: token, index} of text.matchAll(TOKEN)) {
    const quote = /^("""|'''|["'])?/.exec(token)?.[0].length ?? 0
    const word = token.slice(quote, token.length - quote)
    const inner = open.at(-1)
    if (token.startsWith('#') || (token === '\n' && inner)) continue
    if (token === '\n') {
      if (state === 'header') {
        const count = tableCounts.get(key.join()) ?? 0
        if (brackets > 1) tableCounts.set(key.join(), count + 1)
        table = brackets > 1 ? [...key, String(count)] : key
      }
      state = 'key'
      key = []
      brackets = 0
    } else if (token === '[' && state !== 'value') {
      state = 'header'
      brackets++
    } else if (token === '=') state = 'value'
    else if (token === ',') {
      state = inner?.isArray ? 'value' : 'key'
      key = []
    } else if (token === ']' || token === '}') open.pop()
    else if (state !== 'value') key.push(word)
    else {
      const path = [...(inner?.path ?? table), ...key]
      if (quote > 0) strings.push({path, value: word, start: index + quote})
      if (token !== '[' && token !== '{') continue
      open.push({path, isArray: token === '['})
      state = token === '[' ? 'value' : 'key'
      key = []
    }
  }
  return strings
}
