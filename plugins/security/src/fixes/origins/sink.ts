// The expression that a finding's sink is given.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {type Call, callOf} from '../calls.ts'
import {decline, type FixRequest} from '../fixer.ts'

export interface Sink {
  /** The call, assignment, entry or `return`. */
  readonly node: Syntax
  readonly call?: Call
  /** The last name of what is called or set. */
  readonly name: string
  readonly value: Syntax
}

export const unquoted = (node: Syntax | undefined): string => node?.text.replace(/^['"`]|['"`]$/g, '') ?? ''

/** An entry of an object, a dictionary or a struct, by its key. */
export function entryOf(record: Syntax | undefined, key: RegExp): Syntax | undefined {
  return record?.children.find((entry) => key.test(unquoted(entry.children[0] ?? entry)))
}

/** `argumentOf` picks among a call's arguments, and gives nothing for a call that only makes the value. */
export function sinkOf({file, span}: FixRequest, argumentOf: (call: Call) => Syntax | undefined): Sink {
  let node = file.nodeAt(span)
  if (node.kind === 'expression_statement') node = node.children[0] ?? node
  if (node.kind === 'return_statement' && node.children[0]) return {node, name: 'return', value: node.children[0]}
  const call = callOf(node)
  const given = call && argumentOf(call)
  if (call && given) return {node, call, name: call.name.text, value: given}
  if (/assignment|^pair$/.test(node.kind)) {
    const target = node.children[0]
    const value = node.children.at(-1)
    const name = ['property', 'attribute', 'index', 'subscript'].map((role) => target?.field(role)).find(Boolean)
    if (value) return {node, name: unquoted(name ?? target), value}
  }
  // The finding is at the value itself.
  const parent = file.parentOf(node)
  const outer = parent && callOf(file.parentOf(parent) ?? parent)
  if (outer && outer.list === parent) return {node: outer.node, call: outer, name: outer.name.text, value: node}
  if (parent?.kind === 'pair') return {node: parent, name: unquoted(parent.children[0]), value: node}
  if (node.role === 'body' || parent?.kind === 'return_statement') return {node, name: 'return', value: node}
  return decline('The fix cannot tell which value is sent here.')
}
