// Running a function's body: for its summary, or in place inside the function that it is written in.
import type {FunctionDefinition} from '../ir.ts'
import {addedTo, compacted} from './compact.ts'
import {execute, recordExit} from './control.ts'
import {type Closure, type Frame, NEVER, NONE, type Taint, type Value} from './domain.ts'
import {entryOf, variantFor} from './entries.ts'
import {both, either, factsIf} from './facts.ts'
import {argumentNode, arranged, type Invocation} from './invocation.ts'
import {bindParameters, symbolicArguments} from './parameters.ts'
import {update} from './places.ts'
import {checkMerges} from './prototypes.ts'
import type {Activation, Exit, Run, Solver} from './run.ts'
import {addHit} from './sinks.ts'
import {type Facts, NO_FACTS, type Subject} from './subject.ts'
import {taintWith} from './taint.ts'
import {typed} from './types.ts'
import {collectionOf, join, listOf, NULL, truthOf, valueWith} from './value.ts'
import {writeVariable} from './variables.ts'

/** What the function's being true, or false, shows. In Go that is said of its error, which is its last result. */
function withTest(run: Run, result: Value, exits: readonly Exit[]): Value {
  const isGo = run.module.ir.language === 'go'
  const verdictOf = (value: Value): Value => (isGo && value.items?.at(-1)) || value
  const shownIf = (truth: boolean): Facts => {
    const possible = exits.filter(({value}) => {
      const verdict = verdictOf(value)
      return truthOf(verdict) !== !truth && (truth || !isGo || !verdict.isOpen || verdict.test !== undefined)
    })
    const shown = possible.map(({value, facts}) => both(facts, factsIf(verdictOf(value), truth)))
    return shown.length > 0 ? shown.reduce(either) : NO_FACTS
  }
  if (exits.length === 1 && exits[0]?.facts.size === 0) return result
  const test = {whenTrue: shownIf(true), whenFalse: shownIf(false)}
  if (test.whenTrue.size + test.whenFalse.size === 0) return result
  return isGo && result.items?.length
    ? listOf(result.items.with(-1, valueWith(verdictOf(result), {test})))
    : valueWith(result, {test})
}

function runBody(run: Run, closure: Closure, args: readonly (Value | undefined)[], outer?: Activation): Value {
  const {definition, index} = closure
  const entry = (outer ? undefined : run.frame.entry) ?? entryOf(run, closure)
  const activation: Activation = {definition, outer, entry, mark: run.state.mark(), exits: [], targets: []}
  run.activation = activation
  run.entered.set(index, (run.entered.get(index) ?? 0) + 1)
  bindParameters(run, closure, args, entry)
  execute(run, run.module.bodyOf(definition))
  if (!run.state.isDead) recordExit(run, NULL)
  const {exits, yielded} = activation
  if (yielded && run.module.ir.language === 'python') return collectionOf(yielded)
  const returned = exits.reduce((all, {value}) => join(all, value), NEVER)
  const type = definition.resultType
  const [first, ...others] = (run.module.ir.language === 'go' && exits.length > 0 && returned.items) || NONE
  return withTest(run, first ? listOf([typed(run, first, type), ...others]) : typed(run, returned, type), exits)
}

export function isActive(activation: Activation | undefined, definition: FunctionDefinition): boolean {
  return activation !== undefined && (activation.definition === definition || isActive(activation.outer, definition))
}

/** Runs an inner function where it is called, so that it sees the variables and guards as they are there. */
export function runInPlace(run: Run, closure: Closure, call: Invocation): Value {
  const {state, activation: outer, loopDepth} = run
  const {firstVariable = 0} = closure.definition
  const args = arranged(closure.definition, call)
  closure.isFollowed = true
  const conditions = run.conditions.length
  const result = runBody(run, closure, args, outer)
  const {exits, mark} = run.activation
  Object.assign(run, {activation: outer, loopDepth})
  run.conditions.length = conditions
  state.rewind(mark)
  if (exits.length > 0) state.merge(exits.map(({outcome}) => outcome))
  for (const index of args.keys()) {
    const now = run.mutated.delete(firstVariable + index) && state.get(firstVariable + index)
    if (now && !run.module.ir.variables[firstVariable + index]?.isReassigned)
      update(run, argumentNode(call, index), now)
  }
  return call.builds ? (state.get(firstVariable) ?? result) : result
}

/** The functions of a frame that nothing in it has followed, and those that it hands to a framework. */
export function framesInside(solver: Solver, {closures, handlers}: Frame, each: (frame: Frame) => void): void {
  for (const [closure, entry] of handlers) each(variantFor(solver, closure, entry))
  for (const closure of closures.values()) {
    if (closure.definition.body && !(closure.isArgument && closure.isFollowed)) each(solver.variantOf(closure))
  }
}

/** Finds the argument behind each subject that the summary speaks of, so that a caller can say it of its own. */
function nameSubjects({summary}: Run, roots: readonly Taint[]): void {
  const {test, items} = summary.result
  const tests = [test, items?.at(-1)?.test]
  const argumentOf = (subject: Subject): Taint | undefined => {
    const root = roots.find((taint) => taint.subject === subject)
    const parent = root || subject.name === undefined || !subject.parent ? undefined : argumentOf(subject.parent)
    return root ?? (parent && taintWith(parent, {path: `${parent.path}.${subject.name}`}))
  }
  for (const facts of [summary.facts, ...tests.flatMap((each) => (each ? [each.whenTrue, each.whenFalse] : []))]) {
    for (const subject of facts.keys()) {
      const argument = argumentOf(subject)
      if (argument) summary.arguments.set(subject, argument)
    }
  }
}

export function runFrame(run: Run): void {
  const {frame, summary, solver} = run
  const {closure} = frame
  if (closure) {
    if (frame.runs > 1) for (const table of [frame.cells, frame.closures, frame.classes]) table.clear()
    frame.handlers.length = 0
    const args = symbolicArguments(run, closure)
    summary.result = runBody(run, closure, args)
    const {exits} = run.activation
    if (exits.length > 0) summary.facts = exits.map(({facts}) => facts).reduce(either)
    summary.result = compacted(summary.result, frame)
    for (const name of closure.definition.writes ?? NONE) {
      const value = summary.changes.get(0)?.fields?.get(name)
      if (value) summary.stored.set(name, compacted(value, closure.scope, 1))
    }
    for (const [index, changed] of summary.changes) {
      // Without a class, what a constructor leaves in its receiver is known nowhere else.
      const kept = index === 0 && !closure.owner ? compacted(changed, frame) : addedTo(changed, frame, index)
      if (kept) summary.changes.set(index, kept)
      else summary.changes.delete(index)
    }
    for (const [variable, value] of summary.writes) summary.writes.set(variable, compacted(value, frame))
    nameSubjects(
      run,
      args.flatMap(({taints}) => taints),
    )
  } else {
    execute(run, frame.module.ir.body)
    if (!run.state.isDead) recordExit(run, NULL)
  }
  checkMerges(run)
  for (const [variable, value] of run.finalCells) frame.cells.set(variable, closure ? compacted(value, frame) : value)
  // A file's own functions wait until they are called, or until the file is reported on.
  if (!closure) return
  framesInside(run.solver, frame, (inner) => {
    const {hits, matches, writes, callbacks} = solver.summaryOf(inner)
    for (const hit of hits) addHit(run, hit)
    if (inner.module === frame.module) summary.matches.push(...matches)
    summary.callbacks.push(...callbacks.filter(({callee}) => callee.origin.frame !== inner))
    for (const [variable, value] of writes) {
      if (!run.entered.has(frame.module.ir.variables[variable]?.scope ?? -1)) writeVariable(run, variable, value)
    }
  })
}
