// Assignment. A field is changed by putting a changed copy of its object in the object's own place.
import type {Assign, Call, Entry, Index, Member, Node} from '../ir.ts'
import {NONE, type Value} from './domain.ts'
import {memberNames} from './members.ts'
import {extendedNames, writtenWord} from './names.ts'
import {applyRoles} from './roles.ts'
import type {Run} from './run.ts'
import {checkKeyedWrite} from './prototypes.ts'
import {checkSecretName} from './sinks.ts'
import {stepped} from './taint.ts'
import {typed} from './types.ts'
import {listOf, madeFrom, mapOwnTaints, soleConstant, valueWith, withElement, withFields} from './value.ts'
import {inheritedMember, selfVariable, writeVariable} from './variables.ts'

export function withKey(object: Value, key: Value, value: Value): Value {
  const constant = soleConstant(key)
  const {items} = object
  if (typeof constant === 'string') return withFields(object, [[constant, value]])
  if (typeof constant === 'number' && !key.isOpen && items?.[constant]) return listOf(items.with(constant, value))
  // Whoever looks it up again does so by a key of their own.
  return withElement(object, value.chosenBy.length > 0 ? valueWith(value, {chosenBy: NONE}) : value)
}

export const isSuper = (node: Node | undefined): boolean =>
  node === 'super' || (typeof node === 'object' && node.op === 'call' && node.callee === 'super')

/** Reading it again changes nothing. */
function isPlace(node: Node): boolean {
  if (typeof node !== 'object') return true
  if (node.op === 'member') return isPlace(node.object)
  return node.op === 'index' && isPlace(node.object) && (node.key as {op?: string}).op !== 'call'
}

/** Records that the object in this place now holds something else. */
export function update(run: Run, place: Node | undefined, value: Value, isAlias = false): void {
  if (isSuper(place)) place = selfVariable(run)
  if (typeof place === 'string') place = inheritedMember(run, place)
  if (typeof place === 'number') {
    const {aliasOf, isReassigned, definition} = run.module.ir.variables[place] ?? {}
    if (definition !== undefined) return
    run.mutated.add(place)
    writeVariable(run, place, value)
    if (aliasOf !== undefined && !isReassigned && !isAlias && isPlace(aliasOf)) update(run, aliasOf, value, true)
  } else if (typeof place !== 'object') return
  else if (place.op === 'call') update(run, chainedReceiver(place), value, isAlias)
  else if ((place.op === 'member' || place.op === 'index') && isPlace(place)) {
    const object = run.evaluate(place.object)
    update(run, place.object, withKey(object, keyIn(run, place), value), isAlias)
  }
}

/** A builder's methods give back their receiver. */
function chainedReceiver({callee}: Call): Node | undefined {
  return typeof callee === 'object' && callee.op === 'member' && /^(append|add|put|set|with)/.test(callee.name)
    ? callee.object
    : undefined
}

function keyIn(run: Run, place: Member | Index): Value {
  return run.evaluate(place.op === 'member' ? {op: 'const', value: place.name} : place.key)
}

export function noteStored({references}: Value): void {
  for (const reference of references) if (reference.kind === 'closure') reference.isStored = true
}

/** Runs the sinks and rules for a value that is given to a name. */
export function checkSetting(
  run: Run,
  node: Assign | Entry,
  word: string,
  value: Value,
  names: () => readonly string[],
  target?: Value,
  key?: Value,
): void {
  checkSecretName(run, word, value, node)
  if (!run.library.sets.has(word)) return
  const roles = run.library.sets.find(names())
  if (roles.length > 0) applyRoles(run, roles, {node, value, receiver: target, args: key ? [key] : NONE, at: node.at})
}

export function assign(run: Run, node: Assign): Value {
  const target = (typeof node.target === 'string' && inheritedMember(run, node.target)) || node.target
  if (typeof target !== 'object') {
    const variable = typeof target === 'number' ? run.module.ir.variables[target] : undefined
    // An import is followed when it is used.
    if (variable?.definition !== undefined && (node.value as {op?: string}).op !== 'const') return madeFrom(NONE)
    const value = typed(run, run.evaluate(node.value), node.type ?? variable?.type, node.at)
    const word = writtenWord(run, target)
    checkSetting(run, node, word, value, () => [
      `~${word}`,
      ...(variable && !variable.isTopLevel && variable.scope >= 0 ? NONE : [word]),
    ])
    if (typeof target === 'number') writeVariable(run, target, value)
    return value
  }
  if (target.op !== 'member' && target.op !== 'index') return run.evaluate(node.value)
  const value = run.evaluate(node.value)
  const object = run.evaluate(target.object)
  const key = keyIn(run, target)
  const constant = soleConstant(key)
  const written = `~${writtenWord(run, target.object)}`
  if (typeof constant === 'string') {
    checkSetting(
      run,
      node,
      constant,
      value,
      () => [...memberNames(object, constant), `${written}.${constant}`],
      object,
      key,
    )
  } else checkKeyedWrite(run, node, object, key, value)
  checkSetting(run, node, '[]', value, () => extendedNames([...object.names, written], '.[]'), object, key)
  noteStored(value)
  const step = run.step(node.at, 'stored')
  update(
    run,
    target.object,
    withKey(
      object,
      key,
      mapOwnTaints(value, (taint) => stepped(taint, step)),
    ),
  )
  return value
}
