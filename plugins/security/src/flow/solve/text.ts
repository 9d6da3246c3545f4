import type {Constant} from '../ir.ts'
import {BITS, INJECTIONS, NORMALISED, PREFIXED} from '../weaknesses.ts'
import {NEVER, NONE, type Taint, type Value} from './domain.ts'
import {HOLE, taintWith, union, UNKNOWN_ORIGIN} from './taint.ts'
import {extended, type Step} from './trace.ts'
import {constantOf, elementOf, fieldOf, HARMLESS, taintsIn, textOf, valueWith} from './value.ts'

const HEAD = 48
const TAIL = 32
const MAX_COMBINATIONS = 6
const MAX_CONSTANT = 600

/** The start tells what kind of text it is, and the end what comes next is inside of. */
export function shortened(text: string): string {
  return text.length > HEAD + TAIL + 1 ? `${text.slice(0, HEAD)} ${text.slice(-TAIL)}` : text
}

function combined(left: readonly Constant[], right: readonly Constant[]): readonly Constant[] {
  if (left.length * right.length > MAX_COMBINATIONS) return NONE
  const all = left.flatMap((a) => right.map((b) => `${a}${b}`))
  return all.some(({length}) => length > MAX_CONSTANT) ? NONE : all
}

/** The text that these make, one after the other. Each piece of data learns what is ahead of it. */
export function concatenated(parts: readonly Value[], step?: Step): Value {
  let constants: readonly Constant[] = ['']
  let isOpen = false
  let text = ''
  let taints: readonly Taint[] = NONE
  for (const part of parts) {
    const inner = taintsIn(part)
    if (inner.length > 0) {
      const placed = inner.map((taint) =>
        taintWith(taint, {
          isExact: false,
          cleaned: (taint.cleaned | BITS.nosql) & ~(text ? PREFIXED | NORMALISED : 0),
          before: text ? shortened(text + taint.before) : taint.before,
          trace: taint.origin === UNKNOWN_ORIGIN ? undefined : extended(taint.trace, step),
        }),
      )
      taints = union(taints, placed)
    }
    constants = constants.length > 0 ? combined(constants, part.constants) : NONE
    isOpen ||= part.isOpen
    text = shortened(text + (inner.length > 0 && !part.text ? HOLE : textOf(part)))
  }
  if (constants.length > 0 && taints.length === 0) return valueWith(NEVER, {constants, isOpen})
  return valueWith(HARMLESS, {text, taints})
}

/** The pieces with the separator between them. */
export function separated(pieces: readonly Value[], separator: Value, step?: Step): Value {
  return concatenated(
    pieces.flatMap((piece, index) => (index > 0 ? [separator, piece] : [piece])),
    step,
  )
}

const PERCENT_FIELD = /%(?:\((\w+)\)|(\d+)\$|\[(\d+)\])?[-+# ,\d.*]*([a-zA-Z%])/g
const BRACE_FIELD = /\{\{|\}\}|\{(\w*)[^{}:]*(?::[^{}]*?([a-zA-Z]?))?\}/g

/** Fills `%s` or `{}` fields. Arguments that no field is known to take are put at the end, so that none is lost. */
export function formatted(template: Value, values: Value, style: '%' | '{', step?: Step): Value {
  const text = template.taints.length === 0 && template.constants.length > 0 ? textOf(template) : undefined
  if (text === undefined) {
    const [head = ''] = textOf(template).split(/%[^%]|\{/)
    const filled = concatenated([constantOf(head || HOLE), elementOf(values)], step)
    const own = concatenated([template], step)
    return valueWith(HARMLESS, {text: textOf(template), taints: union(own.taints, filled.taints)})
  }
  const parts: Value[] = []
  let next = 0
  let from = 0
  for (const field of text.matchAll(style === '%' ? PERCENT_FIELD : BRACE_FIELD)) {
    parts.push(constantOf(text.slice(from, field.index)))
    from = field.index + field[0].length
    const kind = field.at(-1) ?? ''
    if (/^(%%|%n|\{\{|\}\})$/.test(field[0])) {
      parts.push(constantOf(field[0].charAt(0)))
      continue
    }
    const key = field[1] || undefined
    const position = style === '%' ? Number(field[2] ?? field[3]) - 1 : Number(key)
    const value =
      key !== undefined && Number.isNaN(position)
        ? fieldOf(values, key)
        : (values.items?.[Number.isNaN(position) ? next++ : position] ?? (values.items ? HARMLESS : elementOf(values)))
    const isNumber = /^[difeEgGoxXbt]$/.test(kind)
    // `{0[name]}` and `{user.name}` take one field of the value.
    const inner = /^\{\w*[[.]([a-z_]\w*)/i.exec(field[0])?.[1]
    parts.push(isNumber ? asNumber(value) : inner ? fieldOf(value, inner) : value)
  }
  return concatenated([...parts, constantOf(text.slice(from))], step)
}

/** A number made from it carries no text, but is as guessable as it was. */
export function asNumber(...values: Value[]): Value {
  let taints: readonly Taint[] = NONE
  for (const value of values) {
    for (const taint of value.taints) {
      if (taint.origin.strength === 'guessable')
        taints = union(taints, [taintWith(taint, {cleaned: taint.cleaned | INJECTIONS})])
    }
  }
  return taints.length > 0 ? valueWith(HARMLESS, {taints}) : HARMLESS
}
