import {messageOf} from '@terminal221b/contracts'
import type {RankingFactor} from '@terminal221b/contracts/commands/case-dossier'
import type {CaseRecord} from '@terminal221b/contracts/records/case-bundle'
import type {Lookup} from '../bundle/lookup.ts'
import {compareIds, type FactorName, LEVELS, rateCase, type UnappliedAssessment, unknownFactors} from './factors.ts'
import {type EligibilityOptions, judgeCase, type Verdict} from './eligibility.ts'

export interface RankedCase {
  readonly subject: CaseRecord
  readonly verdict: Verdict
  readonly factors: RankingFactor[]
  readonly unapplied: UnappliedAssessment[]
  /** From 0 among the eligible, otherwise -1. */
  rank: number
}

const HIGHER_FIRST = LEVELS.toReversed()

/** The factors that are sorted on, each with its levels from first to last. */
export const SORT_KEYS: readonly (readonly [FactorName, readonly string[]])[] = [
  ['impact_fit', HIGHER_FIRST],
  ['evidence_quality', HIGHER_FIRST],
  ['reproducibility', HIGHER_FIRST],
  ['novelty', HIGHER_FIRST],
  ['effort', ['low', 'medium', 'high', 'unknown']],
]

export function levelOf({factors}: RankedCase, name: FactorName): string {
  return factors.find(({factor}) => factor === name)?.level ?? 'unknown'
}

function byPriority(a: RankedCase, b: RankedCase): number {
  for (const [factor, order] of SORT_KEYS) {
    const difference = order.indexOf(levelOf(a, factor)) - order.indexOf(levelOf(b, factor))
    if (difference !== 0) return difference
  }
  return compareIds(a.subject.caseId, b.subject.caseId)
}

function evaluate(subject: CaseRecord, lookup: Lookup, options: EligibilityOptions): RankedCase {
  try {
    return {subject, verdict: judgeCase(subject, lookup, options), ...rateCase(subject, lookup, options), rank: -1}
  } catch (error) {
    const verdict: Verdict = {
      eligibility: 'not_evaluated',
      blocked: [],
      awaiting: [],
      notEvaluatedReason: messageOf(error),
    }
    return {subject, verdict, factors: unknownFactors(), unapplied: [], rank: -1}
  }
}

/** Every case in bundle order, and the eligible ones in rank order. */
export function rankCases(lookup: Lookup, options: EligibilityOptions): {cases: RankedCase[]; queue: RankedCase[]} {
  const cases = lookup.bundle.cases.map((subject) => evaluate(subject, lookup, options))
  const queue = cases.filter(({verdict}) => verdict.eligibility === 'eligible').sort(byPriority)
  queue.forEach((ranked, rank) => (ranked.rank = rank))
  return {cases, queue}
}
