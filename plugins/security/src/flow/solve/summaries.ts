// Calling a function of the project, by putting the arguments in the place of its summary's parameters.
import {BITS} from '../weaknesses.ts'
import {type Closure, type Frame, NEVER, NONE, type Summary, type Value} from './domain.ts'
import {noteTested} from './equality.ts'
import {isActive, runInPlace} from './functions.ts'
import {argumentNode, arranged, type Invocation} from './invocation.ts'
import {deferCallback, noteReceiver} from './library-calls.ts'
import {update} from './places.ts'
import type {Run} from './run.ts'
import {addHit, reachPassedWords} from './sinks.ts'
import {Substitution} from './substitution.ts'
import {isFromSource, taintWith} from './taint.ts'
import {extended} from './trace.ts'
import {instanceOf} from './types.ts'
import {
  HARMLESS,
  holding,
  join,
  madeFrom,
  mapTaints,
  opened,
  soleConstant,
  taintsIn,
  valueWith,
  withFields,
} from './value.ts'
import {readVariable, writeVariable} from './variables.ts'

/** An inner function that is called more often is summarised like any other. */
const MAX_RUNS_IN_PLACE = 4
const MAX_CALLBACK_DEPTH = 3

function typesOf(run: Run, {names}: Value): readonly string[] {
  return names.length === 0 ? NONE : names.filter((name) => run.library.types.has(name))
}

/** What about an argument would make the function do something else than its general summary says. */
function shapeOf(run: Run, arg: Value, index: number, general: Summary): [key: string, shape: Value] | undefined {
  const bit = index < 31 ? 1 << index : 0
  const constant = general.asksConstant & bit && !arg.isOpen ? soleConstant(arg) : undefined
  if (typeof constant === 'boolean' || constant === null) return [String(constant), arg]
  let names = typesOf(run, arg)
  let references: Value['references'] = NONE
  if (general.asksClass & bit) {
    references = arg.references
      .filter(({kind}) => kind === 'instance' || kind === 'module' || kind === 'pattern')
      .slice(0, 2)
    if (names.length === 0 && references.length === 0)
      names = arg.names.filter((name) => run.library.isModelled(name)).slice(0, 1)
  }
  const fields = [...(arg.fields && arg.fields.size < 8 ? arg.fields : NONE)].filter(
    ([, field]) => typesOf(run, field).length > 0,
  )
  if (names.length + references.length + fields.length === 0) return undefined
  const shaped = fields.map(([name, field]) => [name, valueWith(HARMLESS, {names: typesOf(run, field)})] as const)
  const referenceKeys = references.map((each) =>
    each.kind === 'instance'
      ? `${each.of.scope.module.path} ${each.of.definition.at}`
      : each.kind === 'module'
        ? each.module.path
        : JSON.stringify(each),
  )
  const shape = valueWith(HARMLESS, {names, references})
  return [
    [...names, ...referenceKeys, ...shaped.map(([name, {names}]) => name + names)].join(),
    shaped.length > 0 ? withFields(shape, shaped) : shape,
  ]
}

function frameFor(run: Run, closure: Closure, args: readonly (Value | undefined)[]): Frame {
  const {solver} = run
  const frame = solver.variantOf(closure)
  const general = solver.summaryOf(frame)
  let key = ''
  const shapes: (Value | undefined)[] = []
  // An object that wraps a request is read through its methods.
  const [held, wrapper] = (closure.owner && args[0]?.fields && shapeOf(run, args[0], 0, general)) || NONE
  if (wrapper?.fields && closure.owner) {
    key += `0=${held} `
    shapes[0] = withFields(instanceOf(closure.owner, false), wrapper.fields)
  }
  for (let index = 1; index < args.length; index++) {
    const arg = args[index]
    if (!arg) continue
    if (general.asksClass & (1 << index)) noteReceiver(run, arg)
    if (general.asksConstant & (1 << index) && general.hits.length > 0) noteTested(run, arg)
    const parameter = closure.definition.parameters[index - 1]
    const [own, shape] = parameter?.rest ? NONE : (shapeOf(run, arg, index, general) ?? NONE)
    if (
      own === undefined ||
      (shape && !shape.isOpen && general.hits.length === 0 && general.result.taints.length === 0)
    )
      continue
    key += `${index}=${own} `
    shapes[index] = shape
  }
  return key ? solver.variantOf(closure, key, shapes) : frame
}

/** `parameter('a')` and `parameter('b')` read one source, but a test of the one says nothing of the other. */
function readByKey(result: Value, summary: Summary, {args}: Invocation): Value {
  const sources = taintsIn(summary.result).filter(isFromSource)
  const key = sources.length > 0 ? args.flatMap((arg) => soleConstant(arg) ?? NONE).join() : ''
  if (!key) return result
  return mapTaints(result, (taint) =>
    sources.some(({subject}) => subject === taint.subject)
      ? taintWith(taint, {subject: taint.subject.part(`(${key})`)})
      : taint,
  )
}

function applySummary(
  run: Run,
  frame: Frame,
  summary: Summary,
  args: readonly (Value | undefined)[],
  call: Invocation,
): Value {
  const substitution = new Substitution(run, frame, args, call)
  for (const {callee, args: given, node} of run.callbackDepth < MAX_CALLBACK_DEPTH ? summary.callbacks : NONE) {
    const target = substitution.argumentFor(callee)
    const inner = {at: call.at, args: given.map((arg) => substitution.value(arg))}
    if (target.references.length > 0) {
      let result: Value | undefined
      run.callbackDepth++
      run.state.merge([run.branch(() => (result = run.callProject(target, inner))), run.branch(() => undefined)])
      run.callbackDepth--
      if (result) substitution.addResult(callee, result)
    } else deferCallback(run, target, inner.args, node)
  }
  const isGeneral = frame.shapes.length === 0
  const protectedFrom = run.state.facts.get(run.output) ?? 0
  for (const hit of summary.hits) {
    if (protectedFrom & BITS[hit.location.sink.weakness]) continue
    const owner = hit.taint.origin.frame
    if (owner === frame && reachPassedWords(run, hit, () => substitution.value(holding([hit.taint])))) continue
    if (owner === frame) for (const own of substitution.hits(hit)) addHit(run, own)
    // A general frame reports the rest itself.
    else if (!isGeneral || (owner && run.frame.isWithin(owner))) addHit(run, hit)
    // A caller that hands a request to a function is a way of its own to the sinks that it leads to.
    if (!isGeneral && isFromSource(hit.taint) && frame.shapes.some((shape) => shape?.names.length)) {
      const trace = extended(extended(undefined, run.step(call.at, 'passed')), hit.taint.trace)
      addHit(run, {...hit, via: call.at, taint: taintWith(hit.taint, {trace})})
    }
  }
  let receiver = call.receiver
  for (const [index, changed] of summary.changes) {
    const node = argumentNode(call, index)
    if (index === 0 && call.builds) receiver = substitution.value(changed)
    else if (node !== undefined && args[index]) update(run, node, substitution.value(changed))
  }
  for (const [variable, value] of frame.module === run.module ? summary.writes : NONE) {
    writeVariable(run, variable, join(readVariable(run, variable), substitution.value(value)))
  }
  run.state.assume(substitution.facts(summary.facts, summary))
  const result = readByKey(substitution.result(summary), summary, call)
  if (!call.builds) return result === NEVER ? HARMLESS : result
  return result.depth > 0 || result.references.length > 0 ? join(result, receiver ?? NEVER) : (receiver ?? HARMLESS)
}

export function callClosure(run: Run, closure: Closure, call: Invocation): Value {
  const {definition, scope, index} = closure
  if (scope.module === run.module && !isActive(run.activation, definition)) closure.isCalled = true
  const isInner = scope === run.frame
  const mayRunHere = isInner && (closure.isArgument || (scope.closure !== undefined && definition.owner === undefined))
  if (mayRunHere && (run.entered.get(index) ?? 0) < MAX_RUNS_IN_PLACE && !isActive(run.activation, definition)) {
    return runInPlace(run, closure, call)
  }
  const args = arranged(definition, call)
  const frame = frameFor(run, closure, args)
  const result = applySummary(run, frame, run.solver.summaryOf(frame), args, call)
  if (frame.status === 'done') return result
  // A function that is still being followed is taken to pass its arguments on.
  return frame.runs > 1 || call.builds ? opened(result) : madeFrom(call.args)
}
