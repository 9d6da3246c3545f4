import {INJECTIONS} from '../weaknesses.ts'
import type {Taint, Value} from './domain.ts'
import {type Facts, NO_FACTS, type Subject} from './subject.ts'
import {cleaned, withCleaned} from './taint.ts'
import {constantOf, HARMLESS, mapTaints, truthOf, valueWith} from './value.ts'

export function factsAbout(taints: readonly Taint[], mask: number): Facts {
  if (taints.length === 0 || mask === 0) return NO_FACTS
  const facts = new Map<Subject, number>()
  for (const taint of taints) {
    let shown = (withCleaned(taint.cleaned, mask) & ~taint.cleaned) | mask
    for (let subject: Subject | undefined = taint.subject; subject && shown; subject = subject.parent) {
      facts.set(subject, (facts.get(subject) ?? 0) | shown)
      shown &= subject.reach
    }
  }
  return facts
}

/** What is known of it, and of what it was made from. */
export function shownOf(subject: Subject, facts: Facts, more = NO_FACTS): number {
  let shown = 0
  let inherited = -1
  for (let each: Subject | undefined = subject; each && inherited; each = each.parent) {
    shown |= ((facts.get(each) ?? 0) | (more.size > 0 ? (more.get(each) ?? 0) : 0)) & inherited
    inherited &= each.inherits
  }
  return shown
}

export function both(a: Facts, b: Facts): Facts {
  if (a.size === 0 || b.size === 0) return a.size === 0 ? b : a
  const facts = new Map(a)
  for (const [subject, mask] of b) facts.set(subject, (facts.get(subject) ?? 0) | mask)
  return facts
}

/** What holds whichever of the two does. */
export function either(a: Facts, b: Facts): Facts {
  if (a === b) return a
  if (a.size === 0 || b.size === 0) return NO_FACTS
  const facts = new Map<Subject, number>()
  for (const subjects of [a.keys(), b.keys()]) {
    for (const subject of subjects) {
      const mask = shownOf(subject, a) & shownOf(subject, b)
      if (mask) facts.set(subject, mask)
    }
  }
  return facts
}

/** What follows if the value is true, or false. Data that is false is empty, and so harmless. */
export function factsIf(value: Value, truth: boolean): Facts {
  if (value.test) return truth ? value.test.whenTrue : value.test.whenFalse
  return truth ? NO_FACTS : factsAbout(value.taints, INJECTIONS)
}

export function tested(whenTrue: Facts, whenFalse = NO_FACTS): Value {
  return whenTrue.size + whenFalse.size === 0 ? HARMLESS : valueWith(HARMLESS, {test: {whenTrue, whenFalse}})
}

/** The value with the facts written into it, for use where they are no longer at hand. */
export function settled(value: Value, facts: Facts, more = NO_FACTS): Value {
  if (facts.size + more.size === 0) return value
  return mapTaints(value, (taint) => cleaned(taint, shownOf(taint.subject, facts, more)))
}

export const flipped = (value: Value): Value => {
  const truth = truthOf(value)
  return truth === undefined ? tested(factsIf(value, false), factsIf(value, true)) : constantOf(!truth)
}
