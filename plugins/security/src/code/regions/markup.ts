import {Tokenizer} from 'htmlparser2'
import type {Span} from '../rule.ts'
import {blank} from './region.ts'
import {withPlaceholders} from './templates/placeholders.ts'

export type MarkupKind = 'html' | 'vue' | 'svelte'

export interface Scripts {
  readonly text: string
  readonly isTypeScript: boolean
}

/** Vue's `v-html="x"` and Svelte's `{@html x}` are rewritten as a call of this function. */
export const HTML_SINK = '$html'

const SCRIPT_TYPE = /^(?:|module|(?:text|application)\/(?:x-)?(?:(?:java|ecma|type|j)script|babel|jsx))$/
const SCRIPT_LANG = /^(?:|[jt]sx?|(?:java|type)script[\d.]*)$/

/** Code, and where in the file it goes. */
interface Piece {
  readonly start: number
  readonly text: string
}

interface Attribute {
  readonly name: string
  readonly start: number
  value?: Span
}

interface Outline {
  readonly scripts: Piece[]
  readonly htmlAttributes: Attribute[]
  /** Scripts, styles and comments, in order. */
  readonly notMarkup: Span[]
  isTypeScript: boolean
}

/** Uses the tokenizer alone, since the parser's stack of open elements makes deep nesting slow. */
function outlineOf(page: string): Outline {
  const outline: Outline = {scripts: [], htmlAttributes: [], notMarkup: [], isTypeScript: false}
  let element = ''
  let attributes: Attribute[] = []
  let isOpen = false
  const valueOf = (wanted: string): string => {
    const {start = 0, end = 0} = attributes.find(({name}) => name === wanted)?.value ?? {}
    return page.slice(start, end).replace(/;[^]*/, '').trim().toLowerCase()
  }
  const ignore = (): void => {}
  const close = (): void => void (isOpen = false)

  const tokenizer = new Tokenizer(
    {decodeEntities: false},
    {
      onopentagname(start, end) {
        element = page.slice(start, end).toLowerCase()
        attributes = []
      },
      onattribname(start, end) {
        const attribute = {name: page.slice(start, end).toLowerCase(), start}
        attributes.push(attribute)
        if (attribute.name === 'v-html') outline.htmlAttributes.push(attribute)
      },
      onattribdata(start, end) {
        const attribute = attributes.at(-1)
        if (attribute) attribute.value = {start, end}
      },
      onopentagend: () => void (isOpen = true),
      onselfclosingtag: close,
      onclosetag: close,
      oncomment: (start, end) => void outline.notMarkup.push({start, end}),
      ontext(start, end) {
        if (!isOpen || (element !== 'script' && element !== 'style')) return
        outline.notMarkup.push({start, end})
        const type = valueOf('type')
        const lang = valueOf('lang') || valueOf('language')
        if (element === 'style' || !SCRIPT_TYPE.test(type) || !SCRIPT_LANG.test(lang)) return
        outline.isTypeScript ||= lang.startsWith('t') || type.endsWith('typescript')
        const text = page.slice(start, end)
        if (text.trim()) outline.scripts.push({start, text})
      },
      onattribend: ignore,
      onattribentity: ignore,
      oncdata: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontextentity: ignore,
    },
  )
  tokenizer.write(page)
  tokenizer.end()
  return outline
}

/** The call takes the place of the directive and of the character after the expression, which does not move. */
function sinkCall(page: string, start: number, expression: Span): Piece {
  const room = blank(page.slice(start, expression.start))
  const opening = `${room.startsWith(' '.repeat(HTML_SINK.length + 2)) ? ';' : ''}${HTML_SINK}(`
  const closing = page[expression.end] === '\n' ? '\n)' : ')'
  return {start, text: opening + room.slice(opening.length) + page.slice(expression.start, expression.end) + closing}
}

function svelteCalls(page: string, notMarkup: readonly Span[]): Piece[] {
  const calls: Piece[] = []
  const token = /\{@html\b|[{}]|"[^"\n]*"|'[^'\n]*'/g
  let next = 0
  for (let start = page.indexOf('{@html'); start >= 0; start = page.indexOf('{@html', token.lastIndex)) {
    const inside = (token.lastIndex = start + '{@html'.length)
    while ((notMarkup[next]?.end ?? Infinity) <= start) next++
    if ((notMarkup[next]?.start ?? Infinity) <= start) continue
    for (let depth = 1; depth > 0;) {
      const found = token.exec(page)
      if (!found) return calls
      if (found[0].startsWith('{')) depth++
      else if (found[0] === '}') depth--
    }
    calls.push(sinkCall(page, start, {start: page[inside] === ' ' ? inside + 1 : inside, end: token.lastIndex - 1}))
  }
  return calls
}

/** What stands between two pieces, so that the second neither continues the first nor falls into its last comment. */
function separator(gap: string, previous: string): string {
  const last = gap.lastIndexOf(' ')
  if (last < 0) return gap
  const ended = `${gap.slice(0, last)};${gap.slice(last + 1)}`
  const mayBeInComment = last > 0 && !gap.includes('\n') && previous.includes('//', previous.lastIndexOf('\n') + 1)
  // To JavaScript this ends a line, and to whatever counts the file's lines it does not.
  return mayBeInComment ? `\u2028${ended.slice(1)}` : ended
}

/** A page or a component with all but its JavaScript blanked out, so that it parses as one script and offsets hold. */
export function scriptsOf(text: string, markupKind: MarkupKind): Scripts | undefined {
  if (!/<script|v-html|\{@html/i.test(text)) return undefined
  const page = markupKind === 'html' ? withPlaceholders(text) : text
  const {scripts, htmlAttributes, notMarkup, isTypeScript} = outlineOf(page)
  const calls =
    markupKind === 'svelte'
      ? svelteCalls(page, notMarkup)
      : htmlAttributes.flatMap(({start, value}) => (value ? sinkCall(page, start, value) : []))
  let code = ''
  let previous = ''
  for (const piece of [...scripts, ...calls].sort((a, b) => a.start - b.start)) {
    if (piece.start < code.length) continue
    const gap = blank(page.slice(code.length, piece.start))
    code += (previous ? separator(gap, previous) : gap) + piece.text
    previous = piece.text
  }
  return code ? {text: (code + blank(page.slice(code.length))).slice(0, page.length), isTypeScript} : undefined
}
