import type {CaseRecord, EvidenceRecord} from '@terminal221b/contracts/records/case-bundle'
import {normaliseAsset, placeInScope} from '@terminal221b/kit/scope'
import type {Lookup} from '../bundle/lookup.ts'
import {ageInDays, DAY_MS} from '../bundle/time.ts'
import {signatureStatus} from '../signing/attestation.ts'
import type {KeyRing} from '../signing/keys.ts'

export const DEFAULT_POLICY_MAX_AGE_DAYS = 90

export const BLOCK_CODES = {
  scope_absent: 'The bundle has no scope manifest for the program.',
  asset_excluded: 'The scope excludes the asset, or does not cover it.',
  policy_snapshot_missing: 'The bundle lacks the snapshot of the policy that the case cites.',
  policy_stale: 'The snapshot of the policy is older than the limit.',
  no_bounty_for_asset_type: 'The program does not pay for this type of asset.',
  case_closed: 'The case is closed.',
  seal_required: 'A seal was required, and the bundle has none that verifies.',
} as const

export const REVIEW_CODES = {
  asset_identity_wildcard: 'The asset is a pattern, not one URL.',
  asset_identity_ambiguous: 'The asset is not one exact https URL with a path.',
  program_record_absent: "The bundle has no record of the program's terms.",
  no_deterministic_evidence: 'No evidence is a deterministic fact.',
  confirmation_absent: 'Nobody has confirmed that the policy allows testing this asset.',
  confirmation_mismatch: 'Every confirmation is for another asset or another snapshot of the policy.',
  confirmation_unsigned: 'No matching confirmation has a signature that a store verifies.',
  policy_future_dated: 'The snapshot of the policy is dated more than a day ahead.',
  policy_superseded: 'The program record cites a later snapshot of the policy.',
} as const

export type BlockCode = keyof typeof BLOCK_CODES
export type ReviewCode = keyof typeof REVIEW_CODES

export interface EligibilityOptions {
  readonly now: Date
  readonly policyMaxAgeDays: number
  /** Absent without a store, and then no confirmation counts as signed. */
  readonly keys?: KeyRing
  /** A seal is required and none verifies. */
  readonly lacksSeal?: boolean
}

export interface Verdict {
  readonly eligibility: 'eligible' | 'review' | 'blocked' | 'not_evaluated'
  readonly blocked: BlockCode[]
  readonly awaiting: ReviewCode[]
  readonly notEvaluatedReason?: string
}

export function isDeterministicFact({claimType, verification}: EvidenceRecord): boolean {
  return claimType === 'fact' && verification === 'deterministic'
}

/** Tests every condition of eligibility, in the format's order. */
export function judgeCase(subject: CaseRecord, lookup: Lookup, options: EligibilityOptions): Verdict {
  const {caseId, programId, policySnapshotId} = subject
  const {now, policyMaxAgeDays, keys} = options
  const asset = normaliseAsset(subject.assetOriginal)
  const canonical = asset.status === 'exact' ? asset.canonical : undefined
  const scope = lookup.scopeOf(programId)
  const program = lookup.find('programs', programId)
  const snapshot = lookup.find('sources', policySnapshotId)
  const programSnapshot = program && lookup.find('sources', program.policySnapshotId)
  const confirmations = lookup.ofCase('confirmations', caseId)
  const matching = confirmations.filter((one) => one.asset === canonical && one.policySnapshotId === policySnapshotId)
  const blocked: BlockCode[] = []
  const awaiting: ReviewCode[] = []

  if (!scope) blocked.push('scope_absent')
  if (asset.status !== 'exact') awaiting.push(`asset_identity_${asset.status}`)
  if (canonical && scope && placeInScope(scope, canonical).status !== 'in_scope') blocked.push('asset_excluded')
  if (!snapshot) blocked.push('policy_snapshot_missing')
  else if (ageInDays(snapshot.observedAt, now) > policyMaxAgeDays) blocked.push('policy_stale')
  if (!program) awaiting.push('program_record_absent')
  else if (!program.bountyAssetTypes.includes(subject.assetType)) blocked.push('no_bounty_for_asset_type')
  if (!lookup.ofCase('evidence', caseId).some(isDeterministicFact)) awaiting.push('no_deterministic_evidence')
  if (confirmations.length === 0) awaiting.push('confirmation_absent')
  else if (matching.length === 0) awaiting.push('confirmation_mismatch')
  else if (!matching.some((one) => signatureStatus('confirmations', one, keys) === 'signed')) {
    awaiting.push('confirmation_unsigned')
  }
  if (snapshot && Date.parse(snapshot.observedAt) - now.getTime() > DAY_MS) awaiting.push('policy_future_dated')
  if (subject.state === 'closed') blocked.push('case_closed')
  if (snapshot && programSnapshot && Date.parse(programSnapshot.observedAt) > Date.parse(snapshot.observedAt)) {
    awaiting.push('policy_superseded')
  }
  if (options.lacksSeal) blocked.push('seal_required')

  return {eligibility: blocked.length > 0 ? 'blocked' : awaiting.length > 0 ? 'review' : 'eligible', blocked, awaiting}
}
