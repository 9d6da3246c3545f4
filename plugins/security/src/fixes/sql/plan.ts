// How a statement's values get to its call: written there, or gathered in a list on the way.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare} from '../calls.ts'
import {decline} from '../fixer.ts'
import {isTyped} from '../languages/javascript.ts'
import type {SourceFile} from '../source-file.ts'
import {type Atom, GAP} from './atoms.ts'
import {declineBuilding, lengthOf, listName} from './collect.ts'
import {isNamed, isNumbered, type Style, type Target} from './driver.ts'
import {historyOf} from './history.ts'
import {areExclusive, around, holds, isLoop, isSameAt, precedes} from './order.ts'
import {isHarmless} from './readers.ts'
import {type ExistingPlaceholder, type Slot, valuesIn} from './slots.ts'
import type {Fragment, Statement} from './statement.ts'

export interface Plan {
  /** The list that gathers them. `first` is what it must be declared ahead of, unless it is the call's own. */
  readonly list?: {readonly name: string; readonly first?: Syntax}
  /** A numbered placeholder counts on from this and the lengths of these. */
  readonly base: {readonly count: number; readonly lists: readonly string[]}
  /** Where a slot's value goes among the call's own. */
  indexOf(slot: Slot): number
}

export interface QueryContext {
  readonly file: SourceFile
  readonly target: Target
  readonly statement: Statement
  readonly slots: readonly Slot[]
  readonly marks: readonly ExistingPlaceholder[]
  readonly style: Style
}

export const fragmentAt = ({atoms, fragmentOf}: Statement, at: number): Fragment =>
  fragmentOf.get(atoms[at] as Atom) as Fragment

/** The fragment that has a slot's values. */
export const homeOf = (statement: Statement, {holes: [hole], start}: Slot): Fragment =>
  (hole && statement.fragmentOf.get(hole)) ?? fragmentAt(statement, start)

const isFixed = (statement: Statement, fragment: Fragment): boolean =>
  fragment.isCertain && !statement.dropped.has(fragment)

/** The call's own list, if each of its values is added with its placeholder, so that more can be. */
function ownList({file, target, statement, slots, marks, style}: QueryContext): string | undefined {
  const whole = target.given && 'whole' in target.given ? bare(target.given.whole) : undefined
  if (whole?.kind !== 'identifier' || isNamed(style)) return undefined
  const {
    writes: [first, ...rest],
    readers,
    isOpen,
  } = historyOf(file, whole)
  const declaration = (file.language === 'java' ? file.parentOf(first?.node ?? whole) : first?.node)?.text ?? ''
  const takesAnything = isTyped(file)
    ? /: *(any|unknown)\[\]|^\w+ *= *\[\]/
    : {javascript: /= *\[/, python: /= *\[/, java: /<Object>/, go: /\[\](any|interface)/}[file.language as string]
  if (isOpen || !first || !takesAnything?.test(declaration)) return undefined
  if (rest.some(({replaces}) => replaces) || !readers.every((each) => isHarmless(file, each))) return undefined
  const isInStep = (slot: Slot): boolean => {
    const {node} = homeOf(statement, slot)
    if (!precedes(file, first.node, node)) return false
    if (isNumbered(style))
      return marks.every(
        ({start, end}) =>
          start < slot.start ||
          (statement.text[end - 1] === GAP && statement.atoms[end - 1]?.hole?.value.text.includes(whole.text)),
      )
    const ahead = marks.filter(({start}) => start < slot.start)
    const values = [first, ...rest].filter((write) => write.node.start < node.start).flatMap((write) => write.values)
    const isSplit = marks.some(({start}) => start > slot.start && fragmentAt(statement, start).node === node)
    return !isSplit && ahead.length === values.length && !values.some(({kind}) => /spread|splat|variadic/.test(kind))
  }
  return slots.every(isInStep) ? whole.text : undefined
}

/** Values must be gathered in the order in which the statement has them, and only if it will have them. */
function checkOrder({file, target, statement, slots}: QueryContext): void {
  const homes = slots.map((slot) => homeOf(statement, slot))
  for (const [index, home] of homes.entries()) {
    const previous = homes[index - 1] ?? home
    const loop = around(file, home.node, target.place).findLast(isLoop)
    const isInterleaved = loop && holds(loop, previous.node) && previous.through.at(-1) !== home.through.at(-1)
    const isEarly = home.node.start < previous.node.start && !areExclusive(file, home.node, previous.node)
    if (statement.dropped.has(home) || isInterleaved || isEarly) declineBuilding()
  }
}

/** Undefined where it depends on the branches that are taken. */
function placeAmong({target: {given}, statement, marks, style}: QueryContext, slot: Slot): number | undefined {
  if (isNamed(style) || isNumbered(style)) return Infinity
  const ahead = marks.filter(({start}) => start < slot.start)
  const isCounted =
    !given ||
    ('items' in given &&
      given.items.length === marks.length &&
      !given.items.some(({kind}) => /spread|splat/.test(kind)))
  if (isCounted && marks.every(({start}) => isFixed(statement, fragmentAt(statement, start)))) return ahead.length
  return ahead.length === marks.length ? Infinity : ahead.length === 0 ? 0 : undefined
}

function baseOf({file, target, statement, slots, marks, style}: QueryContext): Plan['base'] | undefined {
  const {given} = target
  if (!isNumbered(style)) return {count: 0, lists: []}
  if (given && 'items' in given)
    return given.items.some(({kind}) => /spread|splat/.test(kind)) ? undefined : {count: given.items.length, lists: []}
  const numbers = marks.map(({start, end}) => Number(statement.text.slice(start + 1, end)))
  if (
    (marks.length > 0 || !given) &&
    marks.every(({start}, index) => numbers[index] && isFixed(statement, fragmentAt(statement, start)))
  )
    return {count: Math.max(0, ...numbers), lists: []}
  if (!given) return undefined
  const {writes, isOpen} = historyOf(file, bare(given.whole))
  const isSettled = slots.every((slot) => writes.every(({node}) => node.end <= homeOf(statement, slot).node.start))
  return !isOpen && isSettled ? {count: 0, lists: [lengthOf(file, given.whole.text)]} : undefined
}

export function planOf(work: QueryContext): Plan {
  const {file, target, statement, slots} = work
  const places = new Map(slots.map((slot) => [slot, placeAmong(work, slot)]))
  const indexOf = (slot: Slot): number => places.get(slot) ?? Infinity
  const base = baseOf(work)
  const isPlaced = base !== undefined && ![...places.values()].includes(undefined)
  const isDirect = slots.every(
    (slot) =>
      isFixed(statement, homeOf(statement, slot)) &&
      valuesIn(slot).every((value) => isSameAt(file, value, target.place)),
  )
  if (isDirect && isPlaced) return {base, indexOf}

  checkOrder(work)
  const own = ownList(work)
  if (own) return {list: {name: own}, base: {count: 0, lists: [lengthOf(file, own)]}, indexOf}
  if (!isPlaced || new Set(places.values()).size > 1)
    decline(
      "The new values would have to go between the call's own, at places that the fix cannot tell. Add each to its list with its placeholder.",
    )
  const homes = slots.map((slot) => homeOf(statement, slot))
  const starts = homes.flatMap(({through, node}) => [...through.flatMap(({writes}) => writes[0]?.node ?? []), node])
  const first = starts.reduce((a, b) => (b.start < a.start ? b : a))
  const name = listName(file, homes.find(({through}) => through.length > 0)?.through[0], target.place, first)
  return {list: {name, first}, base: {...base, lists: [...base.lists, lengthOf(file, name)]}, indexOf}
}
