import {createRequire} from 'node:module'
import {type Style, styled, type Text} from '@terminal221b/contracts'
import {TimeLimit} from '@terminal221b/kit/heavy-work'
import type {Language, StringStream} from './languages.ts'

type Parsers = typeof import('./languages.ts')

/** Longer lines are generated, and nobody reads their colours. */
const MAX_LINE = 2000
/** For one reply or diff. It is enough for thousands of ordinary lines. */
const BUDGET_MS = 500
/** A parser may change its state without reading anything, but not for ever. */
const MAX_EMPTY_TOKENS = 10
const INDENT = 2
/** The parsers take `.` to match all that a line can hold, and YAML's never returns from one of these. */
const BREAKS = /[\r\u2028\u2029]/g

/** By a token's tag, in CodeMirror's older and newer words. `language:tag` is for a parser that uses a tag its own way. */
const STYLES: ReadonlyMap<string, Style | undefined> = new Map([
  ...Object.entries({
    dim: 'comment',
    green: 'string character quote',
    yellow: 'number atom bool null yaml:keyword',
    magenta: 'keyword modifier',
    cyan: 'type typeName builtin attribute qualifier meta',
    blue: 'tag header macroName yaml:atom toml:property properties:def json:property css:property',
  }).flatMap(([style, tags]) => tags.split(' ').map((tag) => [tag, style as Style] as const)),
  ['yaml:meta', undefined],
])
const NAMES = new Set(['variable', 'variableName', 'def', 'property', 'propertyName'])

/** `require`, since rows are made synchronously and the parsers must not load before the first of them is needed. */
const loadParsers = (): Parsers => createRequire(import.meta.url)('#languages')

/** `tags` is such as `string.special` or `string property`. */
function styleOf(language: Language, tags: string, token: string, next: string | undefined): Style | undefined {
  const words = tags.split(/[ .]/)
  const own = words.map((word) => `${language.name}:${word}`).find((key) => STYLES.has(key))
  const tag = own ?? words[0] ?? ''
  // Go's parser takes the dot between two names for a number.
  if (tag === 'number' && token === '.') return undefined
  if (!NAMES.has(tag)) return STYLES.get(tag)
  if (next === '(') return 'blue'
  return /^[A-Z].*[a-z]/.test(token) ? 'cyan' : undefined
}

/** Always reads something. Returns its tags. */
function readToken(language: Language, stream: StringStream, state: unknown): string {
  for (let tries = 0; tries < MAX_EMPTY_TOKENS; tries++) {
    const tags = language.token(stream, state)
    // A name such as `constructor` can find a member of Object in a parser's table of words.
    if (stream.pos > stream.start) return typeof tags === 'string' ? tags : ''
  }
  stream.pos = stream.start + 1
  return ''
}

/** Moves `state` to the end of the line. */
function colourLine(line: string, language: Language, state: unknown, Stream: typeof StringStream): Text {
  if (line.length > MAX_LINE) return line
  if (!line) language.blankLine?.(state, INDENT)
  const runs: {text: string; style: Style | undefined}[] = []
  const stream = new Stream(line.replace(BREAKS, ' '), INDENT, INDENT)
  for (; !stream.eol(); stream.start = stream.pos) {
    const tags = readToken(language, stream, state)
    const text = line.slice(stream.start, stream.pos)
    const style = styleOf(language, tags, text, stream.peek())
    const last = runs.at(-1)
    if (last && last.style === style) last.text += text
    else runs.push({text, style})
  }
  return runs.map(({text, style}) => (style ? styled(style, text) : text))
}

/** Parsers without a `copyState` keep what they change in plain fields and arrays. */
function copyState(language: Language, state: unknown): unknown {
  if (language.copyState) return language.copyState(state)
  const fields = Object.entries(state ?? {}).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value])
  return Object.fromEntries(fields)
}

/** The lines of a block that have been coloured, and the parser's state after them. */
interface Progress {
  readonly language: Language
  readonly state: unknown
  readonly lines: string[]
  readonly rows: Text[]
}

/**
 * Colours the code in one reply or diff. A line's colours depend only on the lines before it, so a row that was printed
 * while the code was arriving is never wrong later.
 *
 * Each method takes a language's name or a file's extension, and gives a row for as many of the first lines as it could
 * colour: none for an unknown language, and no more once the time is spent or a parser has failed.
 */
export class Highlighter {
  readonly #blocks: Progress[] = []
  #msLeft: number
  #parsers: Parsers | undefined
  #limit: TimeLimit | undefined

  constructor(budgetMs = BUDGET_MS) {
    this.#msLeft = budgetMs
  }

  whole(name: string, lines: readonly string[]): Text[] {
    const rows: Text[] = []
    this.#withParser(name, (language, colour) => {
      const state = language.startState?.(INDENT)
      for (const line of lines) rows.push(colour(line, state))
    })
    return rows
  }

  /** For a block that will be given again with more text. Only its last line is read twice. */
  growing(name: string, lines: readonly string[]): Text[] {
    let block: Progress | undefined
    const last: Text[] = []
    this.#withParser(name, (language, colour) => {
      block = this.#progressOf(language, lines)
      for (const line of lines.slice(block.lines.length, -1)) {
        block.rows.push(colour(line, block.state))
        block.lines.push(line)
      }
      for (const line of lines.slice(-1)) last.push(colour(line, copyState(language, block.state)))
    })
    return [...(block?.rows ?? []), ...last]
  }

  #progressOf(language: Language, lines: readonly string[]): Progress {
    const isStart = (block: Progress): boolean =>
      block.language === language &&
      block.lines.length < lines.length &&
      block.lines.every((line, index) => line === lines[index])
    const [furthest] = this.#blocks.filter(isStart).sort((a, b) => b.lines.length - a.lines.length)
    if (furthest) return furthest
    const block: Progress = {language, state: language.startState?.(INDENT), lines: [], rows: []}
    this.#blocks.push(block)
    return block
  }

  #withParser(name: string, use: (language: Language, colour: (line: string, state: unknown) => Text) => void): void {
    if (!name || this.#msLeft <= 0) return
    const {BY_NAME, StringStream: Stream} = (this.#parsers ??= loadParsers())
    const language = BY_NAME.get(name.toLowerCase())
    if (!language) return
    const work = (): void => {
      const start = performance.now()
      use(language, (line, state) => colourLine(line, language, state, Stream))
      this.#msLeft -= performance.now() - start
    }
    this.#limit ??= new TimeLimit()
    try {
      this.#limit.run(Math.ceil(this.#msLeft), work)
    } catch {
      this.#msLeft = 0
    }
  }
}
