// What only Go has: several results, and the ways of its standard library.
import type {GoBehaviour} from '../models/behaviour.ts'
import {BITS, URLS} from '../weaknesses.ts'
import {maskIfNotFound} from './characters.ts'
import type {Value} from './domain.ts'
import {factsAbout, tested} from './facts.ts'
import type {Behaviours} from './run.ts'
import {NO_FACTS} from './subject.ts'
import {cleaned, derived, union} from './taint.ts'
import {normalised, TEXT_BEHAVIOURS} from './text-behaviours.ts'
import {HARMLESS, holding, opened, soleConstant, taintsIn, valueWith} from './value.ts'

/** The project's functions give a list of results. A library's one value stands for each, and its test for the error. */
export function resultOf(results: Value, position: number, isVerdict: boolean): Value {
  const item = results.items?.[position]
  if (item) return opened(item)
  return isVerdict ? valueWith(HARMLESS, {test: results.test}) : opened(results)
}

const AFTER_HOST = /^(Path|RawPath|RawQuery|Fragment)$/

export const GO_BEHAVIOURS = {
  /** Adds a `%` template and its values to a builder. */
  appendFormat(operands) {
    const [template = HARMLESS, ...others] = operands.others
    const text = TEXT_BEHAVIOURS.percentFormat({...operands, target: template, others})
    return text && TEXT_BEHAVIOURS.append({...operands, others: [text]})
  },
  /** Resolves `..`, and joins nothing. */
  cleanPath: ({target}) => normalised(target),
  /** Whether a text has any of some characters. */
  containsAny({target, others: [characters = HARMLESS]}) {
    const set = soleConstant(characters)
    if (typeof set !== 'string') return HARMLESS
    return tested(NO_FACTS, factsAbout(taintsIn(target), maskIfNotFound(`[${set.replace(/[\\\]^[-]/g, '\\$&')}]`)))
  },
  /** A URL whose fields were set one by one, as text. */
  urlText({target: {taints, fields}}) {
    if (!fields || ![...fields.keys()].some((name) => AFTER_HOST.test(name))) return undefined
    const hasHost = fields.has('Host')
    let all = taints.map((taint) => cleaned(taint, hasHost ? URLS : 0)) as typeof taints
    for (const [name, field] of fields) {
      const mask = name === 'Host' ? 0 : URLS | BITS.xss
      all = union(
        all,
        taintsIn(field).map((taint) => cleaned(taint, mask)),
      )
    }
    return holding(all.map((taint) => derived(taint, true)))
  },
} satisfies Behaviours<GoBehaviour>
