import type {TextBehaviour} from '../models/behaviour.ts'
import {BITS, INJECTIONS, NORMALISED, PREFIXED, URLS} from '../weaknesses.ts'
import {maskIfNotFound, patternOf} from './characters.ts'
import {NEVER, NONE, type Taint, type Value} from './domain.ts'
import {equality} from './equality.ts'
import {patternIn, patternTest, prefixTest, suffixTest} from './guards.ts'
import {update} from './places.ts'
import type {Behaviours, Operands} from './run.ts'
import {Subject} from './subject.ts'
import {cleaned, derived, partOf, taintWith, union} from './taint.ts'
import {asNumber, concatenated, formatted, separated} from './text.ts'
import type {Step} from './trace.ts'
import {
  collectionOf,
  constantOf,
  elementOf,
  HARMLESS,
  holding,
  join,
  listOf,
  madeFrom,
  mapOwnTaints,
  opened,
  referenceTo,
  soleConstant,
  taintsIn,
  textOf,
  valueWith,
  withFields,
} from './value.ts'
import {callBack} from './library-calls.ts'

const joinedAt = ({run, call}: Operands): Step => run.step(call.at, 'joined', call.node?.end)
const all = ({target, others}: Operands): Value[] => (target === NEVER ? [...others] : [target, ...others])

/** The same data as a text, of which a test is a test of the original. */
function asText(value: Value): Value {
  const taints = taintsIn(value).map((taint) => cleaned(derived(taint, true), BITS.nosql))
  return valueWith(HARMLESS, {constants: value.constants, text: value.text, taints})
}

/** What was cleaned or tested in its encoded form is not, once it is decoded. */
function undoing({run, target}: Operands, undone: number): Value {
  const undo = (taint: Taint): Taint => {
    const lost = (taint.cleaned & INJECTIONS) === INJECTIONS ? 0 : undone
    const subject = new Subject(taint.subject, 0, ~undone)
    return taintWith(taint, {isExact: false, cleaned: taint.cleaned & ~lost, undone: taint.undone | undone, subject})
  }
  return holding(taintsIn(run.state.settle(target)).map(undo))
}

/** A piece of a path may have lost the slash at its start. */
const unrooted = (taint: Taint): Taint => (taint.before === '/' ? taintWith(taint, {before: ''}) : taint)

/** A path that starts at the root cannot climb out of it, and no longer starts with the two slashes of a host. */
export function normalised(value: Value): Value {
  const marked = (taint: Taint): Taint =>
    taintWith(taint, {
      cleaned: (taint.cleaned & ~PREFIXED) | NORMALISED | (/^\/+$/.test(taint.before) ? BITS.path | BITS.redirect : 0),
      subject: new Subject(taint.subject, BITS.path, ~PREFIXED),
    })
  return mapOwnTaints(opened(value), marked)
}

function replaced(operands: Operands, pattern: Value | undefined, isPattern: boolean, replacesAll: boolean): Value {
  const {run, call, target, others} = operands
  const given = others.at(others[0] === pattern ? 1 : -1) ?? HARMLESS
  const replacement = callBack(run, given, NONE, call, madeFrom([target])) ?? given
  const found = pattern && patternIn(pattern)
  const source = found && (isPattern || pattern.references.length > 0 ? found.source : patternOf(found.source))
  const put = textOf(replacement)
  let mask = BITS.nosql
  if (source !== undefined && (replacesAll || found?.flags.includes('g'))) {
    mask |= maskIfNotFound(source, true)
    if (/^\\?'$/.test(source) && /^'(\\|"')/.test(put)) mask |= BITS.command
    // A quoted name's quotes are doubled.
    if (/^\\?["`]$/.test(source) && /^(""|``)$/.test(put)) mask |= BITS.sql
    // All that the shell reads between double quotes is escaped.
    if (put.startsWith('\\') && [...'"$`'].every((mark) => source.includes(mark))) mask |= BITS.command
  }
  // Every `../` at the start is taken off, which is where normalising leaves them.
  if (/^\^\((\?:)?\\\.\\\..*\)[+*]$/.test(source ?? '') && target.taints.every(({cleaned}) => cleaned & NORMALISED))
    mask |= BITS.path
  // With its first slashes gone, or made one, a path cannot name a host.
  if (/^\^?(\\?\/|\[[\\/]+\])(\+|\{2,\})$/.test(source ?? '') && /^\/?$/.test(put)) mask |= BITS.redirect
  const isAtStart = /^(\^|\\?\/)/.test(source ?? '^')
  // What a function puts in, it has made from what was found.
  const added =
    replacement === given ? concatenated([constantOf(textOf(target).slice(0, 40)), replacement]).taints : NONE
  const kept = taintsIn(target).map((taint) => cleaned(derived(isAtStart ? unrooted(taint) : taint, true), mask))
  return valueWith(HARMLESS, {
    text: target.text || (target.constants.length > 0 ? textOf(target) : ''),
    taints: union(kept, added),
  })
}

function matching(anchors: 'none' | 'start' | 'both'): Behaviours<TextBehaviour>[TextBehaviour] {
  return (operands) => {
    // Java's matcher holds both.
    const [target = HARMLESS, other = HARMLESS] =
      operands.target.items?.[0]?.references[0]?.kind === 'pattern' ? operands.target.items : all(operands)
    const isPatternFirst =
      target.references[0]?.kind === 'pattern' ||
      (other.references[0]?.kind !== 'pattern' && soleConstant(target) !== undefined)
    const [pattern, value] = isPatternFirst ? [target, other] : [other, target]
    if (!patternIn(pattern)) return undefined
    const test = patternTest(value, pattern, anchors)
    // What a pattern finds is made of the characters that it allows.
    const found = patternTest(value, pattern, 'both')?.whenTrue
    return valueWith(
      mapOwnTaints(madeFrom([value]), (taint) =>
        cleaned(taint, found?.get(taint.subject.parent ?? taint.subject) ?? 0),
      ),
      {test},
    )
  }
}

function format(style: '%' | '{'): Behaviours<TextBehaviour>[TextBehaviour] {
  return (operands) => {
    const {target, others, call} = operands
    const values = withFields(
      call.spread ? valueWith(holding(call.spread.taints), {rest: call.spread, depth: 1}) : listOf(others),
      call.keywords ?? NONE,
    )
    return formatted(target, values, style, joinedAt(operands))
  }
}

function joinedList(list: Value, separator: Value, step: Step): Value {
  const element = elementOf(list)
  const isKnown = list.items && list.taints.length === 0
  // Text ahead of a list's data is likely the constant that the list started with.
  const pieces = isKnown
    ? (list.items ?? NONE)
    : element.constants.length > 0
      ? [constantOf(String(element.constants[0])), element]
      : [element]
  return opened(separated(pieces, separator, step))
}

export const TEXT_BEHAVIOURS = {
  /** The target as text, trimmed, recased or encoded. */
  same: ({target, own}) => (target === NEVER ? undefined : join(asText(target), own)),
  /** A piece of it. */
  part({target, others, call}) {
    if (target.depth > 0) return collectionOf(elementOf(target))
    const isRepeatable = others.every((other) => soleConstant(other) !== undefined)
    const key = isRepeatable ? `(${others.map(soleConstant).join()})` : `(${call.at}`
    const from = soleConstant(others[0] ?? HARMLESS)
    const isFirst = from === 0 || typeof from === 'string'
    const piece = (taint: Taint): Taint => taintWith(derived(taint), {subject: taint.subject.made(key, isFirst)})
    // Cutting a URL's query off leaves its first slash.
    const pieces = target.taints.map((taint) => (from === 0 || from === '?' ? piece(taint) : unrooted(piece(taint))))
    return holding(pieces.map((taint) => cleaned(taint, BITS.nosql | (from === '..' ? BITS.path : 0))))
  },
  /** A piece from a position on, or the pieces between separators, which may lose the text that was ahead of the data. */
  cut({target, others: [from = constantOf(' ')]}): Value | undefined {
    if (target.depth > 0) return undefined
    const mark = soleConstant(from)
    const left = (before: string): string =>
      typeof mark === 'string' ? (before.split(mark).at(-1) ?? '') : typeof mark === 'number' ? before.slice(mark) : ''
    return mapOwnTaints(madeFrom([target]), (taint) =>
      taintWith(cleaned(taint, BITS.nosql), {before: left(taint.before)}),
    )
  },
  number: (operands) => join(asNumber(...all(operands)), operands.own),
  character({target, others: [position = HARMLESS]}) {
    const text = soleConstant(target)
    const at = soleConstant(position)
    const isKnown = typeof text === 'string' && typeof at === 'number' && !target.isOpen && !position.isOpen
    if (at === 0 && !position.isOpen && target.taints.length > 0)
      return holding(
        target.taints.map((taint) => taintWith(derived(taint), {subject: taint.subject.made('(0,1)', true)})),
      )
    return isKnown ? constantOf(text.charAt(at)) : madeFrom([target, asNumber(position)])
  },
  concat: (operands) => (operands.target.depth > 0 ? undefined : concatenated(all(operands), joinedAt(operands))),
  /** Adds to a builder, and gives it. */
  append(operands) {
    const {run, target, others, place} = operands
    const built = valueWith(
      opened(
        concatenated(
          [
            target.depth === 0 && target.taints.length + target.constants.length === 0 && !target.text
              ? constantOf('')
              : target,
            ...others,
          ],
          joinedAt(operands),
        ),
      ),
      {names: target.names},
    )
    update(run, place, built)
    return built
  },
  /** A list, with the separator after it. */
  join: (operands) => joinedList(operands.target, operands.others[0] ?? constantOf(','), joinedAt(operands)),
  /** A separator, with a list or the pieces after it. */
  joinWith: (operands) =>
    joinedList(
      operands.others.length === 1 ? (operands.others[0] ?? HARMLESS) : listOf(operands.others),
      operands.target,
      joinedAt(operands),
    ),
  percentFormat: format('%'),
  braceFormat: format('{'),
  /** Text or a pattern, and what replaces it: once unless the pattern says otherwise, everywhere, or everywhere with text as a pattern. */
  replace: (operands) =>
    operands.others.length < 2 ? undefined : replaced(operands, operands.others[0], false, false),
  replaceAll: (operands) =>
    operands.others.length < 2 ? undefined : replaced(operands, operands.others[0], false, true),
  substitute: (operands) => replaced(operands, operands.others[0], true, true),
  joinPath: (operands) => opened(separated(all(operands), constantOf('/'), joinedAt(operands))),
  /** A path in two, of which the second is its last name or its extension. */
  splitPath({target}) {
    const whole = madeFrom([target])
    return listOf([whole, mapOwnTaints(whole, (taint) => cleaned(taint, BITS.path))])
  },
  /** Joins, and resolves `..`. */
  resolvePath: (operands) => normalised(separated(all(operands), constantOf('/'), joinedAt(operands))),
  /** The same, where a piece that starts with a slash starts the path anew. */
  absolutePath(operands) {
    const pieces = all(operands).map((piece) => mapOwnTaints(piece, (taint) => (piece.text ? taint : unrooted(taint))))
    return normalised(separated(pieces, constantOf('/'), joinedAt(operands)))
  },
  /** The way from a base to the target, which starts with `..` if it is outside. */
  relativePath: ({target}) =>
    normalised(holding(taintsIn(target).map((taint) => taintWith(derived(taint, true), {before: ''})))),
  decode: (operands) => undoing(operands, INJECTIONS & ~BITS.nosql),
  /** Text becomes objects. */
  parse: (operands) => join(mapOwnTaints(undoing(operands, BITS.nosql), unrooted), operands.own),
  /** A URL object, from its text and perhaps a base. */
  url({target, others}) {
    const base = taintsIn(others[0] ?? HARMLESS).map((taint) =>
      cleaned(derived(taint), target.constants.length > 0 ? 0 : URLS),
    )
    return valueWith(asText(target), {taints: union(asText(target).taints, base)})
  },
  host: ({target}) => holding(target.taints.map((taint) => partOf(taint, 'host', URLS))),
  /** Compiles a regular expression. */
  pattern({target, others: [flags = HARMLESS]}) {
    const found = patternIn(target)
    return found
      ? referenceTo({kind: 'pattern', source: found.source, flags: String(soleConstant(flags) ?? found.flags)})
      : HARMLESS
  },
  /** A pattern and a text in either order: found anywhere, at the start, or as all of it. */
  search: matching('none'),
  matchStart: matching('start'),
  matchWhole: matching('both'),
  equals: ({run, target, others: [other]}) => other && opened(equality(run, opened(target), other)),
  startsWith: ({target, others: [prefix]}) => prefix && prefixTest(target, prefix),
  endsWith: ({target, others: [suffix]}) => suffix && suffixTest(target, suffix),
  /** A setting of a `.properties` file by its key, or else the default. */
  property({run, others: [key = HARMLESS, fallback]}) {
    const constants = run.solver.project.imports.property(String(soleConstant(key)))
    return constants.length > 0 ? valueWith(HARMLESS, {constants}) : fallback && opened(fallback)
  },
} satisfies Behaviours<TextBehaviour>
