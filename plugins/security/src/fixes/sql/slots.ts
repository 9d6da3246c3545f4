// Reads a statement's SQL, to find where its values are and what each one is to the database.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline} from '../fixer.ts'
import {type Atom, GAP} from './atoms.ts'
import type {Driver, Style} from './driver.ts'
import type {Statement} from './statement.ts'

/** The atoms from `start` to `end`, which a placeholder may take the place of. */
export interface Slot {
  readonly start: number
  readonly end: number
  /** `list` is all of an IN list. `name` is of a table or column, `order` sorts, and `sql` is any other part. */
  readonly kind: 'text' | 'bare' | 'list' | 'name' | 'order' | 'sql'
  readonly isQuoted: boolean
  /** It follows an operator or a keyword, and not just a comma. */
  readonly isCompared: boolean
  readonly holes: readonly Atom[]
  /** The column or clause that it is a value for. */
  readonly subject: string
  /** The type that PostgreSQL must be told, and where the text that told it starts. */
  readonly cast?: {readonly type: string; readonly start: number}
}

export interface ExistingPlaceholder {
  readonly style: Style
  readonly start: number
  readonly end: number
}

export interface ParsedQuery {
  readonly slots: readonly Slot[]
  readonly marks: readonly ExistingPlaceholder[]
  /** The text with strings and comments blanked out. */
  readonly code: string
}

const QUOTED = /'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|--[^\n]*|\/\*[^]*?\*\/|\$(\w*)\$[^]*?\$\1\$|['"`]/g

const MARKS: Readonly<Record<Style, RegExp>> = {
  '?': /\?\??(?![\d\0])/g,
  '?1': /\?[\d\0]+/g,
  $1: /\$[\d\0]+/g,
  '%s': /(?<!%)%s/g,
  '%(name)s': /%\(\w+\)s/g,
  ':name': /(?<![:\w]):(\.\.\.)?[a-z_]\w*/gi,
  $name: /\$[a-z_]\w*/gi,
  '@name': /(?<![@\w])@[a-z_]\w*/gi,
}

const COMPARED =
  /([=<>]|\b(i?like|glob|regexp|rlike|between|between\s+\S+\s+and|limit|offset|limit\s+\S+\s*,|fetch\s+(first|next)))\s*$/i
const TAKES_TEXT = /([(,|+]|\b(then|else|when|select|escape|zone|similar\s+to|distinct\s+from))\s*$/i
const CALCULATED = /[\w)\0]\s*[-+*/]\s*$/
const NAMED = /(\b(from|into|update|join|table|as|distinct|returning|select|set)\s+|[\w.\0])$/i
const ORDERED = /\b(order|group)\s+by\s(?![^]*\b(limit|offset|having|select)\b)[^]*$/i
const UNTYPED_FUNCTION = /^(concat(_ws)?|jsonb?_build_\w+|format|to_jsonb?)$/i

/** What stands ahead of the innermost parenthesis that is still open, and what is in it so far. */
function enclosing(before: string): {ahead: string; inside: string} | undefined {
  for (let at = before.length - 1, depth = 0; at >= 0; at--) {
    if (before[at] === ')') depth++
    else if (before[at] === '(' && depth-- === 0) return {ahead: before.slice(0, at), inside: before.slice(at + 1)}
  }
  return undefined
}

function subjectOf(before: string): string {
  const {ahead = '', inside = ''} = enclosing(before) ?? {}
  const columns = /\(([^()]*)\)\s*values\s*$/i.exec(ahead)?.[1]?.split(',')
  const column = columns?.[inside.replace(/\([^()]*\)/g, '').split(',').length - 1]
  const compared =
    /(\w+)[_\s)]*([!=<>]+|\b(not\s+)?(i?like|in\s*\(|between(\s+\S+\s+and)?))\s*$|\b(limit|offset)\s+(\S+\s*,\s*)?$/i.exec(
      before.slice(-120),
    )
  return (compared?.[1] ?? compared?.[6] ?? column ?? '').replace(/\W/g, '')
}

function kindOf(before: string, after: string, quote: string, {dbms, wantsBigInt}: Driver): Slot['kind'] {
  const near = before.slice(-120)
  const {ahead = '', inside = ''} = enclosing(before) ?? {}
  const isItem = /(^|,)\s*$/.test(inside) && /^\s*[,)]/.test(after)
  const isInserted = isItem && /\bvalues\s*(\([^]*\)\s*,\s*)?$/i.test(ahead)
  const isListed = isItem && /\bin\s*$/i.test(ahead) && !/^\s*select\b/i.test(inside)
  const isCompared = COMPARED.test(near) || (dbms === 'mysql' && /\binterval\s+$/i.test(near))
  if (/\binto\s+[^\s()]+\s*$/i.test(ahead) || (/(\bset|,)\s*$/i.test(near) && /^\s*=/.test(after))) return 'name'
  if (isListed && inside.trim() === '' && /^\s*\)/.test(after) && /^'?$/.test(quote)) return 'list'
  if (quote === "'") {
    if (
      isCompared ||
      TAKES_TEXT.test(near) ||
      (/\b(and|or|where)\s*$/i.test(near) && /^\s*([=<>]|i?like|in\b|between)/i.test(after))
    )
      return 'text'
  } else if (quote === '"') {
    const readsText = (dbms === 'mysql' || dbms === 'sqlite') && !wantsBigInt
    return readsText && (isCompared || isInserted || isListed) && !after.startsWith('.') ? 'text' : 'name'
  } else if (quote) return quote === '`' ? 'name' : 'sql'
  else if (!/^[\w.(\0]/.test(after)) {
    if (isCompared || isInserted || isListed || (CALCULATED.test(near) && !/select\s*\*\s*$/i.test(near))) return 'bare'
  }
  if (ORDERED.test(before)) return 'order'
  const isSelected = /\bselect\s(?![^]*\bfrom\b)[^]*$/i.test(before)
  return NAMED.test(near) || isSelected || /^(\.|\s*([=<>]|(i?like|in)\b))/i.test(after) ? 'name' : 'sql'
}

function castOf(before: string, after: string, {dbms, styles}: Driver): Slot['cast'] {
  if (dbms !== 'postgres' && styles[0] !== '$1') return undefined
  const typed = /\b(interval|date|time|timestamp|timestamptz)\s+$/i.exec(before.slice(-40))
  if (typed?.[1] && !/^\s*(year|month|day|hour|minute|second)\b/i.test(after))
    return {type: typed[1], start: before.length - typed[0].length}
  const called = /\w*(?=\s*$)/.exec(enclosing(before)?.ahead.slice(-40) ?? '')?.[0] ?? ''
  return UNTYPED_FUNCTION.test(called) || /^\s*is\s/i.test(after) ? {type: 'text', start: before.length} : undefined
}

export function readingOf({text, atoms}: Statement, driver: Driver): ParsedQuery {
  const spans: {start: number; end: number; quote: string}[] = []
  const code = text.replace(QUOTED, (quoted: string, _, start: number) => {
    if (quoted.length === 1 || /^['"][^]*\\['"]/.test(quoted))
      decline("The statement's quotes do not pair up as it is written, so the fix cannot tell where its values are.")
    spans.push({start, end: start + quoted.length, quote: quoted[0] as string})
    if (/^[-/]/.test(quoted)) return ' '.repeat(quoted.length)
    // A name keeps its letters, which tell what a value is compared with.
    return /^["`]\w+.$/.test(quoted) ? ` ${quoted.slice(1, -1)} ` : '#'.repeat(quoted.length)
  })
  const marks = driver.styles
    .flatMap((style) =>
      Array.from(code.matchAll(MARKS[style]), ({0: mark, index}) => ({style, start: index, end: index + mark.length})),
    )
    .sort((a, b) => a.start - b.start)
  for (const {index} of code.matchAll(/\0/g))
    if (!marks.some(({start, end}) => start <= index && index < end))
      spans.push({start: index, end: index + 1, quote: ''})

  const isMistaken = (inside: string): boolean =>
    driver.isTextual === true && driver.styles[0] === '?' && inside.includes('?')
  const slots = spans
    .filter(({start, end}) => text.slice(start, end).includes(GAP) || isMistaken(text.slice(start, end)))
    .sort((a, b) => a.start - b.start)
    .map(({start, end, quote}): Slot => {
      const before = code.slice(0, start)
      const after = code.slice(end)
      const cast = quote === "'" ? castOf(before, after, driver) : undefined
      const hasEscapes = text.slice(start, end).includes('\\')
      return {
        start,
        end,
        kind: hasEscapes ? 'sql' : cast ? 'text' : kindOf(before, after, quote, driver),
        isQuoted: quote !== '',
        isCompared: COMPARED.test(before.slice(-120)),
        holes: atoms.slice(start, end).filter(({hole}) => hole),
        subject: subjectOf(before),
        cast,
      }
    })
  return {slots, marks, code}
}

export const valuesIn = ({holes}: Slot): Syntax[] => holes.flatMap(({hole}) => hole?.value ?? [])
