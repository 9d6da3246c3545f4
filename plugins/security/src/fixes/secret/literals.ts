// Where a secret lies among string literals, and the edits that put an expression in its place.
import type {Span} from '../../code/rule.ts'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline, type Repair} from '../fixer.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {NOT_A_STRING} from './obstacles.ts'

export interface Literal {
  readonly node: Syntax
  /** With any prefix, such as Python's `rb`. */
  readonly opener: string
  readonly closer: string
  readonly content: Span
}

export interface Placed {
  readonly file: SourceFile
  readonly span: Span
  /** As it is written. It must not leave the fix. */
  readonly value: string
  /** The same, unless a key runs through several. */
  readonly first: Literal
  readonly last: Literal
  /** Whether they hold nothing else. */
  readonly isWhole: boolean
}

/** `whole` is a look-up that has the secret for its fallback, all of which is to go. */
export type Substitute = (placed: Placed, name: string, whole?: Syntax) => Pick<Repair, 'edits' | 'caveat'>

const LITERAL = /^(?:(?:template_)?string|(?:interpreted_|raw_)?string_literal)$/
const INTERPOLATION = /^(?:interpolation|template_substitution)$/
/** Where a sum needs no parentheses. */
const LOOSE =
  /^(?:assignment(?:_expression)?|variable_declarator|arguments|argument_list|keyword_argument|pair|return_statement|parenthesized_expression|expression_list|literal_element|array|list|(?:public_)?field_definition)$/
const BLANK = /^(?:\s|\\[rn\r\n])*$/

export const isLiteral = ({kind}: Syntax): boolean => LITERAL.test(kind)

function literalAt(file: SourceFile, offset: number): Literal {
  const near = file.nodeAt({start: offset, end: offset + 1})
  const node = file.closest(near, (each) => isLiteral(each) || INTERPOLATION.test(each.kind))
  const [opener, closer] = /^[a-z]{0,2}("""|'''|["'`])/i.exec(node && isLiteral(node) ? node.text : '') ?? []
  if (!node || !opener || !closer) decline(NOT_A_STRING)
  return {node, opener, closer, content: {start: node.start + opener.length, end: node.end - closer.length}}
}

/** Lines of a key may be added up, written side by side, or joined from a list. */
function areOneText(file: SourceFile, first: Syntax, last: Syntax): boolean {
  const span = {start: first.start, end: last.end}
  const around = file.nodeAt(span)
  const between = file.text.slice(span.start, span.end).replace(/(["'`])(?:(?!\1)[^\\]|\\[^])*\1/g, '')
  if (/^(?:binary_(?:expression|operator)|concatenated_string)$/.test(around.kind)) return /^[\s+\\br]*$/.test(between)
  const call = file.closest(around, ({kind}) => /^(?:call(?:_expression)?|method_invocation)$/.test(kind))
  const outside = call && file.text.slice(call.start, span.start) + file.text.slice(span.end, call.end)
  return /^[\s,]*$/.test(between) && /\bjoin\(/i.test(outside ?? '')
}

/** With `isKey`, the line breaks around it count as its own. */
export function placeOf(file: SourceFile, found: Span, isKey: boolean): Placed {
  const first = literalAt(file, found.start)
  const last = literalAt(file, found.end - 1)
  if (found.start < first.content.start || found.end > last.content.end) decline(NOT_A_STRING)
  if (first.node !== last.node && !areOneText(file, first.node, last.node))
    decline('The secret is put together from several strings, in a way that the fix cannot follow.')
  const around = [file.text.slice(first.content.start, found.start), file.text.slice(found.end, last.content.end)]
  const isWhole = around.every((text) => (isKey ? BLANK.test(text) : text === ''))
  const span = isWhole ? {start: first.content.start, end: last.content.end} : found
  const parts = [first, last].flatMap(({node}) => node.children)
  const isCut = ({kind, start, end}: Syntax): boolean =>
    INTERPOLATION.test(kind)
      ? start < span.end && end > span.start
      : kind === 'escape_sequence' && [span.start, span.end].some((at) => start < at && at < end)
  if (parts.some(isCut)) decline('The secret is not a plain part of its string.')
  return {file, span, value: file.text.slice(span.start, span.end), first, last, isWhole}
}

/** The expression that the literals are a part of: Python joins those that stand side by side. */
export function expressionOf({file, first: {node}}: Placed): Syntax {
  const parent = file.parentOf(node)
  return parent?.kind === 'concatenated_string' ? parent : node
}

/** Edits that make the string a sum, with `lookUp` for its secret. They copy nothing of it. */
export function spliced(placed: Placed, lookUp: string): Edit[] {
  const {file, span, first, last} = placed
  const head = expressionOf(placed)
  const tail = expressionOf({...placed, first: last})
  const isFirst = span.start === first.content.start
  const isLast = span.end === last.content.end
  const before = isFirst ? (first.node.start > head.start ? '+ ' : '') : `${first.closer} + `
  const after = isLast ? (last.node.end < tail.end ? ' +' : '') : ` + ${last.opener}`
  const start = isFirst ? first.node.start : span.start
  // A quote just ahead of three more would end the string early.
  const endsInQuote = !isFirst && first.closer.length === 3 && file.text[start - 1] === first.closer[0]
  const isRaw = /r/i.test(first.opener)
  if (!isFirst && (file.text[start - (endsInQuote ? 2 : 1)] === '\\' || endsInQuote) && isRaw)
    decline('The raw string cannot be ended where the secret starts.')
  const escapes = endsInQuote && file.text[start - 2] !== '\\' ? [file.insert(start - 1, '\\')] : []
  const edit = file.replace({start, end: isLast ? last.node.end : span.end}, before + lookUp + after)

  const parent = file.parentOf(head)
  const isAdded = /^binary_/.test(parent?.kind ?? '') && parent?.tokens[0] === '+'
  if (!(before || after) || head !== tail || isAdded || LOOSE.test(parent?.kind ?? '')) return [...escapes, edit]
  // A parenthesis that touches the replacement is a part of it, so that their order is sure.
  const opens = edit.start === head.start
  const closes = edit.end === head.end
  return [
    ...(opens ? [] : [file.insert(head.start, '(')]),
    ...escapes,
    {...edit, text: (opens ? '(' : '') + edit.text + (closes ? ')' : '')},
    ...(closes ? [] : [file.insert(head.end, ')')]),
  ]
}
