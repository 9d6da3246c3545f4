import type {RankingFactor} from '@terminal221b/contracts/commands/case-dossier'
import type {AssessmentRecord, CaseRecord, EvidenceRecord} from '@terminal221b/contracts/records/case-bundle'
import type {Lookup} from '../bundle/lookup.ts'
import {ageInDays} from '../bundle/time.ts'
import {type EligibilityOptions, isDeterministicFact} from './eligibility.ts'

export type FactorName = RankingFactor['factor']
type Rating = Omit<RankingFactor, 'factor'>

export interface UnappliedAssessment {
  readonly assessment: AssessmentRecord
  readonly cause: string
}

export const LEVELS = ['unknown', 'low', 'medium', 'high'] as const
const VERIFICATIONS = ['deterministic', 'operator_confirmed', 'unverified']

export const compareIds = (a: string, b: string): number => a.localeCompare(b, 'en')
const unknown = (basis: string): Rating => ({level: 'unknown', basis})
const notAssessed = (): Rating => unknown('Not assessed')

function byStrength(a: EvidenceRecord, b: EvidenceRecord): number {
  return (
    Number(a.claimType !== 'fact') - Number(b.claimType !== 'fact') ||
    VERIFICATIONS.indexOf(a.verification) - VERIFICATIONS.indexOf(b.verification) ||
    compareIds(a.evidenceId, b.evidenceId)
  )
}

/** In display order. */
const DERIVATIONS: Record<FactorName, (subject: CaseRecord, lookup: Lookup, options: EligibilityOptions) => Rating> = {
  impact_fit: notAssessed,
  evidence_quality({caseId}, lookup) {
    const [best] = lookup.ofCase('evidence', caseId).toSorted(byStrength)
    if (!best) return unknown('No evidence')
    const refId = best.evidenceId
    if (best.claimType === 'hypothesis') return {level: 'low', basis: 'Only a hypothesis', refId}
    return isDeterministicFact(best)
      ? {level: 'high', basis: 'A deterministic fact', refId}
      : {level: 'medium', basis: 'A fact that a person confirmed', refId}
  },
  reproducibility({caseId}, lookup) {
    const captured = lookup.ofCase('evidence', caseId).find((evidence) => {
      const source = lookup.find('sources', evidence.sourceId)
      return isDeterministicFact(evidence) && source && source.kind !== 'policy_snapshot'
    })
    return captured
      ? {level: 'medium', basis: 'A deterministic fact has a source of its own', refId: captured.evidenceId}
      : unknown('No deterministic fact has a source other than the policy')
  },
  novelty({caseId}, lookup) {
    const searches = lookup.ofCase('duplicateSearches', caseId)
    const matched = searches.find(({matchedCaseIds}) => matchedCaseIds.length > 0)
    if (matched) return {level: 'low', basis: 'A search found a similar case', refId: matched.searchId}
    const [refId] = searches.map(({searchId}) => searchId).sort(compareIds)
    return refId
      ? {level: 'medium', basis: 'No search found a similar case', refId}
      : unknown('No search for duplicates')
  },
  effort: notAssessed,
  reward_fit: notAssessed,
  freshness({policySnapshotId: refId}, lookup, {now, policyMaxAgeDays}) {
    const snapshot = lookup.find('sources', refId)
    if (!snapshot) return unknown('No snapshot of the policy')
    return ageInDays(snapshot.observedAt, now) > policyMaxAgeDays
      ? {level: 'low', basis: 'The snapshot is past the age limit', refId}
      : {level: 'high', basis: 'The snapshot is within the age limit', refId}
  },
}

const FACTORS = Object.keys(DERIVATIONS) as FactorName[]

export function unknownFactors(): RankingFactor[] {
  return FACTORS.map((factor) => ({factor, ...unknown('The case was not evaluated')}))
}

export function rateCase(
  subject: CaseRecord,
  lookup: Lookup,
  options: EligibilityOptions,
): {factors: RankingFactor[]; unapplied: UnappliedAssessment[]} {
  const unapplied: UnappliedAssessment[] = []
  const factors = FACTORS.map((factor): RankingFactor => {
    const derived = DERIVATIONS[factor](subject, lookup, options)
    const stated = lookup.ofCase('assessments', subject.caseId).filter((assessment) => assessment.factor === factor)
    for (const assessment of stated) {
      const {level, basis, refId} = assessment
      if (stated.length > 1) {
        unapplied.push({assessment, cause: `The factor has ${stated.length} assessments, so none applies.`})
      } else if (derived.level !== 'unknown' && LEVELS.indexOf(level) > LEVELS.indexOf(derived.level)) {
        unapplied.push({assessment, cause: `It says ${level}, and the records support only ${derived.level}.`})
      } else return {factor, level, basis, refId}
    }
    return {factor, ...derived}
  })
  return {factors, unapplied}
}
