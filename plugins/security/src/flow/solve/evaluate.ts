import type {Node} from '../ir.ts'
import {BITS} from '../weaknesses.ts'
import {evaluateCall} from './calls.ts'
import {evaluateIf, evaluateLoop, evaluateSwitch, evaluateTry, execute, jump, leave} from './control.ts'
import {NEVER, type Value} from './domain.ts'
import {factsIf} from './facts.ts'
import {resultOf} from './go-behaviours.ts'
import {indexOf, memberOf} from './members.ts'
import {imported} from './modules.ts'
import {writtenWord} from './names.ts'
import {evaluateBinary} from './operators.ts'
import {assign, checkSetting, noteStored} from './places.ts'
import {OverBudget, type Run} from './run.ts'
import {NO_FACTS} from './subject.ts'
import {cleaned, union} from './taint.ts'
import {concatenated} from './text.ts'
import {typed} from './types.ts'
import {
  collectionOf,
  constantOf,
  elementOf,
  HARMLESS,
  join,
  keyOf,
  listOf,
  madeFrom,
  mapTaints,
  NULL,
  opened,
  referenceTo,
  soleConstant,
  truthOf,
  unknownValue,
  valueWith,
  withElement,
  withFields,
} from './value.ts'
import {readGlobal, readVariable} from './variables.ts'

/** For one function with those that are run in place inside it. A file of the largest size is a few times this. */
const MAX_STEPS = 600_000

function listValue(run: Run, nodes: readonly Node[]): Value {
  const items: Value[] = []
  let isOrdered = true
  for (const node of nodes) {
    const value = evaluate(run, node)
    if (typeof node !== 'object' || node.op !== 'spread') items.push(value)
    else if (value.items) items.push(...value.items)
    else isOrdered = !items.push(elementOf(value))
  }
  // What a spread adds at the end leaves the places before it as they are.
  return isOrdered || (nodes.at(-1) as {op?: string}).op === 'spread' ? listOf(items) : collectionOf(items.reduce(join))
}

/** The object with all the fields and data of another. */
export function withContents(object: Value, other: Value): Value {
  const merged = other.fields ? withFields(object, other.fields) : object
  const filled =
    other.rest || other.items ? withElement(merged, [...(other.items ?? []), other.rest ?? NEVER].reduce(join)) : merged
  return other.taints.length > 0 ? valueWith(opened(filled), {taints: union(filled.taints, other.taints)}) : filled
}

function recordValue(run: Run, entries: readonly Node[]): Value {
  let record = HARMLESS
  let fields: [string, Value][] = []
  for (const node of entries) {
    if (typeof node !== 'object' || node.op !== 'entry') {
      record = withContents(withFields(record, fields), evaluate(run, node))
      fields = []
      continue
    }
    const key = evaluate(run, node.key)
    const name = soleConstant(key)
    const value = evaluate(run, node.value)
    if (typeof name === 'string') {
      checkSetting(run, node, name, value, () => [`{}.${name}`])
      noteStored(value)
      // What a filter only compares with is no operator, even where it nests too deeply for its keys to be kept.
      const isCompared = name === '$eq' || name === '$in'
      fields.push([name, isCompared ? mapTaints(value, (taint) => cleaned(taint, BITS.nosql)) : value])
    } else record = withElement(record, value)
  }
  return withFields(record, fields)
}

function negated(operand: Value): Value {
  const truth = truthOf(operand)
  if (truth !== undefined) return constantOf(!truth)
  return valueWith(HARMLESS, {test: {whenTrue: factsIf(operand, false), whenFalse: factsIf(operand, true)}})
}

/** What the node comes to, with its effects on the state and the findings. */
export function evaluate(run: Run, node: Node): Value {
  if (typeof node === 'number') return readVariable(run, node)
  if (typeof node === 'string') return readGlobal(run, node)
  if (++run.steps > MAX_STEPS) throw new OverBudget()
  switch (node.op) {
    case 'const':
      return node.value === null ? NULL : constantOf(node.value)
    case 'member':
      return memberOf(run, evaluate(run, node.object), node.name, node.at, () => writtenWord(run, node.object))
    case 'call':
      return evaluateCall(run, node)
    case 'assign':
      return assign(run, node)
    case 'index':
      if (node.result) {
        const position = Number(soleConstant(evaluate(run, node.key)))
        return resultOf(evaluate(run, node.object), position, node.result === 'verdict')
      }
      return indexOf(run, evaluate(run, node.object), evaluate(run, node.key), node.at)
    case 'if':
      return evaluateIf(run, node)
    case 'binary':
      return evaluateBinary(run, node)
    case 'return':
      return leave(run, node.value === undefined ? NULL : evaluate(run, node.value), node)
    case 'concat':
      return concatenated(
        node.parts.map((part) => evaluate(run, part)),
        run.step(node.at, 'joined'),
      )
    case 'list':
      return listValue(run, node.items)
    case 'record':
      return typed(run, recordValue(run, node.entries), node.type)
    case 'not':
      return negated(evaluate(run, node.operand))
    case 'typeof':
      return valueWith(HARMLESS, {test: {whenTrue: NO_FACTS, whenFalse: NO_FACTS, typeOf: evaluate(run, node.operand)}})
    case 'block':
      return execute(run, node.body)
    case 'element': {
      const collection = evaluate(run, node.of)
      const element = opened(elementOf(collection))
      if (element.references.length + element.names.length > 0) return element
      return indexOf(run, collection, HARMLESS, 0)
    }
    case 'key':
      return keyOf(evaluate(run, node.of))
    case 'function':
      return referenceTo(run.frame.closureOf(node.index))
    case 'class': {
      const made = classScope(run, node.index).classOf(node.index)
      for (const method of made.definition.methods) made.scope.closureOf(method)
      return referenceTo(made)
    }
    case 'import':
      return imported(run, node.module)
    case 'regex':
      return referenceTo({kind: 'pattern', source: node.pattern, flags: node.flags})
    case 'cast':
      return typed(run, evaluate(run, node.value), node.type)
    case 'entry':
    case 'spread':
      return evaluate(run, node.value)
    case 'unknown': {
      const made = madeFrom(node.parts.map((part) => evaluate(run, part)))
      return made.taints.length > 0 ? made : unknownValue()
    }
    case 'loop':
      return evaluateLoop(run, node)
    case 'switch':
      return evaluateSwitch(run, node)
    case 'try':
      return evaluateTry(run, node)
    case 'yield': {
      const value = run.state.settle(node.value === undefined ? NULL : evaluate(run, node.value))
      run.activation.yielded = join(run.activation.yielded ?? NEVER, value)
      // Before `async`, this was how a promise was awaited.
      return value
    }
    case 'throw':
      if (node.value !== undefined) evaluate(run, node.value)
      return jump(run, 'throw')
    case 'break':
    case 'continue':
      return jump(run, node.op)
  }
}

/** Java's code names the classes around it, which belong to a frame further out. */
function classScope({frame, module, entered}: Run, index: number): Run['frame'] {
  const outer = module.ir.classes[index]?.outer ?? -1
  let scope = frame
  if (!entered.has(outer))
    while (scope.closure && scope.closure.index !== outer && !scope.classes.has(index)) scope = scope.closure.scope
  return scope
}
