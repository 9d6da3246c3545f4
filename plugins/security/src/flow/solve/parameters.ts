import {NUMBER_TYPE, type Parameter, TEXT_TYPE} from '../ir.ts'
import type {Entry} from '../models/model.ts'
import {BITS} from '../weaknesses.ts'
import {type Closure, NONE, type Origin, type Value} from './domain.ts'
import {decoratorNames, isAmong} from './entries.ts'
import {named, sourced} from './names.ts'
import type {Run} from './run.ts'
import {Subject} from './subject.ts'
import {cleaned, taintOf} from './taint.ts'
import {instanceOf, typed} from './types.ts'
import {HARMLESS, join, mapOwnTaints, NULL, referenceTo, unknownValue, valueWith, withNames} from './value.ts'
import {writeVariable} from './variables.ts'

function receiverOf({owner, definition}: Closure): Value {
  if (!owner) return HARMLESS
  return definition.isStatic ? referenceTo(owner) : instanceOf(owner, false)
}

/** Each argument as a stand-in for whatever a caller passes, with what this frame knows of it. */
export function symbolicArguments(run: Run, closure: Closure): Value[] {
  const {frame} = run
  const {at, parameters} = closure.definition
  return [{at}, ...parameters].map((parameter, index) => {
    const shape = frame.shapes[index] ?? (index === 0 ? receiverOf(closure) : HARMLESS)
    if (!shape.isOpen) return shape
    const origin = (frame.origins[index] ??= {strength: 'parameter', description: '', frame, index} satisfies Origin)
    const step = index > 0 ? run.step(parameter.at, 'parameter') : undefined
    return valueWith(shape, {taints: [taintOf(origin, new Subject(), step)]})
  })
}

/** Whether a framework fills the parameter from the request, and not with a service or a number. */
function isFilled(run: Run, {type, decorators, default: fallback}: Parameter, {except}: Entry): boolean {
  const marks = [
    ...(decorators ?? NONE),
    ...(typeof fallback === 'object' && fallback.op === 'call' ? [fallback] : NONE),
  ]
  if (type === NUMBER_TYPE || (except && isAmong(run, decoratorNames(run, marks), except))) return false
  if (type === undefined || type === TEXT_TYPE) return true
  const [declared] = run.evaluate(type).references
  if (declared?.kind === 'class')
    return declared.definition.kind !== 'enum' && !declared.libraryBases.some((name) => /Enum$/.test(name))
  return /^(dict|list|set|tuple|Any|Map)$/i.test(
    decoratorNames(run, [type])
      .at(-1)
      ?.replace(/^.*[~.]/, '') ?? '',
  )
}

function described(run: Run, given: Value, parameter: Parameter, preset: string | undefined): Value {
  const {name, at, decorators, type} = parameter
  const [source] = decorators ? run.library.annotations.find(decoratorNames(run, decorators)) : NONE
  let value = given
  if (source) {
    value = sourced(run, value, source, `@${name}`, at)
    // NestJS converts a parameter through a pipe.
    if (/\bParse(Int|Float|Bool|UUID|Enum)Pipe\b/.test(JSON.stringify(pipesOf(run, parameter)))) value = HARMLESS
  } else if (preset) value = named(run, value, [preset], at, false, name)
  if ((preset || source) && type === TEXT_TYPE) value = mapOwnTaints(value, (taint) => cleaned(taint, BITS.nosql))
  return typed(run, value, type, at)
}

function pipesOf(run: Run, {decorators = []}: Parameter): readonly string[] {
  return decorators.flatMap((each) =>
    typeof each === 'object' && each.op === 'call' ? decoratorNames(run, each.args) : NONE,
  )
}

/** `args` has the receiver first. */
export function bindParameters(
  run: Run,
  closure: Closure,
  args: readonly (Value | undefined)[],
  entry: Entry | undefined,
): void {
  const {firstVariable = 0, parameters, self} = closure.definition
  if (self) writeVariable(run, firstVariable, args[0] ?? receiverOf(closure))
  for (const [index, parameter] of parameters.entries()) {
    let value = args[index + 1]
    if (parameter.default !== undefined) {
      const fallback = run.evaluate(parameter.default)
      // A default says what kind of thing is passed, as `loader=yaml.Loader` does.
      value = value
        ? value.isOpen
          ? withNames(join(value, valueWith(HARMLESS, {references: fallback.references})), fallback.names)
          : value
        : fallback
    }
    const isRest = entry?.rest && index >= (entry.parameters?.length ?? 0) && isFilled(run, parameter, entry)
    const preset = isRest ? entry.rest : entry?.parameters?.[index]
    value ??= closure.isArgument ? unknownValue() : NULL
    writeVariable(run, firstVariable + index + 1, described(run, value, parameter, preset))
  }
}
