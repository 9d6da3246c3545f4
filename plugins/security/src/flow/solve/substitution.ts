import {URLS} from '../weaknesses.ts'
import {type Frame, type Hit, NEVER, NONE, type Summary, type Taint, type Value} from './domain.ts'
import {both, factsAbout} from './facts.ts'
import type {Invocation} from './invocation.ts'
import type {Run} from './run.ts'
import {dataFor} from './sinks.ts'
import {type Facts, NO_FACTS, Subject} from './subject.ts'
import {ALL_ARGUMENTS, ELEMENT, HOLE, KEY, RESULT, taintWith, union, UNKNOWN_ORIGIN, withCleaned} from './taint.ts'
import {shortened} from './text.ts'
import {extended, type Step} from './trace.ts'
import {HOST} from './members.ts'
import {
  elementOf,
  fieldOf,
  HARMLESS,
  join,
  keyOf,
  listOf,
  mapContents,
  mapTaints,
  opened,
  taintsIn,
  textOf,
  valueWith,
  withElement,
  withFields,
} from './value.ts'

/** Says what a frame's summary means for the arguments of one call. */
export class Substitution {
  readonly #run: Run
  readonly #frame: Frame
  readonly #args: readonly (Value | undefined)[]
  readonly #call: Invocation
  readonly #step: Step
  #results?: Map<number, Value>

  constructor(run: Run, frame: Frame, args: readonly (Value | undefined)[], call: Invocation) {
    this.#call = call
    this.#run = run
    this.#frame = frame
    this.#args = args
    this.#step = run.step(call.at, 'passed')
  }

  /** What the argument that is this function gave back when it was called. */
  addResult({origin}: Taint, result: Value): void {
    this.#results ??= new Map()
    this.#results.set(origin.index, join(this.#results.get(origin.index) ?? NEVER, result))
  }

  argumentFor({origin, path}: Taint): Value {
    let value = origin.index === ALL_ARGUMENTS ? listOf(this.#call.args) : (this.#args[origin.index] ?? HARMLESS)
    if (path) {
      for (const name of path.slice(1).split('.')) {
        if (name === RESULT) value = this.#results?.get(origin.index) ?? HARMLESS
        else if (name === ELEMENT) value = elementOf(value)
        else if (/^\d+$/.test(name) && !value.fields)
          value = value.items ? (value.items[Number(name)] ?? HARMLESS) : elementOf(value)
        else value = name === KEY ? keyOf(value) : fieldOf(value, name, HOST.test(name) ? URLS : 0)
      }
    }
    return value
  }

  /** The argument's data, after what the function did to the parameter's. */
  #through(given: Taint, own: Taint): Taint {
    const isExact = given.isExact && own.isExact
    const undone = own.isExact ? 0 : own.undone
    return taintWith(given, {
      isExact,
      cleaned: withCleaned(given.cleaned & ~undone, own.cleaned),
      undone: given.undone | undone,
      before: own.before ? shortened(own.before + given.before) : given.before,
      subject:
        own.isExact || own.subject.name !== undefined || !own.subject.parent
          ? given.subject
          : new Subject(given.subject, own.subject.reach, ~undone),
      trace: given.origin === UNKNOWN_ORIGIN ? undefined : extended(extended(given.trace, this.#step), own.trace),
    })
  }

  #taints(taints: readonly Taint[], inexactOnly: boolean): readonly Taint[] {
    let all: readonly Taint[] = NONE
    for (const own of taints) {
      if (own.origin.frame !== this.#frame) all = union(all, [own])
      else if (!own.isExact || !inexactOnly) {
        const given = taintsIn(this.#run.state.settle(this.argumentFor(own)))
        all = union(
          all,
          given.map((taint) => this.#through(taint, own)),
        )
      }
    }
    return all
  }

  readonly value = (value: Value): Value => {
    const isOwn = ({origin}: Taint): boolean => origin.frame === this.#frame
    if (!taintsIn(value).some(isOwn) && !value.chosenBy.some(isOwn)) return value
    const inner = mapContents(value, this.value)
    let result: Value = valueWith(inner, {
      taints: this.#taints(value.taints, true),
      chosenBy: this.#taints(value.chosenBy, false),
      test: undefined,
    })
    const exact = value.taints.filter((own) => own.isExact && isOwn(own))
    if (exact.length === 0) return this.#withText(result, value)
    let given = NEVER
    for (const own of exact) {
      const argument = this.#run.state.settle(this.argumentFor(own))
      // A receiver that only had a field set has not gone anywhere.
      const isUntouched = own.cleaned === 0 && (argument.depth > 0 || value.depth > 0)
      given = join(given, isUntouched ? argument : mapTaints(argument, (taint) => this.#through(taint, own)))
    }
    // The argument itself, with what the function put into it.
    if (inner.fields) given = withFields(given, inner.fields)
    if (inner.rest) given = withElement(given, inner.rest)
    const references =
      given.references.length > 0 ? result.references.filter(({kind}) => kind !== 'instance') : result.references
    result = valueWith(result, {references, fields: undefined, rest: undefined, depth: result.items ? result.depth : 0})
    return opened(join(given, valueWith(result, {isOpen: false})))
  }

  /** Fills the first hole of a text, where a constant was passed for it. */
  #withText(result: Value, {taints, text}: Value): Value {
    const first = text.startsWith(HOLE)
      ? taints.find((own) => own.origin.frame === this.#frame && !own.before)
      : undefined
    const start = first && textOf(this.argumentFor(first))
    if (!start || start === HOLE) return result
    const filled = (before: string): string => (before.startsWith(HOLE) ? shortened(start + before.slice(1)) : before)
    return valueWith(result, {
      text: filled(text),
      taints: result.taints.map((taint) => taintWith(taint, {before: filled(taint.before)})),
    })
  }

  hits(hit: Hit): Hit[] {
    const argument = this.#run.state.settle(this.argumentFor(hit.taint))
    const via = this.#step.at
    const through = (given: Taint, wantsKey: boolean): Hit => ({
      ...hit,
      via,
      wantsKey,
      taint: this.#through(given, hit.taint),
    })
    if (hit.wantsKey) {
      const key = taintWith(hit.taint, {cleaned: 0})
      const keys = argument.chosenBy.map((given) => ({...hit, via, wantsKey: false, taint: this.#through(given, key)}))
      return [
        ...keys,
        ...argument.taints.filter(({isExact, origin}) => isExact && origin.frame).map((given) => through(given, true)),
      ]
    }
    const given = hit.taint.isExact ? dataFor(hit.location.sink.form, argument) : taintsIn(argument)
    return given.map((taint) => through(taint, false))
  }

  facts(facts: Facts, {arguments: subjects}: Summary): Facts {
    let all = NO_FACTS
    for (const [subject, mask] of subjects.size > 0 ? facts : NO_FACTS) {
      const own = subjects.get(subject)
      if (own) all = both(all, factsAbout(this.argumentFor(own).taints, mask))
    }
    return all
  }

  result(summary: Summary): Value {
    const withTest = (own: Value, value: Value): Value => {
      if (!own.test) return value
      const whenTrue = this.facts(own.test.whenTrue, summary)
      const whenFalse = this.facts(own.test.whenFalse, summary)
      return valueWith(value, {test: whenTrue.size + whenFalse.size > 0 ? {whenTrue, whenFalse} : undefined})
    }
    const value = this.value(summary.result)
    const own = summary.result.items?.at(-1)
    const last = value.items?.at(-1)
    return own?.test && last && value.items
      ? listOf(value.items.with(-1, withTest(own, last)))
      : withTest(summary.result, value)
  }
}
