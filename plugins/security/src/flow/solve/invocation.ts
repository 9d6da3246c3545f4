import type {Assign, Call, Entry, FunctionDefinition, Node} from '../ir.ts'
import {NONE, type Value} from './domain.ts'
import {ELEMENT, taintWith} from './taint.ts'
import {collectionOf, HARMLESS, holding, join, listOf, withFields} from './value.ts'

/** A call with its operands evaluated, or an assignment with its value. */
export interface Invocation {
  /** Absent where the code has no call of its own, as for a callback. */
  readonly node?: Call | Assign | Entry
  readonly at: number
  readonly receiver?: Value
  readonly receiverNode?: Node
  readonly args: readonly Value[]
  /** For each of `args`, its index among the node's arguments, if it is one of them. */
  readonly places?: readonly (number | undefined)[]
  readonly keywords?: ReadonlyMap<string, Value>
  /** What a spread of unknown length gives to each further parameter. */
  readonly spread?: Value
  readonly value?: Value
  /** The constructor's result is its receiver. */
  readonly builds?: boolean
}

/** `(...args) => f(...args)` keeps each argument in its place. */
function spreadAt(spread: Value | undefined, place: number): Value | undefined {
  const [taint, other] = spread?.taints ?? NONE
  if (!spread || !taint?.isExact || other || taint.path !== `.${ELEMENT}` || place < 0) return spread
  const {frame, index} = taint.origin
  if (frame?.closure?.definition.parameters[index - 1]?.rest !== 'list') return spread
  return holding([taintWith(taint, {path: `.${place}`, subject: taint.subject.made(`[${place}]`, false, ELEMENT)})])
}

/** The arguments in the order of the parameters, after the receiver. */
export function arranged(
  {parameters}: FunctionDefinition,
  {receiver, args, keywords, spread}: Invocation,
): (Value | undefined)[] {
  const arrangement = [receiver]
  let isPositional = true
  for (const [index, {name, rest}] of parameters.entries()) {
    if (rest === 'list') {
      const others = args.slice(index)
      arrangement.push(spread ? collectionOf(others.reduce(join, spread)) : listOf(others))
      isPositional = false
    } else if (rest === 'record') {
      const others = [...(keywords ?? NONE)].filter(([key]) => !parameters.some((parameter) => parameter.name === key))
      arrangement.push(withFields(spread ? collectionOf(spread) : HARMLESS, others))
    } else
      arrangement.push(
        (isPositional ? args[index] : undefined) ?? keywords?.get(name) ?? spreadAt(spread, index - args.length),
      )
  }
  return arrangement
}

/** The code that gave the argument, the receiver being 0. */
export function argumentNode({node, receiverNode, places}: Invocation, index: number): Node | undefined {
  if (index === 0) return receiverNode
  return node?.op === 'call' ? node.args[places?.[index - 1] ?? -1] : undefined
}
