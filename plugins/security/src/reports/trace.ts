// How the reports put a finding's trace into a line or two.
import {counted} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'

/** Stands for the stops that a long route leaves out. */
export const GAP = '…'
const KEPT_AT_EACH_END = 2
const MAX_LINES_OF_A_STOP = 5

export function originOf({origin, traceCount = 1}: Finding): string | undefined {
  const others = traceCount > 1 ? `, and ${counted(traceCount - 1, 'other way')}` : ''
  return origin && `From ${origin}${others}.`
}

function shortened<Item>(items: readonly Item[], most: number): (Item | typeof GAP)[] {
  if (items.length <= most) return [...items]
  return [...items.slice(0, KEPT_AT_EACH_END), GAP, ...items.slice(-KEPT_AT_EACH_END)]
}

/** One stop for each stay in a file, such as `routes.js:4,9`. None if the data never leaves the finding's line. */
export function routeOf({path, line, trace = []}: Finding): string[] {
  if (trace.every((step) => step.path === path && step.line === line)) return []
  let stay = 0
  const stays = groupBy(trace.entries(), ([index, step]) => (step.path === trace[index - 1]?.path ? stay : ++stay))
  const stops = Array.from(stays.values(), (steps) => {
    const numbers = steps.map(([, step]) => step.line).filter((number, index, all) => number !== all[index - 1])
    return `${steps[0]?.[1].path}:${shortened(numbers, MAX_LINES_OF_A_STOP).join(',')}`
  })
  return shortened(stops, 2 * KEPT_AT_EACH_END + 1)
}
