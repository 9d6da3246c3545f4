import type {UsageReport} from '@terminal221b/contracts'
import {addCost, addUsage, NO_USAGE} from '../loop/usage.ts'
import {eventsOfKind} from './events.ts'

type ModelUsage = UsageReport['models'][number]

/** All that a session has paid for: rewound turns, summaries, advice and subagents too, but not what its source did before a fork. */
export function usageByModel(path: string): ModelUsage[] {
  const totals = new Map<string, ModelUsage>()
  const own = Array.from(eventsOfKind(path, 'model.replied'), ({model, usage, cost}) => ({
    model,
    requests: 1,
    usage,
    costUsd: cost,
  }))
  const delegated = [...eventsOfKind(path, 'subagent.finished')].flatMap(({models}) => models)
  for (const {model, requests, usage, costUsd: cost} of [...own, ...delegated]) {
    const total = totals.get(model) ?? {requests: 0, usage: NO_USAGE, costUsd: 0}
    totals.set(model, {
      model,
      requests: total.requests + requests,
      usage: addUsage(total.usage, usage),
      costUsd: addCost(total.costUsd, cost),
    })
  }
  return [...totals.values()]
}
