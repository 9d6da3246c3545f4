// Whether an expression reads what a visitor sent, judged by how it is written.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {callOf, scopeOf} from '../calls.ts'
import type {FixRequest} from '../fixer.ts'
import {declaredType, definitionsOf, isVariable} from './definitions.ts'
import type {Place} from './functions.ts'

const REQUEST = /^(req|request|ctx|location|searchParams|route|\$route)$/
/** Calls that read, cut, recase or decode text, and so add nothing of their own to it. */
const KEEPS_TEXT =
  /^(get|(get_?)?(query|body)?_?(param(eter)?|argument|header|cookie|attribute|(full_)?path)\w*|(Default|Post)?(Query|Form)(Value)?|URLParam|Vars|Referer|UserAgent|get(list|Value|Name|Query\w+|Request\w+|Item)|next(Element)?|val|text|attr|data|json|slice|sub(str(ing)?)?|split|replace(All)?|(to_?)?(upper|lower)(Case)?|title|capitalize|[lr]strip|Trim\w*|decode\w*|unquote\w*|\w*Unescape|URL(SearchParams)?|parse(_qs)?|urlparse|atob|orElse|pop|shift|trim|String|str|toString|useSearchParams|getElementById|querySelector|\$)$/i

/** It is a library's result, of which it is not known whether it is text at all. */
export function isMadeElsewhere({node}: Place): boolean {
  const call = callOf(node)
  return call !== undefined && !KEEPS_TEXT.test(call.name.text)
}

/** Whether it is the request, a handler's parameter, or where the trace starts. */
function isSource({facts}: FixRequest, {file, node}: Place): boolean {
  const [first] = facts?.steps ?? []
  const source = first?.note === 'source' && first.path === file.path ? first.at : -1
  const member = node.field('property') ?? node.field('attribute')
  if (node.start === source || REQUEST.test(member?.text ?? '')) return true
  if (!isVariable(node)) return false
  if (REQUEST.test(node.text) || /Request\b|\.(Context|Ctx)$/.test(declaredType(file, node) ?? '')) return true
  const [{kind, name = node, node: item = node} = {}] = definitionsOf(file, node)
  // A framework fills all of a handler's parameters.
  const {start, children} = scopeOf(file, name)
  return (
    kind === 'parameter' && (item.text.startsWith('@') || (start <= source && source < (children.at(-1)?.start ?? 0)))
  )
}

/** What an expression is made from. `asItIs` leaves out what only chooses, as a key or a query does. */
function inputsOf({file, node}: Place, asItIs: boolean): readonly Syntax[] {
  if (isVariable(node)) return definitionsOf(file, node).flatMap(({value}) => value ?? [])
  if (!asItIs) return node.children
  const call = callOf(node)
  if (!call) return /subscript|index|access/.test(node.kind) ? node.children.slice(0, 1) : node.children
  const operands = /^(get|pop|data)$/i.test(call.name.text) ? [] : call.args
  return call.receiver ? [call.receiver, ...operands] : operands
}

/** An expression, and all that it is made from. */
export function* ingredientsOf({file, node: start}: Place, asItIs: boolean): Generator<Syntax> {
  const nodes = new Set([start])
  for (const node of nodes) {
    if (asItIs && isMadeElsewhere({file, node})) continue
    yield node
    for (const input of inputsOf({file, node}, asItIs)) nodes.add(input)
  }
}

function reachesSource(request: FixRequest, place: Place, asItIs: boolean): boolean {
  for (const node of ingredientsOf(place, asItIs)) if (isSource(request, {file: place.file, node})) return true
  return false
}

/** A visitor has a say in it, if only by choosing a row. */
export const dependsOnRequest = (request: FixRequest, place: Place): boolean => reachesSource(request, place, false)

/** It is a visitor's own text. */
export const isRequestText = (request: FixRequest, place: Place): boolean => reachesSource(request, place, true)

/** The words of an expression's last name, with those of a key or a selector: `post body html` of `post['bodyHtml']`. */
export function wordsOf(node: Syntax): string[] {
  const call = callOf(node)
  const key = node.field('index') ?? node.field('subscript')
  const isNamed = (each: Syntax): boolean => /string/.test(each.kind)
  if (key) return wordsOf(isNamed(key) ? key : (node.children[0] ?? key))
  const [selector] = call?.args ?? []
  if (call) return [...wordsOf(call.name), ...(selector && isNamed(selector) ? wordsOf(selector) : [])]
  const name = node.field('property') ?? node.field('attribute') ?? node.field('field') ?? node
  return (name.text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase())
}
