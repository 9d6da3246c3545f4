import {BITS, INJECTIONS, NORMALISED, PREFIXED, URLS} from '../weaknesses.ts'
import type {Origin, Taint} from './domain.ts'
import {Subject} from './subject.ts'
import {extended, type Step} from './trace.ts'

/** The index of JavaScript's `arguments` among the parameters. */
export const ALL_ARGUMENTS = 255

export const HOLE = '\0'
/** In a path: any element, any key, and the result of calling it. */
export const ELEMENT = '[]'
export const KEY = '{}'
export const RESULT = '()'

const MAX_PATH_LENGTH = 3
const MAX_TAINTS = 10
const MAX_UNKNOWN = 2
/** Of one parameter's fields, in one value. */
const MAX_PER_PARAMETER = 4

export const UNKNOWN_ORIGIN: Origin = {strength: 'unknown', description: '', frame: undefined, index: 0}

export function taintOf(origin: Origin, subject: Subject, step?: Step, cleaned = 0, path = ''): Taint {
  return {origin, path, isExact: true, cleaned, undone: 0, before: '', subject, trace: extended(undefined, step)}
}

type Draft = {-readonly [Key in keyof Taint]: Taint[Key]}

/** Not by spread, for the reason that values are not. */
function copyOf({origin, path, isExact, cleaned, undone, before, subject, trace}: Taint): Draft {
  return {origin, path, isExact, cleaned, undone, before, subject, trace}
}

export const taintWith = (taint: Taint, changes: Partial<Taint>): Taint => Object.assign(copyOf(taint), changes)

/** A field, an element or a key of it. */
export function partOf(taint: Taint, name: string, reach = 0): Taint {
  const part = copyOf(taint)
  part.subject = taint.subject.part(name, reach)
  part.cleaned = (taint.cleaned & ~PREFIXED) | (name === KEY ? BITS.nosql : 0)
  if (taint.isExact && taint.origin !== UNKNOWN_ORIGIN) {
    if (isTooLong(taint.path)) part.isExact = false
    else part.path = `${taint.path}.${name}`
  } else if ((name === 'query' || name === 'searchParams') && !isInert(taint)) {
    // A parsed URL's parameters can be anything, whatever is known of the URL.
    part.cleaned &= ~URLS
    part.undone |= URLS
    part.before = ''
  }
  return part
}

function isTooLong(path: string): boolean {
  let dots = 0
  for (let at = 0; (at = path.indexOf('.', at) + 1) > 0;) dots++
  return dots >= MAX_PATH_LENGTH
}

/** Something made from it. A test of that says nothing of the original, unless it `isWhole`. */
export function derived(taint: Taint, isWhole = false): Taint {
  if (isWhole && !taint.isExact) return taint
  const made = copyOf(taint)
  made.isExact = false
  if (!isWhole) {
    made.cleaned &= ~PREFIXED
    made.subject = new Subject(taint.subject)
  }
  return made
}

export function withCleaned(cleaned: number, more: number): number {
  return cleaned | more | (more & PREFIXED && cleaned & NORMALISED ? BITS.path : 0)
}

export function cleaned(taint: Taint, mask: number): Taint {
  const now = withCleaned(taint.cleaned, mask)
  return now === taint.cleaned ? taint : taintWith(taint, {cleaned: now})
}

export function stepped(taint: Taint, step: Step): Taint {
  return taint.origin === UNKNOWN_ORIGIN ? taint : taintWith(taint, {trace: extended(taint.trace, step)})
}

export function isFromSource({origin}: Taint): boolean {
  return origin.strength !== 'unknown' && origin.strength !== 'parameter'
}

export function isInert({cleaned, origin}: Taint): boolean {
  return (cleaned & INJECTIONS) === INJECTIONS && origin.strength !== 'guessable'
}

function covers(one: Taint, other: Taint): boolean {
  return (
    one.origin === other.origin &&
    (one.cleaned & ~other.cleaned) === 0 &&
    one.before === other.before &&
    (one.isExact
      ? other.isExact && one.path === other.path
      : !other.isExact && (one.path === other.path || (one.path === '' && one.origin.frame !== undefined)))
  )
}

const rankOf = (taint: Taint): number => (isInert(taint) ? 0 : isFromSource(taint) ? 3 : taint.origin.frame ? 2 : 1)

/** The first list itself, if the second adds nothing. Of too many, the weakest go. */
export function union(first: readonly Taint[], second: readonly Taint[]): readonly Taint[] {
  if (second.length === 0 || first === second) return first
  if (first.length === 0 && second.length === 1) return second
  let all: Taint[] | undefined
  adding: for (const taint of second) {
    let alike = 0
    for (const known of all ?? first) {
      if (known.origin !== taint.origin) continue
      if (known === taint || covers(known, taint)) continue adding
      if ((known.cleaned & ~taint.cleaned) === 0) alike++
    }
    const most = taint.origin === UNKNOWN_ORIGIN ? MAX_UNKNOWN : taint.origin.frame ? MAX_PER_PARAMETER : MAX_TAINTS
    if (alike < most) (all ??= [...first]).push(taint)
  }
  if (!all || all.length <= MAX_TAINTS) return all ?? first
  return all.sort((a, b) => rankOf(b) - rankOf(a)).slice(0, MAX_TAINTS)
}
