// Calls of what the project does not define.
import type {Call} from '../ir.ts'
import type {Role} from '../models/library.ts'
import {BITS, maskOf} from '../weaknesses.ts'
import {meets, partsAt} from './checks.ts'
import {isElement} from './control.ts'
import {NEVER, NONE, type Value} from './domain.ts'
import {factsAbout} from './facts.ts'
import {argumentNode, type Invocation} from './invocation.ts'
import {extendedNames, named} from './names.ts'
import {applyRoles} from './roles.ts'
import type {Run} from './run.ts'
import {UNCHANGED} from './state.ts'
import {NO_FACTS} from './subject.ts'
import {cleaned, isFromSource, partOf, RESULT, union, UNKNOWN_ORIGIN} from './taint.ts'
import {typed} from './types.ts'
import {
  HARMLESS,
  holding,
  join,
  madeFrom,
  mapOwnTaints,
  soleConstant,
  taintsIn,
  unknownValue,
  valueWith,
  withNames,
} from './value.ts'

const MAX_CALLBACKS = 6
const PREDICATE = /^(is|has|can|should|Is|Has|Can)([A-Z_]|$)/

const appliesToProject = (role: {appliesToProject?: boolean}): boolean => role.appliesToProject === true

/** Whether a model speaks of this function of the project, by its full name or because the user wrote it. */
export function hasModel({library}: Run, names: readonly string[]): boolean {
  return library.calls.find(names, appliesToProject).length > 0
}

/** A function that calls a parameter, or a method of one, is worth analysing apart for an argument of a known class. */
export function noteReceiver(run: Run, {taints}: Value): void {
  for (const {origin, path, isExact} of taints) {
    if (origin.frame === run.frame && isExact && !path && origin.index < 31) run.summary.asksClass |= 1 << origin.index
  }
}

/** Leaves the call of a parameter to the callers. Returns what stands for its result. */
export function deferCallback(run: Run, {taints}: Value, args: readonly Value[], node: Call): Value {
  const {callbacks} = run.summary
  const callees = taints.filter(
    ({origin, isExact}) => isExact && origin.index > 0 && origin.frame && run.frame.isWithin(origin.frame),
  )
  for (const callee of callees) {
    if (callbacks.length < MAX_CALLBACKS) callbacks.push({callee, args: args.map((arg) => run.state.settle(arg)), node})
  }
  return holding(callees.map((callee) => partOf(callee, RESULT)))
}

/** Calls a function that a library was given, which may also never run. Undefined if the value is no function. */
export function callBack(
  run: Run,
  callback: Value | undefined,
  args: readonly Value[],
  call: Invocation,
  spread?: Value,
): Value | undefined {
  if (!callback) return undefined
  let result: Value | undefined
  if (callback.references.some(({kind}) => kind === 'closure' || kind === 'resolver')) {
    const outcome = run.branch(() => (result = run.callProject(callback, {at: call.at, args, spread})))
    run.state.merge([outcome, UNCHANGED])
    // As in a loop, what it shows of an element by not throwing is true of them all.
    if (outcome?.facts.size) run.state.assume(new Map([...outcome.facts].filter(([subject]) => isElement(subject))))
  }
  return result
}

const isModule = ({names, taints}: Value): boolean =>
  names.length > 0 && !names[0]?.includes('()') && taints.every(({origin}) => origin === UNKNOWN_ORIGIN)

/** A library that no model describes passes its operands' data on to its callbacks and its result. */
function passedOn(run: Run, call: Invocation, own: Value, consumes: boolean): Value {
  const {receiver, args, keywords, spread} = call
  const given = [...args, ...(keywords?.values() ?? NONE), ...(spread ? [spread] : NONE)]
  const isData = receiver !== undefined && receiver.references.length === 0 && !isModule(receiver)
  const data = consumes ? own : madeFrom([own, ...(isData ? [receiver] : NONE), ...given])
  let result = data.taints.length > 0 ? data : unknownValue()
  const passed = result
  for (const arg of given) {
    const closures = arg.references.filter((each) => each.kind === 'closure')
    if (closures.length === 0) continue
    const isWorthCalling =
      closures.some(({isArgument}) => isArgument) || data.taints.some(({origin}) => origin !== UNKNOWN_ORIGIN)
    const returned = isWorthCalling ? callBack(run, arg, NONE, call, passed) : undefined
    // A wrapper gives a function that does what its argument does. Java's would hide the next call of a chain.
    result = valueWith(result, {
      taints: union(result.taints, madeFrom([returned ?? NEVER]).taints),
      references: run.module.ir.language === 'java' ? NONE : closures,
    })
  }
  return result
}

function guarded(run: Run, roles: readonly Role[], call: Invocation): Value['test'] {
  for (const role of roles) {
    if (role.kind !== 'guard') continue
    const {at = 0, for: weaknesses, if: outcome = true} = role.guard
    const facts = factsAbout(
      partsAt(run, call, at).flatMap(({value}) => taintsIn(value)),
      maskOf(weaknesses),
    )
    if (outcome === 'returns') run.state.assume(facts)
    else return outcome ? {whenTrue: facts, whenFalse: NO_FACTS} : {whenTrue: NO_FACTS, whenFalse: facts}
  }
  return undefined
}

function behaved(run: Run, roles: readonly Role[], call: Invocation, own: Value): Value | undefined {
  for (const role of roles) {
    if (role.kind !== 'pass' || (role.isMethod && !call.receiver) || !meets(run, call, role.pass)) continue
    const {on = 0, from = 0, as} = role.pass
    const first = from + (role.isMethod ? 0 : 1)
    const all = (role.isMethod ? [call.receiver ?? HARMLESS, ...call.args] : call.args).slice(from)
    const target = all[on] ?? call.spread ?? NEVER
    const others = all.toSpliced(on, 1)
    if (call.spread && all[on]) others.push(call.spread)
    const result = run.behave(as, {run, call, target, place: argumentNode(call, on + first), others, own})
    if (result) return result
  }
  return undefined
}

/** For a function that `isProjectOwn`, undefined unless a model says what it gives: its body is then followed. */
export function callLibrary(
  run: Run,
  callee: Value,
  names: readonly string[],
  word: string,
  call: Invocation,
  isProjectOwn: boolean,
): Value | undefined {
  const {node, receiver, args} = call
  const {isCall, hasResult} = run.library.word(word)
  // A function in a variable or a field may be known by another word.
  const isRenamed = callee.names.length > 0
  const roles = isCall || isRenamed ? run.library.calls.find(names, isProjectOwn ? appliesToProject : undefined) : NONE
  const {consumes, registers} = roles.length > 0 ? applyRoles(run, roles, call) : {consumes: false, registers: false}
  const [key] = args
  const results = extendedNames(hasResult ? names : names.filter((name) => name[0] !== '~'), '()')
  const own =
    hasResult || isRenamed
      ? named(run, HARMLESS, results, call.at, isProjectOwn, key ? String(soleConstant(key) ?? call.at) : '', node?.end)
      : withNames(HARMLESS, results)
  const isSource = own.taints.some(isFromSource)
  let cleans = 0
  for (const role of roles) {
    if (role.kind === 'sanitiser' && meets(run, call, role.sanitiser)) cleans |= maskOf(role.sanitiser.for) | BITS.nosql
  }
  const test = roles.length > 0 ? guarded(run, roles, call) : undefined
  let result = cleans || registers ? undefined : behaved(run, roles, call, own)
  if (isProjectOwn && !result && !test && !consumes && !isSource && !cleans) return undefined
  if (registers) return own
  if (!result) {
    if (receiver && !isProjectOwn) noteReceiver(run, receiver)
    if (PREDICATE.test(word) && !args.some(({references}) => references.length > 0))
      return test ? valueWith(HARMLESS, {test}) : HARMLESS
    result = passedOn(
      run,
      call,
      holding(own.taints),
      consumes || (isSource && own.taints[0]?.origin.strength !== 'guessable'),
    )
    if (!receiver && node?.op === 'call') {
      noteReceiver(run, callee)
      result = join(result, deferCallback(run, callee, args, node))
    }
    // An abstract method with no implementation here still says what it gives.
    const [declared] = callee.references
    if (declared?.kind === 'closure' && declared.scope.module === run.module)
      result = typed(run, result, declared.definition.resultType)
  }
  // A constant is no less constant for being escaped or encoded.
  if (
    cleans &&
    args.length > 0 &&
    (!receiver || isModule(receiver)) &&
    args.every((arg) => soleConstant(arg) !== undefined)
  )
    result = HARMLESS
  if (cleans) result = mapOwnTaints(result, (taint) => cleaned(taint, cleans))
  // A constant stays one, and a list's element keeps its own names.
  const keepsNames =
    !result.isOpen ||
    own.names.length === 0 ||
    (result.names.length > 0 && own.names.every((name) => !run.library.types.has(name)))
  return keepsNames && !test ? result : valueWith(result, {names: own.names, test: test ?? result.test})
}
