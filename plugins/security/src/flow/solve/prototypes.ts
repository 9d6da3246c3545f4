// Prototype pollution: an object is looked up by a key that may be `__proto__`, and something is then set on it.
import type {Sink} from '../models/model.ts'
import {BITS, LIKELY_CLEAN} from '../weaknesses.ts'
import {NONE, type Taint, type Value} from './domain.ts'
import type {Invocation} from './invocation.ts'
import {Merges, type Run} from './run.ts'
import {reach} from './sinks.ts'
import {ELEMENT, KEY, UNKNOWN_ORIGIN} from './taint.ts'

const PROTOTYPE: Sink = {weakness: 'prototype'}

/** The data of a key that may be `__proto__`. */
export function prototypeKeys(run: Run, key: Value): readonly Taint[] {
  // Of a key that is merely unknown, only one out of a list of keys is likely to be anyone else's.
  const isListed = ({origin, subject}: Taint): boolean =>
    origin !== UNKNOWN_ORIGIN || subject.name === KEY || subject.name === ELEMENT
  if (run.module.ir.language !== 'javascript' || key.taints.length === 0) return NONE
  return run.state
    .settle(key)
    .taints.filter(isListed)
    .filter(({cleaned, before}) => !(cleaned & (BITS.prototype | LIKELY_CLEAN)) && /^\0*$/.test(before))
}

/** `object[key] = value`. */
export function checkKeyedWrite(
  run: Run,
  {at, end}: {at: number; end: number},
  object: Value,
  key: Value,
  value: Value,
): void {
  const keys = prototypeKeys(run, key)
  if (keys.length === 0 || !value.isOpen) return
  const location = {module: run.module, at, end, sink: PROTOTYPE}
  reach(run, location, run.state.settle(object).chosenBy)
  const parameters = object.taints.filter(
    ({origin, isExact, path}) => origin.frame && origin.index > 0 && isExact && !path,
  )
  reach(run, location, parameters, true)
  if (object.taints.length > 0) (run.merges ??= new Merges()).writes.push({location, keys})
}

/** A merge goes down by calling itself, or a function that it was given, with what both objects have under one key. */
export function noteDescent(run: Run, word: string, callee: Value, {args}: Invocation): void {
  const chosen = args.filter(({chosenBy}) => chosenBy.length > 0)
  if (chosen.length === 0) return
  let isMerging = chosen.length > 1 && callee.taints.some(({origin, isExact}) => origin.frame && isExact)
  for (let each: Run['activation'] | undefined = run.activation; each; each = each.outer) {
    isMerging ||=
      each.definition?.name === word ||
      callee.references.some((target) => target.kind === 'closure' && target.definition === each?.definition)
  }
  if (!isMerging) return
  for (const {subject} of chosen.flatMap((arg) =>
    run.state.settle(arg).chosenBy.filter(({cleaned}) => !(cleaned & BITS.prototype)),
  )) {
    ;(run.merges ??= new Merges()).descents.add(subject)
  }
}

export function checkMerges(run: Run): void {
  const {writes = NONE, descents} = run.merges ?? {}
  for (const {location, keys} of writes)
    reach(
      run,
      location,
      keys.filter(({subject}) => descents?.has(subject)),
    )
}
