// Keys from outside are kept from leading to a prototype.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callAt, callOf, scopeOf} from '../calls.ts'
import {decline, type Fixer} from '../fixer.ts'
import type {Provided} from '../languages/dialect.ts'
import {isTyped, JAVASCRIPT} from '../languages/javascript.ts'
import {definitionsOf, isVariable} from '../origins/definitions.ts'
import {Functions, isFunction, type Place, resultsOf} from '../origins/functions.ts'
import {choicesOf} from '../origins/parts.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {skippingKeys} from './merges.ts'

// Giving a spare object needs no jump, so it suits a loop, a callback and a recursion alike.
const helper = (file: SourceFile): Provided =>
  JAVASCRIPT.helper(
    file,
    'childOf',
    (name) => `// object[key], or a spare object where the key would lead to what all objects inherit.
function ${name}${isTyped(file) ? '(object: any, key: any): any' : '(object, key)'} {
  if (String(key) === '__proto__') return {};
  const child = object[key];
  return typeof child === 'function' && !Object.prototype.hasOwnProperty.call(object, key) ? {} : child;
}`,
  )

const isChosen = (node: Syntax): boolean =>
  node.kind === 'subscript_expression' && !/^(string|number)$/.test(node.field('index')?.kind ?? '')

interface Alias extends Place {
  /** Whether a parameter leads on to all callers. Inside a function that was called, only that call would count. */
  readonly crossesCalls: boolean
}

/** One step back from an object to those that it may be. */
function aliasesOf(functions: Functions, {file, node, crossesCalls}: Alias): Alias[] {
  const here = (nodes: readonly (Syntax | undefined)[]): Alias[] =>
    nodes.flatMap((each) => (each ? {file, node: each, crossesCalls} : []))
  const inside = (called: Place): Alias[] => resultsOf(called).map((result) => ({...result, crossesCalls: false}))
  const call = callOf(node)
  if (isVariable(node))
    return definitionsOf(file, node).flatMap((definition) => {
      if (definition.kind !== 'parameter') return here(definition.kind === 'assigned' ? [definition.value] : [])
      // What one round of `reduce` returns is the next one's first parameter.
      const scope = scopeOf(file, definition.name)
      if (callAt(file, scope)?.name.text === 'reduce' && file.parentOf(scope)?.kind === 'arguments')
        return inside({file, node: scope})
      return crossesCalls ? functions.argumentsFor(file, definition).map((given) => ({...given, crossesCalls})) : []
    })
  const [callback] = call?.name.text === 'reduce' ? call.args : []
  const called = callback && isFunction(callback) ? {file, node: callback} : call && functions.calledBy(file, call)
  if (called) return call?.name.text === file.once(helper).name ? [] : inside(called)
  if (node.kind === 'assignment_expression') return here([node.field('right')])
  if (/^(as|satisfies|member|subscript|sequence)_expression$/.test(node.kind))
    return here([node.children.at(node.kind === 'sequence_expression' ? -1 : 0)])
  return here(choicesOf(file, node) ?? [])
}

/** The look-ups by a key that is not constant which may have given an object. */
function lookupsBehind(functions: Functions, start: Alias): Place[] {
  const found: Place[] = []
  const seen = new Set<Syntax>()
  const stack = [start]
  for (let alias = stack.pop(); alias; alias = stack.pop()) {
    const {file} = alias
    const node = bare(alias.node)
    if (seen.has(node)) continue
    seen.add(node)
    const lookup = node.kind === 'augmented_assignment_expression' ? (node.children[0] ?? node) : node
    if (isChosen(lookup) && !isListed(file, lookup)) found.push({file, node})
    stack.push(...aliasesOf(functions, {...alias, node}))
  }
  return found
}

/** Its key is a counter. */
function isListed(file: SourceFile, lookup: Syntax): boolean {
  const key = lookup.field('index') ?? lookup
  const isCounter = isVariable(key) && definitionsOf(file, key).some(({value}) => value?.kind === 'number')
  return (
    isCounter || lookup.children[0]?.text === 'arguments' || key.kind === 'update_expression' || key.tokens[0] === '-'
  )
}

function confining({file, node}: Place): Edit[] {
  const {name, edits} = file.once(helper)
  const isDefaulted = node.kind === 'augmented_assignment_expression'
  const lookup = isDefaulted ? (node.children[0] ?? node) : node
  const object = lookup.field('object')
  const key = lookup.field('index')
  if (!object || !key || lookup.child('optional_chain')) decline('Write the look-up without ?., and fix it again.')
  if (!isDefaulted) {
    const brackets = [
      file.replace({start: object.end, end: key.start}, ', '),
      file.replace({start: key.end, end: node.end}, ')'),
    ]
    return [...edits, file.insert(node.start, `${name}(`), ...brackets]
  }
  // `a[k] ??= v` becomes `childOf(a, k) ?? (a[k] = v)`.
  const sign = node.tokens[0] ?? ''
  const value = node.field('right')
  if (!value || !isVariable(object) || /[(+-]/.test(key.text))
    decline('Assign the default in a statement of its own, and fix it again.')
  const text = `${name}(${object.text}, ${key.text}) ${sign.slice(0, -1)} (${lookup.text} = `
  return [...edits, file.replace({start: node.start, end: value.start}, text), file.insert(node.end, ')')]
}

export const skipPrototypeKeys: Fixer = async (request) => {
  const {file, span} = request
  const write = file.nodeAt(span).field('left')
  const target = write?.field('object')
  const key = write?.field('index')
  if (!target || !key)
    decline('The path is given to a library. Refuse paths with __proto__, constructor or prototype in them.')
  const functions = await Functions.of(request)
  const near = lookupsBehind(functions, {file, node: target, crossesCalls: false})
  const isWalk = near.some(({node}) => node.text.includes(`[${key.text}]`))
  const skipping = isWalk ? undefined : skippingKeys(file, target, bare(key))
  // A merge's own way down is closed by skipping, but a caller may have looked its target up too.
  const lookups = lookupsBehind(functions, {file, node: target, crossesCalls: true}).filter(
    ({node}) => !skipping || node.field('index')?.text !== key.text,
  )
  if (!skipping && lookups.length === 0)
    decline('The fix cannot find where the object is looked up. Skip __proto__, constructor and prototype there.')
  const edits = new Map(
    [...(skipping ?? []), ...merged(lookups.flatMap(confining))].map((edit) => [JSON.stringify(edit), edit]),
  )
  return {
    summary: 'Keep keys from reaching a prototype',
    caveat: 'What is set by way of __proto__, or of an inherited function such as constructor, is now dropped.',
    edits: [...edits.values()],
  }
}

/** Calls that open at one place become one edit, since two that are alike would be taken for the same. */
function merged(edits: readonly Edit[]): Edit[] {
  const opens = ({start, end, text}: Edit): boolean => start === end && text.endsWith('(')
  return edits.map((edit) => {
    const count = opens(edit)
      ? edits.filter((each) => opens(each) && each.path === edit.path && each.start === edit.start).length
      : 1
    return {...edit, text: edit.text.repeat(count)}
  })
}
