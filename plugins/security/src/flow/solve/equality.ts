import type {Constant} from '../ir.ts'
import {BITS, INJECTIONS} from '../weaknesses.ts'
import type {Taint, Value} from './domain.ts'
import {both, factsAbout, factsIf, flipped, tested} from './facts.ts'
import {notClimbing, prefixTest, shownIfNotAmong, wholesOf} from './guards.ts'
import type {Run} from './run.ts'
import {type Facts, NO_FACTS} from './subject.ts'
import {isFromSource} from './taint.ts'
import {constantOf, HARMLESS, holding, soleConstant} from './value.ts'

/** A function that branches on a parameter is worth analysing apart for a constant argument. */
export function noteTested(run: Run, {taints}: Value): void {
  for (const {origin, path, isExact} of taints) {
    if (origin.frame === run.frame && isExact && !path && origin.index < 31)
      run.summary.asksConstant |= 1 << origin.index
  }
}

/** What one side's being equal to the other shows: it is no worse than the other. */
function shownByEquality(one: Value, other: Value): Facts {
  const isRelated = (taint: Taint): boolean =>
    isFromSource(taint) || one.taints.some(({origin}) => origin === taint.origin && origin.frame)
  return factsAbout(
    one.taints,
    other.taints.filter(isRelated).reduce((mask, {cleaned}) => mask & cleaned, INJECTIONS),
  )
}

function comparedWithConstant(value: Value, constant: Constant): Value | undefined {
  const {test} = value
  if (test?.typeOf) {
    const {taints} = test.typeOf
    if (constant === 'object') return tested(NO_FACTS, factsAbout(taints, BITS.nosql))
    return tested(factsAbout(taints, constant === 'string' ? BITS.nosql : INJECTIONS))
  }
  if (test?.atStart) return constant === 0 ? tested(test.atStart) : constant === -1 ? flipped(value) : undefined
  if (test) return constant === true ? value : constant === false || constant === null ? flipped(value) : undefined
  if (constant === '__proto__') return tested(NO_FACTS, factsAbout(value.taints, BITS.prototype))
  if (constant === '..') return tested(NO_FACTS, notClimbing(value.taints))
  if (typeof constant === 'string' && /^\W$/.test(constant))
    return tested(factsAbout(value.taints, INJECTIONS), shownIfNotAmong(value, constantOf(constant)))
  return undefined
}

/** Comparing the start of a text is a test of its prefix, and comparing what keys chose is a test of the keys. */
export function equality(run: Run, left: Value, right: Value): Value {
  if (right.names[0] === 'Object.prototype') return tested(NO_FACTS, factsAbout(left.chosenBy, BITS.prototype))
  const own = plainEquality(run, left, right)
  const wholes = left.taints.length > 0 ? wholesOf(left.taints, 'first') : []
  if (wholes.length === 0) return own
  const prefix = prefixTest(holding(wholes), right)
  const shownIf = (truth: boolean): Facts => both(factsIf(own, truth), factsIf(prefix, truth))
  return tested(shownIf(true), shownIf(false))
}

function plainEquality(run: Run, left: Value, right: Value): Value {
  if (!left.isOpen && !right.isOpen && left.constants.length > 0 && right.constants.length > 0) {
    // Loosely, as JavaScript may, and as a Go character is its number.
    const agree = left.constants.flatMap((a) =>
      right.constants.map((b) =>
        a === b ? true : typeof a === typeof b || a === null || b === null ? false : undefined,
      ),
    )
    return agree[0] !== undefined && agree.every((each) => each === agree[0]) ? constantOf(agree[0]) : HARMLESS
  }
  for (const [value, other] of [
    [left, right],
    [right, left],
  ] as const) {
    const constant = soleConstant(other)
    if (constant === undefined) continue
    noteTested(run, value)
    const special = comparedWithConstant(value, constant)
    if (special) return special
  }
  return tested(both(shownByEquality(left, right), shownByEquality(right, left)))
}
