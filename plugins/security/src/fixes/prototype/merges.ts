// A merge passes over the keys that would take it into a prototype.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf, scopeOf} from '../calls.ts'
import type {Provided} from '../languages/dialect.ts'
import {isTyped, JAVASCRIPT, styled} from '../languages/javascript.ts'
import {type Definition, definitionsAhead, definitionsOf, holds, isVariable} from '../origins/definitions.ts'
import {nameOf, parametersOf, resultsOf} from '../origins/functions.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'

/** The code that runs once for each key. */
interface Iteration {
  readonly body: Syntax
  /** The statement in it that gets the key, if that is not got ahead of it. */
  readonly after?: Syntax
  /** The statement that goes on to the next key. */
  readonly skip: string
  /** The variable that comes with the key. */
  readonly value?: Syntax
  /** Otherwise it is a function that a loop may call. */
  readonly isLoop: boolean
}

function roundOf(file: SourceFile, {kind, name, node}: Definition): Iteration | undefined {
  const pair = file.parentOf(name)
  const paired = pair?.kind === 'array_pattern' ? pair.children[1] : undefined
  if (node.kind === 'for_in_statement')
    return {body: node.field('body') ?? node, skip: 'continue', value: paired, isLoop: true}
  if (kind === 'parameter') {
    const definition = scopeOf(file, name)
    const names = parametersOf(definition).map((each) => each.field('pattern') ?? each)
    const list = file.parentOf(definition)
    const method = list?.kind === 'arguments' ? callOf(file.parentOf(list) ?? list)?.name.text : undefined
    const isVoid = /each|^for(Own|In)$/i.test(method ?? '') || resultsOf({file, node: definition}).length === 0
    const skip = method === 'reduce' ? `return ${names[0]?.text}` : isVoid ? 'return' : undefined
    const value = paired ?? names.find(({text}) => /^v(al(ue)?)?$/.test(text))
    return skip ? {body: definition.field('body') ?? definition, skip, value, isLoop: method !== undefined} : undefined
  }
  const after = file.parentOf(node)
  const body = after && file.parentOf(after)
  const loop = body && file.parentOf(body)
  // A `while` that counts further down would never get past the key.
  const counts =
    loop?.kind === 'while_statement' && /\+\+|--|\.(pop|shift)\(/.test(file.text.slice(loop.start, after?.end))
  return body && (counts || /^for_/.test(loop?.kind ?? ''))
    ? {body, after, skip: 'continue', value: paired, isLoop: true}
    : undefined
}

const helper = (file: SourceFile): Provided =>
  JAVASCRIPT.helper(
    file,
    'reachesPrototype',
    (name) => `// Whether merging the value under this key would change what all objects inherit.
function ${name}${isTyped(file) ? '(target: unknown, key: PropertyKey, value: unknown): boolean' : '(target, key, value)'} {
  if (key === '__proto__') return true;
  const isInherited = !Object.prototype.hasOwnProperty.call(Object(target), key);
  return isInherited && typeof Object(target)[key] === 'function' && typeof value === 'object';
}`,
  )

/** A merge that goes down only into objects cannot get to a prototype by way of `constructor`, which is a function. */
function avoidsFunctions(file: SourceFile, {body}: Iteration, lookups: readonly Syntax[]): boolean {
  const code = body.text.replace(/\s+/g, '').replaceAll('"', "'")
  return lookups.some((lookup) => {
    const holder = lookup.role === 'value' || lookup.role === 'right' ? file.parentOf(lookup)?.children[0] : undefined
    const name = (holder ?? lookup).text.replace(/\s+/g, '')
    const isTested = (type: string): boolean =>
      ['===', '!==', '==', '!='].some((sign) => code.includes(`typeof${name}${sign}'${type}'`))
    return (isTested('object') || code.includes(`PlainObject(${name})`)) && !isTested('function')
  })
}

function uncast(node: Syntax | undefined): Syntax | undefined {
  const inner = node && bare(node)
  return inner?.kind === 'as_expression' ? uncast(inner.children[0]) : inner
}

function guarding(file: SourceFile, {body, after, skip}: Iteration, test: string): Edit[] {
  if (body.kind !== 'statement_block') {
    if (skip === 'continue') return [file.insert(body.start, styled(file, `if (!(${test})) `))]
    return file.wrap(body, styled(file, `(${test}) ? ${skip.split(' ')[1] ?? 'undefined'} : (`), ')')
  }
  const next = body.children[after ? body.children.indexOf(after) + 1 : 0] ?? body
  const startsLine = file.text.slice(file.lineStart(next.start), next.start).trim() === ''
  const previous = after ?? {start: body.start, end: body.start + 1}
  if (!startsLine) return [file.insert(next.start, `${styled(file, `if (${test}) ${skip}`)}; `)]
  const hasBraces = !/\bif ?\(.*\) (?!\{)\w/.test(body.text)
  const code = hasBraces ? `if (${test}) {\n  ${skip};\n}` : `if (${test}) ${skip};`
  return [file.insertAfter(previous, file.laidOut(styled(file, code), file.indentAt(next.start)))]
}

/** For a write `target[key] = …` in a merge or a deep copy. Undefined for any other. */
export function skippingKeys(file: SourceFile, target: Syntax, key: Syntax): Edit[] | undefined {
  const definition = isVariable(key) ? definitionsAhead(file, key).at(-1) : undefined
  const round = definition && roundOf(file, definition)
  // Under `a[b]`, the key is the last of a path.
  if (!round || !holds(round.body, key) || uncast(target)?.kind === 'subscript_expression') return undefined
  const isWritten = (node: Syntax): boolean =>
    node.role === 'left' && file.parentOf(node)?.kind === 'assignment_expression'
  const nodes = [...nodesUnder(round.body)]
  const lookups = nodes.filter((node) => node.field('index')?.text === key.text && !isWritten(node))
  const own = lookups.filter((node) => node.field('object')?.text === target.text)
  const itself = nameOf(file, scopeOf(file, key))
  if (own.length === 0 && !nodes.some((node) => itself && callOf(node)?.name.text === itself)) return undefined
  if (own.length === 0 || avoidsFunctions(file, round, own)) return guarding(file, round, `${key.text} === '__proto__'`)

  // The test runs first, so it may read only what is sure to be there by then.
  const start = round.after?.end ?? round.body.start
  const isReady = (node: Syntax | undefined): boolean =>
    node !== undefined &&
    isVariable(node) &&
    (definitionsOf(file, node)[0]?.name.start ?? 0) < start &&
    ![`${node.text} &&`, `${node.text}?.`, `(!${node.text})`].some((test) => round.body.text.includes(test))
  const source = lookups.find((node) => !own.includes(node) && isReady(uncast(node.field('object'))))
  const value = round.value ?? (round.isLoop ? source : undefined)
  if (!value && !round.isLoop) return undefined
  if (!value || !isReady(uncast(target)))
    return guarding(file, round, `${key.text} === '__proto__' || ${key.text} === 'constructor'`)
  const {name, edits} = file.once(helper)
  return [...edits, ...guarding(file, round, `${name}(${target.text}, ${key.text}, ${value.text})`)]
}
