import {NUMBER_TYPE, TEXT_TYPE, type Type} from '../ir.ts'
import {BITS, LIKELY_CLEAN} from '../weaknesses.ts'
import {classIn} from './classes.ts'
import {NONE, type ProjectClass, type Value} from './domain.ts'
import {named} from './names.ts'
import type {Run} from './run.ts'
import {cleaned} from './taint.ts'
import {asNumber} from './text.ts'
import {HARMLESS, mapOwnTaints, valueWith, withNames} from './value.ts'

const CHECKS_TYPES = new Set(['java', 'go', 'rust'])

export function instanceOf(projectClass: ProjectClass, isExact: boolean): Value {
  const references = [isExact ? projectClass.exactInstance : projectClass.instance]
  return valueWith(HARMLESS, {references, names: projectClass.libraryBases.slice(0, 3).map((name) => `${name}()`)})
}

/** The value, with what its declared type adds to what is known of it. */
export function typed(run: Run, value: Value, type: Type | undefined, at = 0): Value {
  if (type === undefined) return value
  const isChecked = CHECKS_TYPES.has(run.module.ir.language)
  if (type === TEXT_TYPE) return isChecked ? mapOwnTaints(value, (taint) => cleaned(taint, BITS.nosql)) : value
  if (type === NUMBER_TYPE) {
    if (!isChecked) return mapOwnTaints(value, (taint) => cleaned(taint, LIKELY_CLEAN))
    return value.taints.length === 0 && value.depth === 0 ? value : asNumber(value)
  }
  const {references, names} = run.evaluate(type)
  const classes = references.flatMap((reference) => classIn(reference) ?? NONE)
  const [first] = classes
  if (first?.definition.kind === 'enum' && (isChecked || run.module.ir.language === 'python'))
    return valueWith(asNumber(value), {references: [first.instance]})
  if (first && !value.references.some(({kind}) => kind === 'instance' || kind === 'closure')) {
    const instance = instanceOf(first, false)
    value = withNames(valueWith(value, {isOpen: true, references: instance.references}), instance.names)
  }
  const own = names.flatMap((name) => (name.startsWith('.') || value.names.includes(`${name}()`) ? NONE : `${name}()`))
  return own.length === 0 ? value : named(run, value, own, at, first !== undefined)
}
