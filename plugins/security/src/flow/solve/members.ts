import {BITS, URLS} from '../weaknesses.ts'
import {classIn} from './classes.ts'
import {NEVER, NONE, type ProjectClass, type Taint, type Value} from './domain.ts'
import {exportOf, javaClass} from './modules.ts'
import {extendedNames, named} from './names.ts'
import {prototypeKeys} from './prototypes.ts'
import type {Run} from './run.ts'
import {cleaned, ELEMENT, isFromSource, taintWith, UNKNOWN_ORIGIN} from './taint.ts'
import {asNumber} from './text.ts'
import {
  elementOf,
  fieldOf,
  HARMLESS,
  join,
  mapOwnTaints,
  opened,
  soleConstant,
  unknownValue,
  valueWith,
  withNames,
} from './value.ts'
import {CONSTANT_NAME} from './variables.ts'

/** A test of a URL's host is a test of where the URL leads. */
export const HOST = /^(host(name)?|origin|netloc)$/i
const GLOBAL_OBJECTS = new Set(['window', 'globalThis', 'global', 'self', 'builtins'])

interface Found {
  value: Value
  /** It is a method, a module's name or a number, so the object's own data is not in it. */
  isWhole: boolean
  /** The language lets it hold nothing but text. */
  isText?: boolean
}

function ofClass(
  run: Run,
  object: Value,
  owner: ProjectClass,
  isOpen: boolean,
  name: string,
  at: number,
): Found | undefined {
  const methods = isOpen ? owner.dispatch(name) : owner.methods(name)
  const getter = methods.find(({definition}) => definition.isGetter)
  if (getter) return {value: opened(run.callClosure(getter, {receiver: object, args: NONE, at})), isWhole: true}
  const field = methods.length > 0 && run.module.ir.language !== 'java' ? undefined : owner.field(name)
  if (methods.length > 0 && !field) return {value: valueWith(HARMLESS, {references: methods}), isWhole: true}
  if (!field) return undefined
  const isChecked = run.module.ir.language === 'java' || run.module.ir.language === 'go'
  // Pydantic holds a field to its declared type.
  const isValidated =
    (field.isNumber ||
      field.value.references.some((each) => each.kind === 'instance' && each.of.definition.kind === 'enum')) &&
    owner.libraryBases.some((base) => /^(pydantic|sqlmodel|ninja)\./.test(base))
  return {
    value: field.value,
    isWhole: (field.isNumber && isChecked) || isValidated || !field.value.isOpen,
    isText: field.isText && isChecked,
  }
}

/** What the project's own modules and classes say that the member is. */
function ofProject(run: Run, object: Value, name: string, at: number): Found | undefined {
  let all: Found | undefined
  for (const reference of object.references) {
    const owner = reference.kind === 'instance' ? reference.of : classIn(reference)
    const value = owner ? undefined : exportOf(run, reference, name)
    const isOpen = reference.kind === 'instance' && !reference.isExact
    const found = owner ? ofClass(run, object, owner, isOpen, name, at) : value && {value, isWhole: true}
    if (found) all = all ? {value: join(all.value, found.value), isWhole: all.isWhole && found.isWhole} : found
  }
  return all
}

export function memberNames({names}: Value, name: string): readonly string[] {
  if (names.length === 1 && GLOBAL_OBJECTS.has(names[0] ?? '')) return [name]
  return name === 'default' ? names : extendedNames(names, `.${name}`)
}

/** What a method's name leads to, without the data that reading it as a field would give. */
export function methodOf(run: Run, object: Value, name: string, at: number): Value {
  // Java keeps methods and fields apart, and a record has both under one name.
  if (run.module.ir.language === 'java') {
    const references = object.references.flatMap((each) => {
      if (each.kind === 'class') return each.methods(name)
      return each.kind !== 'instance' ? NONE : each.isExact ? each.of.methods(name) : each.of.dispatch(name)
    })
    if (references.length > 0) return valueWith(HARMLESS, {references})
    // `new Outer.Inner()` is a call too.
    if (!/^[A-Z]/.test(name)) return NEVER
  }
  return (
    object.fields?.get(name) ??
    (object.references.length > 0 ? ofProject(run, object, name, at)?.value : undefined) ??
    NEVER
  )
}

/** `written` gives what the code calls the object, for the models that go by custom. */
export function memberOf(run: Run, object: Value, name: string, at: number, written?: () => string): Value {
  if (object.fields?.has(name)) return fieldOf(object, name)
  const found = object.references.length > 0 ? ofProject(run, object, name, at) : undefined
  let names = memberNames(object, name)
  // A value keeps few names, and those of a field's declared type say more than those of its owner's bases.
  if (found && found.value.names.length > 0) names = names.slice(0, 1)
  // A request may well have a parameter called `size`.
  const isNumber = name === 'length' || (name === 'size' && !object.taints.some(isFromSource))
  if (!found && isNumber && run.module.ir.language !== 'python') return HARMLESS
  if (
    !found &&
    run.module.ir.language === 'java' &&
    /^[A-Z][a-z]/.test(name) &&
    /^[a-z][\w.]*$/.test(object.names[0] ?? '')
  ) {
    const own = javaClass(run, names[0] ?? '')
    if (own) return own
  }
  const data = found?.isWhole ? NEVER : fieldOf(object, name, HOST.test(name) ? URLS : 0)
  let value = found ? join(found.value, withoutUnknown(data)) : data
  if (found?.isText) value = mapOwnTaints(value, (taint) => cleaned(taint, BITS.nosql))
  // The URL class resolves `..`.
  if (name === 'pathname' && object.names.some((each) => each === 'URL()' || each === 'url.URL()'))
    value = mapOwnTaints(value, (taint) => cleaned(taint, BITS.path))
  // No caller may ever say what is in the receiver, so what its class does not explain is also unknown.
  if (!found && value.taints.length > 0 && value.taints.every(({origin}) => origin.frame && origin.index === 0)) {
    value = join(value, unknownValue(value.taints[0]?.subject))
  } else if (!found && value.taints.length === 0 && !object.rest && (object.depth === 0 || object.names.length > 0)) {
    if (object.names.length + object.references.length > 0) value = unknownValue(run.world.part(names[0] ?? name))
  }
  // What an element holds is in the page already, so `innerHTML +=` is judged by what it adds.
  if (name === 'innerHTML')
    value = mapOwnTaints(value, (taint) => (isFromSource(taint) ? taint : cleaned(taint, BITS.xss)))
  if (!found && CONSTANT_NAME.test(name) && !/\benv(iron)?\b/.test(object.names[0] ?? '')) value = withoutUnknown(value)
  const {isValue} = run.library.word(name)
  const isUndescribed = object.references.every(({kind}) => kind === 'instance') && object.depth === 0
  if (written && isUndescribed && isValue) names = [...names, `~${written()}.${name}`]
  return isValue || name === 'default' ? named(run, value, names, at, found?.isWhole) : withNames(value, names)
}

function withoutUnknown(value: Value): Value {
  const taints = value.taints.filter(({origin}) => origin !== UNKNOWN_ORIGIN)
  return taints.length === value.taints.length ? value : valueWith(value, {taints})
}

/** `object[key]`. The key's own data is not in the result: it only chooses. */
export function indexOf(run: Run, object: Value, key: Value, at: number): Value {
  const constant = key.isOpen && key.constants.length === 0 ? undefined : soleConstant(key)
  if (typeof constant === 'string' && /^\w/.test(constant)) return memberOf(run, object, constant, at)
  if (typeof constant === 'number' && !key.isOpen) {
    const item = object.items?.at(constant)
    if (item) return opened(item)
    const text = soleConstant(object)
    if (typeof text === 'string') return valueWith(object, {constants: [text.at(constant) ?? '']})
  }
  // What a guessable key chooses is guessable.
  let element = join(opened(elementOf(object)), asNumber(key))
  // A test of one place says nothing of the next.
  const placed = (taint: Taint): Taint =>
    taintWith(taint, {subject: taint.subject.made(`[${constant}]`, constant === 0, ELEMENT)})
  if (typeof constant === 'number' && !key.isOpen && object.depth === 0) element = mapOwnTaints(element, placed)
  // Nearly all that `Object.create` makes is made to have no prototype.
  const chosenBy = object.names[0] === 'Object.create()' ? NONE : prototypeKeys(run, key)
  // A collection stands for its elements, where its type is all that is known.
  const references =
    element.references.length > 0 ? element.references : object.references.filter(({kind}) => kind === 'instance')
  const names = element.names.length > 0 ? element.names : extendedNames(object.names, '.[]')
  return named(run, valueWith(element, {references, chosenBy}), names, at)
}
