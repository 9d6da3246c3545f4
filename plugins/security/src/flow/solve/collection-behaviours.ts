import type {CollectionBehaviour} from '../models/behaviour.ts'
import {BITS} from '../weaknesses.ts'
import {jump} from './control.ts'
import {NEVER, NONE, type Reference, type Value} from './domain.ts'
import {withContents} from './evaluate.ts'
import {factsIf, settled, tested} from './facts.ts'
import {containment, ownership, positionTest, shownIfNotAmong} from './guards.ts'
import {callBack, deferCallback} from './library-calls.ts'
import {indexOf} from './members.ts'
import {update, withKey} from './places.ts'
import type {Behaviours, Operands} from './run.ts'
import {NO_FACTS} from './subject.ts'
import {isFromSource, stepped, taintWith, union} from './taint.ts'
import {
  collectionOf,
  elementOf,
  HARMLESS,
  join,
  keyOf,
  listOf,
  madeFrom,
  mapOwnTaints,
  opened,
  referenceTo,
  soleConstant,
  unknownValue,
  valueWith,
  withElement,
  withFields,
} from './value.ts'

function changed({run, place}: Operands, value: Value): Value {
  update(run, place, value)
  return value
}

function stored({run, call}: Operands, value: Value): Value {
  const step = run.step(call.at, 'stored')
  return mapOwnTaints(run.state.settle(value), (taint) => stepped(taint, step))
}

function withAdded(list: Value, items: readonly Value[]): Value {
  if (list.items) return valueWith(listOf([...list.items, ...items]), {names: list.names, taints: list.taints})
  return withElement(list, items.reduce(join, NEVER))
}

const element = ({run, target, call}: Operands): Value => {
  const own = opened(elementOf(target))
  return own.references.length + own.names.length > 0 ? own : indexOf(run, target, HARMLESS, call.at)
}

/** Calls the function that is the first of the other operands, be it the project's or a parameter. */
function applied(operands: Operands, args: readonly Value[]): Value | undefined {
  const {
    run,
    call,
    others: [callback],
  } = operands
  const result = callBack(run, callback, args, call)
  if (result || !callback || call.node?.op !== 'call') return result
  const deferred = deferCallback(run, callback, args, call.node)
  return deferred.taints.length > 0 ? join(deferred, madeFrom(args)) : undefined
}

const onEach = (operands: Operands): Value | undefined =>
  applied(operands, [element(operands), keyOf(operands.target), operands.target])
const isFunction = (value: Value | undefined): boolean => value?.references[0]?.kind === 'closure'

export const COLLECTION_BEHAVIOURS = {
  /** The target itself, or a copy. */
  identity: ({target}) => (target === NEVER ? undefined : target),
  /** Something that the operands only choose, such as a row of a table. */
  lookup: ({target, others, call, own}) => {
    if (own.taints.length > 0 || others.some(isFunction)) return undefined
    const kept = call.receiver === target && target.references.length === 0 ? madeFrom([target]) : HARMLESS
    return kept.taints.length > 0 ? kept : unknownValue()
  },
  list: ({target, others}) =>
    target === NEVER ? listOf(NONE) : others.length === 0 && target.depth > 0 ? target : listOf([target, ...others]),
  /** A new collection, empty or with another's elements. */
  collection: ({target}) => (target.depth > 0 || target.taints.length > 0 ? target : listOf(NONE)),
  /** By a key, with a default after it. */
  get({run, call, target, others: [key, fallback], own}) {
    if (own.taints.length > 0 || isFunction(key) || isFunction(fallback)) return undefined
    if (!key) return call.keywords ? unknownValue() : opened(target)
    const found = valueWith(indexOf(run, target, key, call.at), {chosenBy: NONE})
    const value = found.taints.length + found.depth + target.depth === 0 ? join(found, unknownValue()) : found
    return fallback ? join(value, settled(fallback, shownIfNotAmong(key, target))) : value
  },
  /** By a section and a key, as in an INI file. */
  getInSection({run, call, target, others: [section, key]}) {
    if (!section || !key) return undefined
    const inner = indexOf(run, target, section, call.at)
    return inner.fields?.get(String(soleConstant(key))) ?? join(indexOf(run, inner, key, call.at), unknownValue())
  },
  putInSection(operands) {
    const {
      run,
      call,
      target,
      others: [section, key, value],
    } = operands
    if (!section || !key || !value) return undefined
    const inner = withKey(indexOf(run, target, section, call.at), key, stored(operands, value))
    return changed(operands, withKey(target, section, inner))
  },
  /** A record of the keyword arguments, with the target's contents. */
  record: ({target, call}) => withFields(target === NEVER ? HARMLESS : target, call.keywords ?? NONE),
  /** Each element after its position. */
  numbered: (operands) => collectionOf(listOf([HARMLESS, element(operands)])),
  put(operands) {
    const [key, value] = operands.others
    return key && value && changed(operands, withKey(operands.target, key, stored(operands, value)))
  },
  add: (operands) =>
    changed(
      operands,
      withAdded(
        operands.target,
        operands.others.map((item) => stored(operands, item)),
      ),
    ),
  /** Gives a longer list, and leaves the target as it is. */
  added: ({target, others, call}) =>
    withAdded(
      call.spread ? withElement(target, NEVER) : target.depth + target.taints.length > 0 ? target : listOf(NONE),
      others,
    ),
  /** Adds where the order is not kept track of. */
  insert: (operands) =>
    changed(
      operands,
      withElement(operands.target, operands.others.map((item) => stored(operands, item)).reduce(join, NEVER)),
    ),
  remove(operands) {
    const {
      target,
      others: [key = HARMLESS],
    } = operands
    const at = key.isOpen ? undefined : soleConstant(key)
    if (target.items)
      changed(
        operands,
        typeof at === 'number'
          ? valueWith(listOf(target.items.toSpliced(at, 1)), {names: target.names})
          : withElement(target, NEVER),
      )
    return typeof at === 'string' ? indexOf(operands.run, target, key, operands.call.at) : element(operands)
  },
  /** Copies the others' contents into the target. */
  merge(operands) {
    const {target, others} = operands
    const isList = target.items && others.every(({items}) => items)
    return changed(
      operands,
      isList
        ? withAdded(
            target,
            others.flatMap(({items}) => items ?? NONE),
          )
        : others.reduce(withContents, target),
    )
  },
  /** The target takes up the data of the other operands and of the call, as when it is decoded into. */
  absorb(operands) {
    const {target, others, own} = operands
    if (others.some(isFunction)) return undefined
    const {taints} = stored(operands, own.taints.length > 0 ? own : madeFrom(others))
    return taints.length === 0
      ? opened(target)
      : changed(operands, valueWith(opened(target), {constants: NONE, taints: union(target.taints, taints)}))
  },
  /** The same, for a target that is filled with parsed objects. The result is an error, or nothing. */
  fill(operands) {
    const {target, others, own} = operands
    const {taints} = stored(operands, own.taints.length > 0 ? own : madeFrom(others))
    // A parameter stays itself, so that the caller's object is filled too.
    const pointer = target.taints.filter(({origin, isExact, path}) => origin.frame && isExact && !path)
    const parsed = taints.map((taint) =>
      taintWith(taint, {cleaned: taint.cleaned & ~BITS.nosql, isExact: isFromSource(taint)}),
    )
    changed(
      operands,
      valueWith(HARMLESS, {names: target.names, references: target.references, taints: union(parsed, pointer)}),
    )
    return HARMLESS
  },
  element,
  /** What an optional holds, or else the default. */
  elementOr: (operands) => join(element(operands), operands.others[0] ?? NEVER),
  keys: ({target}) => collectionOf(keyOf(target)),
  values: ({target}) => collectionOf(elementOf(target)),
  entries: ({target}) => collectionOf(listOf([keyOf(target), opened(elementOf(target))])),
  forEach: (operands) => onEach(operands) && HARMLESS,
  map(operands) {
    const result = onEach(operands)
    return result && collectionOf(valueWith(result, {test: undefined}))
  },
  filter(operands) {
    const verdict = onEach(operands)
    return verdict && collectionOf(settled(element(operands), factsIf(verdict, true)))
  },
  find(operands) {
    const verdict = onEach(operands)
    return (
      verdict &&
      valueWith(settled(element(operands), factsIf(verdict, true)), {
        test: {whenTrue: factsIf(verdict, true), whenFalse: factsIf(verdict, false)},
      })
    )
  },
  some(operands) {
    const verdict = onEach(operands)
    // One element's passing says nothing of the others. A field, as of allowed values, is the program's own.
    const isData = operands.target.taints.some(({origin}) => !origin.frame || origin.index > 0)
    return verdict && tested(isData ? NO_FACTS : factsIf(verdict, true), factsIf(verdict, false))
  },
  every(operands) {
    const verdict = onEach(operands)
    return verdict && tested(factsIf(verdict, true))
  },
  reduce(operands) {
    const start = operands.others[1] ?? element(operands)
    const once = applied(operands, [start, element(operands), HARMLESS])
    return once && join(once, applied(operands, [join(start, once), element(operands), HARMLESS]) ?? NEVER)
  },
  /** A promise is its value. */
  then(operands) {
    const {run, call, target, others} = operands
    callBack(run, others[1], [unknownValue()], call)
    return applied(operands, [target]) ?? target
  },
  catch: (operands) => join(operands.target, applied(operands, [unknownValue()]) ?? NEVER),
  promise({run, call, target}) {
    const resolver: Reference = {kind: 'resolver', value: NEVER}
    return callBack(run, target, [referenceTo(resolver), HARMLESS], call) && opened(resolver.value)
  },
  /** Calls the target with the others, now or later. */
  call: ({run, call, target, others}) => callBack(run, target, others, call),
  /** Throws unless the target is true. */
  assert({run, target}) {
    run.state.assume(factsIf(target, true))
    return HARMLESS
  },
  /** Does not return. */
  exit: ({run}) => jump(run, 'throw'),
  contains: ({target, others: [item]}) => item && containment(target, item),
  position: ({target, others: [item]}) => item && positionTest(target, item),
  owns: ({run, target, others: [key]}) => key && ownership(target, key, run.activation.definition?.body?.length === 1),
} satisfies Behaviours<CollectionBehaviour>
