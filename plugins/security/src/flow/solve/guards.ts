// What the usual tests of a value show about it.
import {BITS, INJECTIONS, NORMALISED, PREFIXED, URLS} from '../weaknesses.ts'
import {maskIfMatched, maskIfNotFound, patternOf} from './characters.ts'
import type {Taint, Value} from './domain.ts'
import {both, factsAbout, tested} from './facts.ts'
import {type Facts, NO_FACTS, type Subject} from './subject.ts'
import {ELEMENT, isFromSource, taintWith} from './taint.ts'
import {constantOf, elementOf, HARMLESS, soleConstant, taintsIn, textOf, valueWith} from './value.ts'

/** Whether the sender of the tested data can choose this too. */
function isChosenWith(value: Value, data: readonly Taint[]): boolean {
  return value.taints.some(
    (taint) => isFromSource(taint) || (taint.origin.frame && data.some(({origin}) => origin === taint.origin)),
  )
}

const holdsName = (collection: Value, name: string): boolean =>
  collection.fields?.has(name) === true || elementOf(collection).constants.includes(name)

/** An escaping function goes through a text's characters, and copies those that are none of the special ones. */
export function shownIfNotAmong({taints}: Value, special: Value): Facts {
  const elements = taints.filter(({subject}) => subject.name === ELEMENT)
  if (elements.length === 0) return NO_FACTS
  const listed = special.fields ? [...special.fields.keys()] : special.items ? elementOf(special).constants : undefined
  const characters = (listed ?? [...String(soleConstant(special) ?? '')]).map(String).filter(({length}) => length === 1)
  return factsAbout(elements, maskIfNotFound(characters.map(patternOf).join('|')))
}

/** The data that these are pieces of. `only` leaves out those that are not at its start. */
export function wholesOf(taints: readonly Taint[], only?: Subject['piece']): Taint[] {
  return taints.flatMap((taint) => {
    let whole: Subject | undefined
    for (let each: Subject | undefined = taint.subject; each?.piece || each?.name === ELEMENT; each = each.parent) {
      if (only && each.piece && each.piece !== only) break
      if (each.piece || whole) whole = each.parent
    }
    return whole ? taintWith(taint, {subject: whole}) : []
  })
}

/** Looking for `..` among a path's pieces is looking for it in the path. */
export const notClimbing = (taints: readonly Taint[]): Facts => factsAbout([...taints, ...wholesOf(taints)], BITS.path)

/** `item in holder`, where the holder is a collection or a text. */
export function containment(holder: Value, item: Value, most = -1): Value {
  const piece = soleConstant(item)
  const whole = soleConstant(holder)
  if (typeof piece === 'string' && typeof whole === 'string' && !holder.isOpen && !item.isOpen)
    return constantOf(whole.includes(piece))
  // A resolved path is asked whether its folder is in it.
  const resolved = holder.taints.filter((taint) => taint.cleaned & NORMALISED && isFromSource(taint))
  const mayBeFolder = piece === undefined ? item.constants.length === 0 : item.isOpen
  if (resolved.length > 0 && mayBeFolder && !item.taints.some(isFromSource))
    return tested(factsAbout(resolved, PREFIXED))
  if (piece === '..') return tested(NO_FACTS, notClimbing(taintsIn(holder)))
  if (typeof piece === 'string') return tested(NO_FACTS, factsAbout(taintsIn(holder), maskIfNotFound(patternOf(piece))))
  // Each of a list of characters is looked for in turn.
  if (item.taints.length === 0 && item.isOpen && item.constants.length > 1) {
    const any = item.constants.map((each) => patternOf(String(each))).join('|')
    return tested(NO_FACTS, factsAbout(holder.taints, maskIfNotFound(any)))
  }
  if (item.taints.length === 0) return HARMLESS
  if (holdsName(holder, '__proto__')) return tested(NO_FACTS, factsAbout(item.taints, BITS.prototype))
  return isChosenWith(holder, item.taints)
    ? HARMLESS
    : tested(factsAbout(item.taints, INJECTIONS & most), shownIfNotAmong(item, holder))
}

/** An object's own key is one of the program's, unless the object is the sender's. */
export function ownership(holder: Value, key: Value, isBare: boolean): Value {
  // What a merge has copied into its target does not make the target the sender's.
  const target = holder.taints.find(({origin, isExact, path}) => origin.frame && isExact && !path)
  const isTheirs = (target ? [target] : holder.taints).some((taint) =>
    key.taints.some(({origin}) => origin === taint.origin),
  )
  // A helper that only asks cannot tell whose object it is given.
  const isHelper = [holder, key].every(({taints}) =>
    taints.some(({origin, isExact, path}) => origin.frame && isExact && !path),
  )
  return isTheirs || (isHelper && isBare) ? HARMLESS : tested(factsAbout(key.taints, INJECTIONS))
}

export function prefixTest(value: Value, prefix: Value): Value {
  const {taints} = value
  const start = textOf(prefix.items?.[0] ?? prefix)
  if (start.startsWith('..'))
    return tested(
      NO_FACTS,
      factsAbout(
        taints.filter(({cleaned}) => cleaned & NORMALISED),
        BITS.path,
      ),
    )
  if (/^\/[/\\]$/.test(start)) return tested(NO_FACTS, factsAbout(taints, BITS.redirect))
  if (start === '-' || start === '--') return tested(NO_FACTS, factsAbout(taints, BITS.argument))
  if (/^(__?|__proto__)$/.test(start)) return tested(NO_FACTS, factsAbout(taints, BITS.prototype))
  if (start === '#') return tested(factsAbout(taints, PREFIXED | URLS))
  if (start.length <= 1 && start !== '\0') return HARMLESS
  if (prefix.taints.some(isFromSource) || /^https?:?\/*$/.test(start)) return HARMLESS
  // `https://example.com` is also how `https://example.com.evil.test` starts.
  const fixesHost = /^(\w+:\/\/[^/]+\/|\/\w|\0)/.test(start)
  return tested(factsAbout(taints, PREFIXED | BITS.argument | (fixesHost ? URLS : 0)))
}

/** A test of how a host's name ends. */
export function suffixTest(value: Value, suffix: Value): Value {
  const hosts = value.taints.filter(({subject}) => subject.reach & URLS)
  return tested(factsAbout(hosts, textOf(suffix).startsWith('.') ? URLS : 0))
}

export function positionTest(holder: Value, item: Value): Value {
  const found = item.references[0]?.kind === 'pattern' && patternTest(holder, item, 'none')
  if (found) return valueWith(HARMLESS, {test: {...found, atStart: found.whenTrue}})
  const {whenTrue = NO_FACTS, whenFalse = NO_FACTS} = containment(holder, item).test ?? {}
  const atStart = prefixTest(holder, item).test?.whenTrue ?? NO_FACTS
  // Not finding it anywhere is also not finding it at the start.
  return valueWith(HARMLESS, {
    test: {whenTrue, whenFalse: both(whenFalse, prefixTest(holder, item).test?.whenFalse ?? NO_FACTS), atStart},
  })
}

export function patternIn(value: Value): {source: string; flags: string} | undefined {
  const [reference, another] = value.references
  if (reference?.kind === 'pattern' && !another) return reference
  const source = soleConstant(value)
  return typeof source === 'string' ? {source, flags: ''} : undefined
}

export function patternTest(value: Value, pattern: Value, anchors: 'none' | 'start' | 'both'): Value['test'] {
  const {source, flags = ''} = patternIn(pattern) ?? {}
  if (source === undefined || value.taints.length === 0) return {whenTrue: NO_FACTS, whenFalse: NO_FACTS}
  const startsUp = /^\^\(?(\?:)?\\\.\\\./.test(source)
  const absent = anchors === 'none' ? maskIfNotFound(source) : 0
  return {
    whenTrue: factsAbout(value.taints, maskIfMatched(source, flags, anchors)),
    whenFalse: both(
      factsAbout(value.taints, absent),
      startsUp
        ? factsAbout(
            value.taints.filter(({cleaned}) => cleaned & NORMALISED),
            BITS.path,
          )
        : NO_FACTS,
    ),
  }
}
