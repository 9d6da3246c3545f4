// JavaScript has classes that are not written as classes. These make them so, for `this` to mean something.
import {CONSTRUCTOR, type Lowered, type Node} from '../../ir.ts'
import {nodesIn} from '../walk.ts'

type NodeOf<Op> = Extract<Node, {op: Op}>

function is<Op extends string>(node: Node | undefined, op: Op): node is NodeOf<Op> {
  return typeof node === 'object' && node.op === op
}

function functionIndex(node: Node | undefined): number | undefined {
  if (is(node, 'assign')) return functionIndex(node.value)
  return typeof node === 'object' && node.op === 'function' ? node.index : undefined
}

/** `A` of `A.prototype`. */
function prototypeOwner(node: Node | undefined): string | undefined {
  if (!is(node, 'member') || node.name !== 'prototype') return undefined
  return typeof node.object === 'string' ? node.object : is(node.object, 'member') ? node.object.name : undefined
}

function methodsIn(record: Node | undefined): number[] {
  return is(record, 'record')
    ? record.entries.flatMap((each) => (is(each, 'entry') ? (functionIndex(each.value) ?? []) : []))
    : []
}

export function addImplicitClasses(module: Lowered): void {
  const {functions, classes} = module
  const prototypes = new Map<string, {methods: number[]; bases: Node[]}>()
  const literals: number[][] = []
  const classNamed = (name: string): {methods: number[]; bases: Node[]} =>
    prototypes.get(name) ?? prototypes.set(name, {methods: [], bases: []}).get(name) ?? {methods: [], bases: []}

  const visit = (node: Node): void => {
    if (is(node, 'record')) literals.push(methodsIn(node))
    else if (is(node, 'assign') && is(node.target, 'member')) {
      const whole = prototypeOwner(node.target)
      const part = prototypeOwner(node.target.object)
      const method = functionIndex(node.value)
      if (whole) classNamed(whole).methods.push(...methodsIn(node.value))
      else if (part && method !== undefined) {
        classNamed(part).methods.push(method)
        Object.assign(functions[method] ?? {}, {name: node.target.name})
      }
    } else if (is(node, 'call')) {
      const [first, second] = node.args
      const extended = prototypeOwner(first)
      const called = is(node.callee, 'member') ? node.callee.name : node.callee
      if (extended) classNamed(extended).methods.push(...methodsIn(second))
      else if (called === 'inherits' && typeof first === 'string' && second) classNamed(first).bases.push(second)
    }
    nodesIn(node, visit)
  }
  module.body.forEach(visit)
  for (const {body, name, self, owner} of functions) {
    body?.forEach(visit)
    if (self && owner === undefined && /^[A-Z](?![A-Z]+$)/.test(name)) classNamed(name)
  }

  const add = (name: string, listed: number[], bases: Node[]): void => {
    const methods = listed.filter((index) => functions[index]?.self && functions[index].owner === undefined)
    const first = functions[methods[0] ?? -1]
    if (!first) return
    for (const index of methods) Object.assign(functions[index] ?? {}, {owner: classes.length})
    classes.push({name, at: first.at, end: first.at, bases, methods, fields: []})
  }
  const constructors = new Map(functions.map(({name, owner}, index) => [owner === undefined ? name : '', index]))
  for (const [name, {methods, bases}] of prototypes) {
    const index = constructors.get(name)
    const builder = functions[index ?? -1]
    if (builder?.self) builder.name = CONSTRUCTOR
    add(name, builder?.self && index !== undefined ? [index, ...methods] : methods, bases)
  }
  for (const methods of literals) add('', methods, [])
}
