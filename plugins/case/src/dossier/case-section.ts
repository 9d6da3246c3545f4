import {counted} from '@terminal221b/contracts'
import type {CaseRecord} from '@terminal221b/contracts/records/case-bundle'
import {normaliseAsset} from '@terminal221b/kit/scope'
import {ageInDays} from '../bundle/time.ts'
import {explainSignature, type Signable, type SignableArray, signatureStatus} from '../signing/attestation.ts'
import {type Block, code, type Item, listSection, type Phrase, separated} from './document.ts'
import type {Dossier} from './dossier.ts'
import {BLOCK_CODES, REVIEW_CODES} from './eligibility.ts'
import type {RankedCase} from './ranking.ts'

export const VERDICTS = {
  eligible: {label: 'ELIGIBLE', tone: 'good'},
  review: {label: 'REVIEW', tone: 'wary'},
  blocked: {label: 'BLOCKED', tone: 'bad'},
  not_evaluated: {label: 'NOT EVALUATED', tone: 'bad'},
} as const

const optional = (name: string, value: Phrase | undefined): Phrase[] =>
  value === undefined ? [] : [[name, ': ', value]]

function assetPhrase(original: string): Phrase {
  const asset = normaliseAsset(original)
  if (asset.status === 'wildcard') return [code(original), ' (wildcard)']
  if (asset.status === 'ambiguous') return [code(original), ` (ambiguous: ${asset.reason})`]
  return [code(asset.canonical), asset.canonical === original ? '' : [', written ', code(original)]]
}

function snapshotPhrase(id: string, {lookup, now}: Dossier): Phrase {
  const snapshot = lookup.find('sources', id)
  if (!snapshot) return [code(id), ', which is not in the bundle']
  const {policyVersion, observedAt} = snapshot
  const age = ageInDays(observedAt, now)
  const when = age < 0 ? 'in the future' : `${counted(age, 'day')} old`
  return [code(id), policyVersion ? [', version ', policyVersion] : '', `, observed ${observedAt} (${when})`]
}

function evidenceItems({caseId}: CaseRecord, {lookup}: Dossier): Item[] {
  return lookup.ofCase('evidence', caseId).map((evidence) => {
    const source = lookup.find('sources', evidence.sourceId)
    const place = source
      ? [' at ', code(source.uri), ', declared as ', code(source.contentDigest)]
      : ', which is not in the bundle'
    return {
      text: [code(evidence.evidenceId), ': ', evidence.claim],
      details: [
        [
          `${evidence.claimType}, ${evidence.verification}, observed ${evidence.observedAt}: `,
          evidence.confidenceReason,
        ],
        ['Source ', code(evidence.sourceId), place],
      ],
    }
  })
}

function signedSections({caseId}: CaseRecord, {lookup, keys}: Dossier): Block[] {
  const stamp = (array: SignableArray, record: Signable, at: string): Phrase => {
    const status = signatureStatus(array, record, keys)
    if (status === 'unknown-key' && !keys) return `${at}, signature not checked`
    const words = explainSignature(status, record)
    return [`${at}, `, status === 'signed' ? words : [{label: status, tone: 'bad'}, words.slice(status.length)]]
  }
  const confirmations = lookup.ofCase('confirmations', caseId).map((record) => ({
    text: [code(record.confirmationId), ': ', record.statement],
    details: [
      ['For ', code(record.asset), ' under ', code(record.policySnapshotId)],
      stamp('confirmations', record, record.confirmedAt),
    ],
  }))
  const searches = lookup.ofCase('duplicateSearches', caseId).map((record) => ({
    text: [code(record.searchId), ': ', record.surfaceCovered],
    details: [
      ['Matched: ', record.matchedCaseIds.length > 0 ? separated(record.matchedCaseIds.map(code), ', ') : 'nothing'],
      ['Caveat: ', record.similarityCaveat],
      stamp('duplicateSearches', record, record.searchedAt),
    ],
  }))
  const assessments = lookup.ofCase('assessments', caseId).map((record) => ({
    text: [code(record.assessmentId), `: ${record.factor} is ${record.level}`],
    details: [[record.basis, ' (', code(record.refId), ')'], stamp('assessments', record, record.assessedAt)],
  }))
  const approvals = lookup.ofCase('approvals', caseId).map((record) => ({
    text: [code(record.approvalId), `: ${record.decision}: `, record.effect],
    details: [
      ['Task ', code(record.taskId), ', payload ', code(record.payloadDigest)],
      ...optional('Rationale', record.rationale),
      stamp('approvals', record, record.decidedAt),
    ],
  }))
  const outcomes = lookup.ofCase('outcomes', caseId).map((record) => ({
    text: [code(record.outcomeId), `: ${record.disposition}`],
    details: [
      ...optional('Receipt', record.receiptReference),
      ...optional('Rationale', record.rationale),
      ...optional(
        'Cost',
        record.actualCostUsd && `${record.actualCostUsd.amount} USD (${record.actualCostUsd.source})`,
      ),
      stamp('outcomes', record, record.recordedAt),
    ],
  }))
  return [
    ...listSection(4, 'Confirmations', confirmations),
    ...listSection(4, 'Duplicate searches', searches),
    ...listSection(4, 'Assessments', assessments),
    ...listSection(4, 'Approvals', approvals),
    ...listSection(4, 'Outcomes', outcomes),
  ]
}

export function caseSection({subject, verdict, factors, unapplied, rank}: RankedCase, dossier: Dossier): Block[] {
  const program = dossier.lookup.find('programs', subject.programId)
  const reason = verdict.notEvaluatedReason
  return [
    {
      kind: 'heading',
      level: 3,
      text: [code(subject.caseId), ' ', VERDICTS[verdict.eligibility]],
      anchor: rank < 0 ? undefined : `rank-${rank + 1}`,
    },
    {
      kind: 'fields',
      fields: [
        ['Objective', subject.objective],
        ['Program', program ? [program.displayName, ' (', code(subject.programId), ')'] : code(subject.programId)],
        ['Asset', assetPhrase(subject.assetOriginal)],
        ['Asset type', subject.assetType],
        ['State', subject.state],
        ['Policy snapshot', snapshotPhrase(subject.policySnapshotId, dossier)],
      ],
    },
    ...listSection(4, 'Not evaluated', reason === undefined ? [] : [{text: reason}]),
    ...listSection(
      4,
      'Blocked by',
      verdict.blocked.map((name) => ({text: [code(name), ': ', BLOCK_CODES[name]]})),
    ),
    ...listSection(
      4,
      'Awaiting review',
      verdict.awaiting.map((name) => ({text: [code(name), ': ', REVIEW_CODES[name]]})),
    ),
    {kind: 'heading', level: 4, text: 'Factors'},
    {
      kind: 'table',
      columns: ['Factor', 'Level', 'Basis', 'Record'],
      rows: factors.map(({factor, level, basis, refId}) => [
        factor,
        level,
        basis,
        refId === undefined ? '' : code(refId),
      ]),
    },
    ...listSection(
      4,
      'Assessments not applied',
      unapplied.map(({assessment, cause}) => ({
        text: [code(assessment.assessmentId), ` (${assessment.factor}): ${cause}`],
      })),
    ),
    ...listSection(4, 'Evidence', evidenceItems(subject, dossier)),
    ...signedSections(subject, dossier),
  ]
}
