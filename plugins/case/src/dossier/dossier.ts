import type {CaseDossierResult, DossierCase, SealReport} from '@terminal221b/contracts/commands/case-dossier'
import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import {normaliseAsset} from '@terminal221b/kit/scope'
import {linkProblems} from '../bundle/links.ts'
import {Lookup} from '../bundle/lookup.ts'
import {ageInDays, instantOf} from '../bundle/time.ts'
import type {EligibilityOptions} from './eligibility.ts'
import {rankCases, type RankedCase} from './ranking.ts'

export const QUESTION = 'Which cases may go ahead, in what order, and what holds the others back?'
export const LIMITS = [
  'Nothing was fetched or tested. Every statement here comes from the bundle.',
  "No source was read, so its digest is the bundle's own claim. The case store checks local sources.",
  'A signature shows which key signed a record. It does not show when, or that the record is true.',
  'An eligible case has its records in order. Only the program can give permission to test.',
  'The order has no weights and no total, and does not predict a reward.',
]

export interface DossierOptions extends EligibilityOptions {
  readonly storeRoot?: string
  readonly seal: SealReport
}

export interface Dossier extends DossierOptions {
  readonly lookup: Lookup
  readonly problems: string[]
  readonly cases: RankedCase[]
  readonly queue: RankedCase[]
}

export function compileDossier(bundle: CaseBundle, options: DossierOptions): Dossier {
  const lookup = new Lookup(bundle)
  return {...options, lookup, problems: linkProblems(bundle, lookup), ...rankCases(lookup, options)}
}

function caseReport(
  {subject, verdict, factors, rank}: RankedCase,
  {lookup, now, policyMaxAgeDays}: Dossier,
): DossierCase {
  const {caseId, objective, programId, assetOriginal, assetType, state, policySnapshotId} = subject
  const snapshot = lookup.find('sources', policySnapshotId)
  return {
    rank,
    caseId,
    objective,
    programId,
    asset: {...normaliseAsset(assetOriginal), original: assetOriginal},
    assetType,
    state,
    policySnapshotId,
    policyVersion: snapshot?.policyVersion,
    policyAgeDays: snapshot ? ageInDays(snapshot.observedAt, now) : null,
    policyMaxAgeDays,
    ...verdict,
    confirmations: lookup.ofCase('confirmations', caseId).map((record) => {
      const {confirmationId, confirmedAt, asset, policySnapshotId, statement, attestation} = record
      return {
        confirmationId,
        confirmedAt,
        asset,
        policySnapshotId,
        statement,
        signed: attestation !== undefined,
        keyId: attestation?.keyId,
      }
    }),
    evidence: lookup.ofCase('evidence', caseId).map((record) => {
      const {evidenceId, claim, claimType, verification, sourceId, observedAt} = record
      return {evidenceId, claim, claimType, verification, sourceId, observedAt}
    }),
    factors,
  }
}

export function dossierReport(dossier: Dossier): CaseDossierResult {
  const {now, policyMaxAgeDays, storeRoot, seal, problems, lookup} = dossier
  return {
    version: 2,
    operatorQuestion: QUESTION,
    now: instantOf(now),
    policyMaxAgeDays,
    signatureTrust: dossier.keys ? 'trusted-store' : 'no-store',
    storeRoot,
    seal: {status: seal.status, keyId: seal.keyId, detail: seal.detail},
    provenance: {ok: problems.length === 0, problems},
    cases: dossier.cases.map((ranked) => caseReport(ranked, dossier)),
    sources: lookup.bundle.sources.map(({sourceId, uri, observedAt, policyVersion, contentDigest}) => ({
      sourceId,
      uri,
      observedAt,
      policyVersion,
      contentDigest,
      digestStatus: 'declared',
    })),
    notDoing: LIMITS,
  }
}
