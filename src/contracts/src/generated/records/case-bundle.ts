// Generated from schemas/records/case-bundle.json by `npm run generate`.
import type {ScopeManifest} from './scope.ts'

/**
 * Cases with everything that they rest on. docs/reference/case-format.md has the rules that a schema cannot state.
 */
export interface CaseBundle {
  version: 1
  scope: ScopeManifest[]
  programs: ProgramRecord[]
  cases: CaseRecord[]
  sources: SourceRecord[]
  evidence: EvidenceRecord[]
  tasks: TaskRecord[]
  approvals: ApprovalRecord[]
  confirmations: ConfirmationRecord[]
  duplicateSearches: DuplicateSearchRecord[]
  assessments: AssessmentRecord[]
  outcomes: OutcomeRecord[]
}

export type CaseState = 'intake' | 'research' | 'awaiting_owner' | 'closed'

export type SourceKind = 'policy_snapshot' | 'local_file' | 'fixture' | 'scanner_output' | 'operator_note'

export type RetentionClass = 'transient' | 'case_metadata' | 'local_diff' | 'operator_archive'

export type ClaimType = 'fact' | 'hypothesis'

export type Verification = 'deterministic' | 'operator_confirmed' | 'unverified'

export type TaskRole = 'scout' | 'analyst' | 'engineer' | 'artist' | 'reviewer'

export type TaskCapability = 'observe' | 'research' | 'analyze' | 'draft' | 'modify' | 'submit_publish'

export type ApprovalDecision = 'approved' | 'rejected' | 'deferred'

export type Disposition =
  'ready_for_owner_review' | 'submitted_by_owner' | 'accepted' | 'duplicate' | 'rejected' | 'paid' | 'abandoned'

export type CostSource = 'provider_reported' | 'invoice' | 'operator_estimate'

export type AssessedFactor = 'impact_fit' | 'novelty' | 'effort' | 'reward_fit'

export type AssessedLevel = 'low' | 'medium' | 'high'

/**
 * An Ed25519 signature over one record. It covers neither keyId nor signedAt.
 */
export interface Attestation {
  keyId: string
  algorithm: 'ed25519'
  payloadDigest: string
  signature: string
  signedAt: string
}

/**
 * What a bounty program has published.
 */
export interface ProgramRecord {
  version: 1
  programId: string
  displayName: string
  policySnapshotId: string
  bountyAssetTypes: string[]
  rewardSchedulePublished: string
  rewardCategoriesPublished: string[]
  severityRubric?: string
  reportRequirements: string[]
  testingConstraints: string[]
  capturedAt: string
}

/**
 * One question about one asset.
 */
export interface CaseRecord {
  version: 1
  caseId: string
  objective: string
  programId: string
  assetOriginal: string
  /**
   * Must agree with assetOriginal. Never written.
   */
  asset?: {
    status: 'exact' | 'wildcard' | 'ambiguous'
    canonical?: string
    pattern?: string
    reason?: string
  }
  assetType: string
  policySnapshotId: string
  createdAt: string
  state: CaseState
}

/**
 * Bytes that were observed, by place and digest.
 */
export interface SourceRecord {
  version: 1
  sourceId: string
  uri: string
  contentDigest: string
  owner?: string
  kind: SourceKind
  observedAt: string
  policyVersion?: string
  retention: RetentionClass
}

/**
 * A claim and the source that it rests on.
 */
export interface EvidenceRecord {
  version: 1
  evidenceId: string
  caseId: string
  claim: string
  claimType: ClaimType
  sourceId: string
  observedAt: string
  confidenceReason: string
  verification: Verification
}

/**
 * Work for a model, with what it may read and write. Alone in a file, it is a contract.
 */
export interface TaskRecord {
  version: 1
  taskId: string
  caseId: string
  role: TaskRole
  goal: string
  workspaceRef?: string
  readRefs: string[]
  writablePaths?: string[]
  capability: TaskCapability
  acceptanceChecks: string[]
  deadline?: string
  costBudgetUsd?: number
  provenanceRequired: boolean
  outputSchemaVersion: number
}

/**
 * A person's decision on the result of a task.
 */
export interface ApprovalRecord {
  version: 1
  approvalId: string
  caseId: string
  taskId: string
  effect: string
  payloadDigest: string
  decision: ApprovalDecision
  decidedBy: 'human'
  decidedAt: string
  rationale?: string
  attestation?: Attestation
}

/**
 * A person's statement that one snapshot of the policy allows testing one asset.
 */
export interface ConfirmationRecord {
  version: 1
  confirmationId: string
  caseId: string
  confirmedBy: 'human'
  confirmedAt: string
  policySnapshotId: string
  asset: string
  statement: string
  attestation?: Attestation
}

/**
 * A search for earlier reports of the same problem.
 */
export interface DuplicateSearchRecord {
  version: 1
  searchId: string
  caseId: string
  searchedAt: string
  surfaceCovered: string
  similarityCaveat: string
  matchedCaseIds: string[]
  performedBy: 'human'
  attestation?: Attestation
}

/**
 * A person's level for one ranking factor.
 */
export interface AssessmentRecord {
  version: 1
  assessmentId: string
  caseId: string
  factor: AssessedFactor
  level: AssessedLevel
  basis: string
  refId: string
  assessedBy: 'human'
  assessedAt: string
  attestation?: Attestation
}

/**
 * What became of a case.
 */
export interface OutcomeRecord {
  version: 1
  outcomeId: string
  caseId: string
  disposition: Disposition
  recordedBy: 'human'
  recordedAt: string
  receiptReference?: string
  rationale?: string
  actualCostUsd?: {
    amount: number
    source: CostSource
  }
  attestation?: Attestation
}
