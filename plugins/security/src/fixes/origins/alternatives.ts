// Each way in which a value may have been made, one step back at a time.
import {extname} from 'node:path'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf, scopeOf} from '../calls.ts'
import {decline, type FixRequest} from '../fixer.ts'
import type {SourceFile} from '../source-file.ts'
import {type Definition, definitionsAhead, definitionsOf, holds} from './definitions.ts'
import {type Functions, nameOf, type Place, resultsOf} from './functions.ts'

/** An expression, and then whatever is added to its end. */
export type Alternative = readonly Place[]

const MAX_ALTERNATIVES = 256
const LOOP = /^(for|for_in|enhanced_for|while|do)_statement$/
const PLACEHOLDER = /^(null|nil|None|undefined|''|"")$/

export function fewEnough<Item>(alternatives: Item[]): Item[] {
  return alternatives.length > MAX_ALTERNATIVES
    ? decline('The value is built in too many ways to follow.')
    : alternatives
}

function alwaysRunsBefore(file: SourceFile, {node}: Definition, use: Syntax): boolean {
  const block = file.closest(node, (each) => each !== node && each.kind !== 'expression_statement')
  return block !== undefined && /block|list$|module|program/.test(block.kind) && holds(block, use)
}

/** The arguments of `builder.append(a).append(b)`. Undefined for other ways of adding, such as a list's. */
function appendedBy(file: SourceFile, node: Syntax): Syntax[] | undefined {
  const call = callOf(node)
  if (!call) return []
  const earlier = call.receiver && appendedBy(file, call.receiver)
  if (/^(java\.lang\.)?StringBu(ilder|ffer)$/.test(call.name.text))
    return call.args.filter(({text}) => !/^\d+$/.test(text))
  return file.language === 'java' && call.name.text === 'append' && earlier ? [...earlier, ...call.args] : undefined
}

/** What another function, a later round of a loop or an operator such as `/=` does to it is not followed. */
function isChangedUnseen(file: SourceFile, use: Syntax, ahead: readonly Definition[]): boolean {
  const loop = file.closest(use, ({kind}) => LOOP.test(kind))
  const comesRound = loop && !(ahead[0] && holds(loop, ahead[0].node))
  return (
    ahead.some(
      ({kind, node, name}) => !holds(scopeOf(file, name), use) || (kind === 'assigned' && /augmented/.test(node.kind)),
    ) ||
    (comesRound === true &&
      definitionsOf(file, use).some(({node}) => node.start > use.end && holds(loop as Syntax, node)))
  )
}

export class Alternatives {
  readonly #functions: Functions
  /** The functions whose parameters have been followed to their callers, each with the number of those. */
  readonly entered = new Map<Syntax, {readonly file: SourceFile; readonly callers: number}>()

  constructor(functions: Functions) {
    this.#functions = functions
  }

  /** Whether a file that the trace does not pass through mentions one of those functions. */
  hasCallersElsewhere({project, facts}: FixRequest): boolean {
    const traced = new Set(facts?.steps.map(({path}) => path))
    return [...this.entered].some(([definition, {file}]) => {
      const name = nameOf(file, definition) ?? ''
      const mentions = (text: string): boolean => text.includes(name) && text.split(/[^\w$]+/).includes(name)
      return project.paths.some(
        (path) => !traced.has(path) && extname(path) === extname(file.path) && mentions(project.text(path)),
      )
    })
  }

  /** None if nothing more is known. Only if it `mayLeave` does it look in other functions. */
  of({file, node: outer}: Place, mayLeave: boolean): Alternative[] {
    const node = bare(outer)
    const each = (...nodes: (Syntax | undefined)[]): Alternative[] =>
      nodes.flatMap((one) => (one ? [[{file, node: one}]] : []))
    if (node.kind === 'identifier') return this.#ofVariable(file, node, mayLeave)
    if (node.kind === 'ternary_expression') return each(node.field('consequence'), node.field('alternative'))
    if (node.kind === 'conditional_expression') return each(node.children[0], node.children[2])
    if (/^(as_expression|await(_expression)?)$/.test(node.kind)) return each(node.children[0])
    const call = callOf(node)
    if (!call) return []
    if (file.language === 'java' && call.name.text === 'toString') return each(call.receiver)
    if (file.language === 'java' && /^new [\w.]*StringBu/.test(node.text)) {
      const added = appendedBy(file, node)
      return added ? [added.map((one) => ({file, node: one}))] : []
    }
    const called = mayLeave ? this.#functions.calledBy(file, call) : undefined
    return called ? resultsOf(called).map((result) => [result]) : []
  }

  #ofVariable(file: SourceFile, use: Syntax, mayLeave: boolean): Alternative[] {
    const ahead = definitionsAhead(file, use)
    if (isChangedUnseen(file, use, ahead)) return []
    let alternatives: Alternative[] = []
    for (const [index, definition] of ahead.entries()) {
      const {kind, node, name, value} = definition
      if (kind === 'declared') continue
      if (kind === 'parameter') {
        const given = mayLeave ? this.#functions.argumentsFor(file, definition) : []
        if (given.length === 0) return []
        this.entered.set(scopeOf(file, name), {file, callers: given.length})
        alternatives = given.map((place) => [place])
      } else if (kind === 'part' || !value) return []
      else if (kind === 'appended') {
        const added = value === node ? appendedBy(file, node) : [value]
        if (!added) return []
        const longer = alternatives.map((alternative) => [...alternative, ...added.map((one) => ({file, node: one}))])
        alternatives = fewEnough(alwaysRunsBefore(file, definition, use) ? longer : [...alternatives, ...longer])
      } else if (!PLACEHOLDER.test(value.text) || ahead[index + 1]?.kind !== 'assigned')
        alternatives.push([{file, node: value}])
    }
    return alternatives
  }
}
