import type {Node, Variable} from '../ir.ts'
import {type Frame, NEVER, type Value} from './domain.ts'
import {variantFor} from './entries.ts'
import {projectName} from './modules.ts'
import {named} from './names.ts'
import type {Run} from './run.ts'
import {ALL_ARGUMENTS, taintOf} from './taint.ts'
import {typed} from './types.ts'
import {HARMLESS, holding, join, opened, referenceTo, unknownValue} from './value.ts'

const MAX_WRITERS = 8

/** By custom, nobody's input: a constant's name, or the program's own place. */
export const CONSTANT_NAME = /^(_*[A-Z][A-Z\d_]+|__dirname|__filename|__file__|__name__|length)$/

const isOwn = (run: Run, {scope}: Variable): boolean => (scope === -1 ? !run.frame.closure : run.entered.has(scope))

function definedValue(run: Run, number: number, {name, definition, scope, type}: Variable): Value {
  const {solver, module, frame} = run
  if (scope !== -1) {
    // A function expression's own name.
    let around: Frame | undefined = frame
    while (around && around.closure?.index !== scope && !around.closures.has(scope)) around = around.closure?.scope
    const closure = around?.closure?.index === scope ? around.closure : around?.closures.get(scope)
    return closure ? referenceTo(closure) : HARMLESS
  }
  const known = solver.definitions.get(module) ?? new Map<number | string, Value>()
  solver.definitions.set(module, known)
  const unit = module.unit(name)
  solver.project.units.use(unit)
  let value = known.get(number)
  if (value === NEVER) solver.guesses++
  if (value) return value
  // Two files may each import the name from the other.
  known.set(number, NEVER)
  const {guesses} = solver
  const top = solver.outside(solver.frameOf(module))
  value = solver.project.units.within(unit, () => typed(top, top.evaluate(definition ?? ''), type))
  if (solver.guesses === guesses || value.references.length > 0) known.set(number, value)
  else known.delete(number)
  return value
}

/** What the functions inside the variable's frame give to it. */
function writtenValue({solver, module}: Run, number: number, {writers = [], scope}: Variable, frame: Frame): Value {
  let value = NEVER
  for (let index of writers.slice(0, MAX_WRITERS)) {
    for (let outer; (outer = module.ir.functions[index]?.outer ?? scope) !== scope && outer >= 0;) {
      if (frame.closures.has(index)) break
      index = outer
    }
    const closure = frame.closureOf(index)
    const entry = frame.handlers.find(([handler]) => handler === closure)?.[1]
    if (closure.isArgument && closure.isFollowed && !entry) continue
    value = join(value, solver.summaryOf(variantFor(solver, closure, entry)).writes.get(number) ?? NEVER)
  }
  return value
}

function outerValue(run: Run, number: number, variable: Variable): Value {
  const {solver} = run
  if (variable.scope === -1) solver.project.units.use(run.module.unit(variable.name))
  let unfinished: Frame | undefined
  for (let frame: Frame | undefined = run.frame; frame; frame = frame.closure?.scope) {
    if (!frame.closure) solver.summaryOf(frame)
    const cell = frame.cells.get(number)
    if (cell || (!frame.closure && variable.scope === -1 && variable.writers)) {
      const value = variable.writers ? join(cell ?? NEVER, writtenValue(run, number, variable, frame)) : (cell ?? NEVER)
      return variable.isReassigned || variable.writers ? opened(value) : value
    }
    if (frame.status !== 'done') unfinished = frame
  }
  if (unfinished) solver.waitFor(unfinished)
  return variable.name === 'exports' ? HARMLESS : unknownValue(run.world.part(String(number)))
}

export function readVariable(run: Run, number: number): Value {
  const variable = run.module.ir.variables[number] as Variable
  if (variable.definition !== undefined) return definedValue(run, number, variable)
  const own = run.state.get(number)
  if (own) return variable.writers ? opened(own) : own
  const value = outerValue(run, number, variable)
  if (!isOwn(run, variable)) run.state.seed(number, value)
  return value
}

export function writeVariable(run: Run, number: number, value: Value): void {
  const variable = run.module.ir.variables[number] as Variable
  if (isOwn(run, variable)) {
    if (variable.isCaptured || variable.scope === -1) run.frame.cells.set(number, run.state.settle(value))
  } else {
    if (!run.state.get(number)) readVariable(run, number)
    run.summary.writes.set(number, join(run.summary.writes.get(number) ?? NEVER, run.state.settle(value)))
  }
  run.state.set(number, value)
}

/** The variable that holds the receiver of the method in hand. */
export function selfVariable({activation, module}: Run): number | undefined {
  let definition = activation.definition
  while (definition && !(definition.self && definition.owner !== undefined))
    definition = module.ir.functions[definition.outer ?? -1]
  return definition?.firstVariable
}

/** In Java, a bare name may be a member that the class inherits. */
export function inheritedMember(run: Run, name: string): Node | undefined {
  const self = run.module.ir.language === 'java' ? selfVariable(run) : undefined
  if (self === undefined) return undefined
  const isMember = readVariable(run, self).references.some((each) => {
    const owner = each.kind === 'instance' ? each.of : each.kind === 'class' ? each : undefined
    return owner !== undefined && owner.lineage.length > 1 && owner.declares(name)
  })
  return isMember ? {op: 'member', object: self, name, at: 0} : undefined
}

export function readGlobal(run: Run, name: string): Value {
  const {frame, activation} = run
  if (name === 'arguments' && frame.closure && !activation.outer) {
    const origin = (frame.origins[ALL_ARGUMENTS] ??= {
      strength: 'parameter',
      description: '',
      frame,
      index: ALL_ARGUMENTS,
    })
    return holding([taintOf(origin, run.world.part(name), run.step(frame.closure.definition.at, 'parameter'))])
  }
  const inherited = inheritedMember(run, name)
  if (inherited) return run.memberOf(readVariable(run, selfVariable(run) ?? 0), name, 0)
  const own = projectName(run, name)
  if (own) return own
  const isConstant = CONSTANT_NAME.test(name)
  return named(run, isConstant ? HARMLESS : unknownValue(run.world.part(name)), [name], 0)
}
