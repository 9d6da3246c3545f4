import type {Constant} from '../ir.ts'
import {NEVER, NONE, type Reference, type Taint, type Value} from './domain.ts'
import {Subject} from './subject.ts'
import {derived, ELEMENT, HOLE, KEY, partOf, taintOf, union, UNKNOWN_ORIGIN} from './taint.ts'

const MAX_CONSTANTS = 8
const MAX_NAMES = 4
const MAX_REFERENCES = 12
const MAX_DEPTH = 3
const MAX_FIELDS = 600
const MANY_FIELDS = 24
const MAX_ITEMS = 24

type Draft = {-readonly [Key in keyof Value]: Value[Key]}

/** Spread would give each copy a hidden class of its own, which halves the speed of everything that reads values. */
function copyOf(value: Value): Draft {
  return {
    constants: value.constants,
    isOpen: value.isOpen,
    text: value.text,
    taints: value.taints,
    names: value.names,
    references: value.references,
    fields: value.fields,
    items: value.items,
    rest: value.rest,
    chosenBy: value.chosenBy,
    test: value.test,
    depth: value.depth,
    flattened: undefined,
  }
}

export const valueWith = (value: Value, changes: Partial<Value>): Value => Object.assign(copyOf(value), changes)

/** A number, a boolean or anything else that carries nobody's text. */
export const HARMLESS = valueWith(NEVER, {isOpen: true})
export const NULL = constantOf(null)

export function constantOf(constant: Constant): Value {
  const value = copyOf(NEVER)
  value.constants = [constant]
  return value
}

export function holding(taints: readonly Taint[]): Value {
  if (taints.length === 0) return HARMLESS
  const value = copyOf(HARMLESS)
  value.taints = taints
  return value
}

export const referenceTo = (reference: Reference): Value => valueWith(HARMLESS, {references: [reference]})
export const unknownValue = (subject = new Subject()): Value => holding([taintOf(UNKNOWN_ORIGIN, subject)])

/** For what other code may have changed: its constants are still likely, but no branch is dropped for them. */
export const opened = (value: Value): Value => (value.isOpen ? value : valueWith(value, {isOpen: true}))

/** Its constant, if it has one and holds nobody's data. */
export function soleConstant({constants, taints, text}: Value): Constant | undefined {
  return constants.length === 1 && taints.length === 0 && !text ? constants[0] : undefined
}

export function truthOf({constants, isOpen}: Value): boolean | undefined {
  if (isOpen || constants.length === 0) return undefined
  const truth = Boolean(constants[0])
  return constants.every((constant) => Boolean(constant) === truth) ? truth : undefined
}

export function textOf({text, constants}: Value): string {
  if (text) return text
  let longest: string | undefined
  for (const constant of constants) {
    if (constant !== null && String(constant).length >= (longest?.length ?? 0)) longest = String(constant)
  }
  return longest ?? HOLE
}

export function distinct<Item>(first: readonly Item[], second: readonly Item[], most: number): readonly Item[] {
  if (first === second || second.length === 0) return first
  if (first.length === 0) return second
  const added = second.filter((item) => !first.includes(item))
  return added.length === 0 || first.length >= most ? first : [...first, ...added].slice(0, most)
}

export function withNames(value: Value, names: readonly string[]): Value {
  if (names.length === 0) return value
  const named = copyOf(value)
  named.isOpen = true
  named.names = distinct(names, value.names, MAX_NAMES)
  return named
}

/** Its own and those of all that it holds. */
export function taintsIn(value: Value): readonly Taint[] {
  if (value.depth === 0) return value.taints
  if (value.flattened) return value.flattened
  let {taints} = value
  for (const inner of contentsOf(value)) taints = union(taints, taintsIn(inner))
  return (value.flattened = taints)
}

function contentsOf({fields, items, rest}: Value): Value[] {
  return [...(fields?.values() ?? NONE), ...(items ?? NONE), ...(rest ? [rest] : NONE)]
}

/** A value of unknown shape that is made from these. */
export function madeFrom(values: readonly Value[], isWhole = false): Value {
  let taints: readonly Taint[] = NONE
  for (const value of values) taints = union(taints, taintsIn(value))
  return holding(taints.map((taint) => derived(taint, isWhole)))
}

/** Fit to be put in another. */
function contained(value: Value): Value {
  if (value.depth < MAX_DEPTH) return value
  return valueWith(madeFrom([value]), {names: value.names, references: value.references})
}

export function listOf(items: readonly Value[]): Value {
  if (items.length > MAX_ITEMS) return collectionOf(items.reduce(join))
  const kept = items.map(contained)
  return valueWith(HARMLESS, {items: kept, depth: kept.reduce((depth, item) => Math.max(depth, item.depth), 0) + 1})
}

export function collectionOf(element: Value): Value {
  return withElement(HARMLESS, element)
}

/** With one more element, at no known place. */
export function withElement(value: Value, element: Value): Value {
  const rest = contained([...(value.items ?? NONE), element].reduce(join, value.rest ?? NEVER))
  return valueWith(value, {
    constants: NONE,
    isOpen: true,
    items: undefined,
    rest,
    depth: Math.max(value.depth, rest.depth + 1),
  })
}

export function withFields(value: Value, added: Iterable<readonly [string, Value]>): Value {
  const fields = new Map(value.fields)
  let {depth, rest} = value
  for (const [name, field] of added) {
    const kept = contained(field)
    if (fields.size < MAX_FIELDS || fields.has(name)) fields.set(name, kept)
    else rest = join(rest ?? NEVER, kept)
    depth = Math.max(depth, kept.depth + 1)
  }
  return valueWith(value, {constants: NONE, isOpen: true, fields, rest, depth: depth || 1})
}

function partsOf({taints}: Value, name: string, reach?: number): Value {
  return holding(taints.length === 0 ? NONE : taints.map((taint) => partOf(taint, name, reach)))
}

/** The data under a key, leaving aside what classes, modules and libraries say of it. */
export function fieldOf(value: Value, name: string, reach?: number): Value {
  const own = value.fields?.get(name)
  if (own) return opened(value.rest ? join(own, value.rest) : own)
  return value.rest ? join(partsOf(value, name, reach), value.rest) : partsOf(value, name, reach)
}

const anyField = new WeakMap<object, Value>()

export function elementOf(value: Value): Value {
  const parts = partsOf(value, ELEMENT)
  if (value.depth === 0) return parts
  const {fields} = value
  if (!fields || fields.size <= MANY_FIELDS) return contentsOf(value).reduce(join, parts)
  if (!anyField.has(fields)) anyField.set(fields, [...fields.values()].reduce(join))
  return join(join(parts, value.rest ?? NEVER), anyField.get(fields) ?? NEVER)
}

export function keyOf(value: Value): Value {
  return partsOf(value, KEY)
}

/** An object with so many is a table or a library, and its fields are not made less certain one by one. */
function withOthers(fields: ReadonlyMap<string, Value>, others: Value['fields']): Value['fields'] {
  let merged: Map<string, Value> | undefined
  others?.forEach((other, name) => {
    const field = fields.get(name)
    if (field !== other) (merged ??= new Map(fields)).set(name, join(field ?? NEVER, other))
  })
  return merged ?? fields
}

function joinContents(joined: Value, a: Value, b: Value): Value {
  let {fields, items, rest} = a.depth > 0 ? a : b
  // Null holds nothing, and does not make the other's contents less certain.
  if ((a.depth > 0 || a.isOpen) && (b.depth > 0 || b.isOpen)) {
    rest = a.rest && b.rest ? join(a.rest, b.rest) : (a.rest ?? b.rest)
    if (a.items && a.items.length === b.items?.length)
      items = a.items.map((item, at) => join(item, b.items?.[at] ?? NEVER))
    else if (a.items && b.items) {
      items = undefined
      rest = [...a.items, ...b.items].reduce(join, rest ?? NEVER)
    } else items = a.items ?? b.items
    const [most, others] = (a.fields?.size ?? 0) >= (b.fields?.size ?? 0) ? [a.fields, b.fields] : [b.fields, a.fields]
    if (most && most.size > MANY_FIELDS) fields = withOthers(most, others)
    else if (a.fields !== b.fields) {
      const merged = new Map(a.fields)
      a.fields?.forEach((field, name) => {
        const other = b.fields?.get(name) ?? partsOf(b, name)
        if (other !== field) merged.set(name, join(field, other))
      })
      b.fields?.forEach((field, name) => merged.has(name) || merged.set(name, join(field, partsOf(a, name))))
      fields = merged
    }
  }
  return valueWith(joined, {fields, items, rest, depth: Math.max(a.depth, b.depth)})
}

/** Giving back the same value lets what holds it stay the same too. */
function holdsAll(a: Value, b: Value): boolean {
  const hasMore = b.constants.length + b.names.length + b.references.length + b.chosenBy.length + b.text.length > 0
  return a.isOpen && !a.test && !hasMore && union(a.taints, b.taints) === a.taints
}

/** Either of the two. */
export function join(a: Value, b: Value): Value {
  if (a === b || b === NEVER) return a
  if (a === NEVER) return b
  if (b === HARMLESS && a.isOpen && !a.test) return a
  if (a === HARMLESS && b.isOpen && !b.test) return b
  if (a.depth === 0 && b.depth === 0 && holdsAll(a, b)) return a
  const constants = distinct(a.constants, b.constants, MAX_CONSTANTS)
  const joined: Value = {
    constants,
    isOpen: a.isOpen || b.isOpen || constants.length >= MAX_CONSTANTS,
    text: a.text.length >= b.text.length ? a.text : b.text,
    taints: union(a.taints, b.taints),
    names: distinct(a.names, b.names, MAX_NAMES),
    references: distinct(a.references, b.references, MAX_REFERENCES),
    fields: undefined,
    items: undefined,
    rest: undefined,
    chosenBy: union(a.chosenBy, b.chosenBy),
    test: undefined,
    depth: 0,
    flattened: undefined,
  }
  return a.depth === 0 && b.depth === 0 ? joined : joinContents(joined, a, b)
}

/** The same value, if `change` gives each of its contents back as it is. */
export function mapContents(value: Value, change: (inner: Value) => Value): Value {
  if (value.depth === 0) return value
  let isChanged = false
  let depth = 0
  const changed = (inner: Value): Value => {
    const now = contained(change(inner))
    isChanged ||= now !== inner
    depth = Math.max(depth, now.depth)
    return now
  }
  let fields: Map<string, Value> | undefined
  for (const [name, field] of value.fields ?? NONE) {
    const now = changed(field)
    if (now !== field) (fields ??= new Map(value.fields)).set(name, now)
  }
  const items = value.items?.map(changed)
  const rest = value.rest && changed(value.rest)
  return isChanged ? valueWith(value, {fields: fields ?? value.fields, items, rest, depth: depth + 1}) : value
}

function mapped(taints: readonly Taint[], change: (taint: Taint) => Taint): readonly Taint[] {
  let all: Taint[] | undefined
  for (let at = 0; at < taints.length; at++) {
    const taint = taints[at] as Taint
    const now = change(taint)
    if (now !== taint) (all ??= [...taints])[at] = now
  }
  return all ?? taints
}

export function mapOwnTaints(value: Value, change: (taint: Taint) => Taint): Value {
  const taints = mapped(value.taints, change)
  const chosenBy = mapped(value.chosenBy, change)
  return taints === value.taints && chosenBy === value.chosenBy ? value : valueWith(value, {taints, chosenBy})
}

export function mapTaints(value: Value, change: (taint: Taint) => Taint): Value {
  if (value.depth === 0 || taintsIn(value).length === 0) return mapOwnTaints(value, change)
  return mapContents(mapOwnTaints(value, change), (inner) => mapTaints(inner, change))
}
