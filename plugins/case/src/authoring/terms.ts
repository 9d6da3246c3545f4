import {CliError} from '@terminal221b/contracts'
import type {CaseUpdateInput} from '@terminal221b/contracts/commands/case-update'
import type {ScopeManifest} from '@terminal221b/contracts/records/scope'
import {normaliseAsset, parseScope, readScope, urlFlaw} from '@terminal221b/kit/scope'
import {type Draft, fileQuestion} from './draft.ts'
import {completed, type Question} from './questions.ts'

const TERMS_FLAGS = [
  'policy',
  'policyVersion',
  'policyUrl',
  'inScope',
  'outOfScope',
  'scope',
  'programName',
  'paysFor',
  'rewards',
  'rewardCategory',
  'severityRubric',
  'requirement',
  'constraint',
] as const

export type TermsFlags = Pick<CaseUpdateInput, (typeof TERMS_FLAGS)[number]>

export const statesTerms = (flags: TermsFlags): boolean => TERMS_FLAGS.some((name) => flags[name] !== undefined)

function scopeUrlFlaw(url: string): string | undefined {
  const flaw = url.includes('*') ? 'has a wildcard' : urlFlaw(url)
  return flaw && `That URL ${flaw}.`
}

export const ASSET_QUESTION: Question = {
  ask: 'Which URL is the case about?',
  flaw(url) {
    const asset = normaliseAsset(url)
    if (asset.status !== 'exact')
      return `Name one exact URL: ${asset.status === 'wildcard' ? 'it has a wildcard' : asset.reason}.`
  },
}

const POLICY_QUESTION = fileQuestion("Where is the copy that you saved of the program's policy?")
const SCOPE_QUESTIONS = {
  policyUrl: {ask: 'At which URL is the policy published?', flaw: scopeUrlFlaw},
  inScope: {ask: 'Which URLs does it allow you to test?', many: true, flaw: scopeUrlFlaw},
  outOfScope: {ask: 'Which does it exclude?', many: true, optional: true, flaw: scopeUrlFlaw},
}
const PAYS_QUESTION = {ask: 'Which types of asset does it pay for, such as website?', many: true}

/** Nothing that eligibility depends on has a default: a scope taken from the asset would make every case pass. */
export function termsQuestions(
  {bundle}: Draft,
  programId: string | undefined,
  flags: TermsFlags,
): Partial<Record<keyof TermsFlags, Question>> {
  const hasProgram = bundle.programs.some((program) => program.programId === programId)
  const hasScope = flags.scope !== undefined || bundle.scope.some(({program}) => program === programId)
  const isScopeGiven = flags.policyUrl !== undefined && flags.inScope !== undefined
  return {
    ...(!hasProgram && {policy: POLICY_QUESTION}),
    ...(!hasScope && !isScopeGiven && SCOPE_QUESTIONS),
    ...(!hasProgram && {paysFor: PAYS_QUESTION}),
  }
}

function scopeFrom(programId: string, flags: TermsFlags, known?: ScopeManifest): ScopeManifest {
  if (flags.scope === undefined) {
    const {policyUrl = known?.policyUrl, inScope = known?.inScope, outOfScope = known?.outOfScope} = flags
    return parseScope({version: 1, program: programId, policyUrl, inScope, outOfScope}, 'The scope')
  }
  const manifest = readScope(flags.scope)
  if (manifest.program === programId) return manifest
  throw new CliError(
    'invalid_input',
    `${flags.scope} is for the program ${JSON.stringify(manifest.program)}, not ${JSON.stringify(programId)}.`,
  )
}

/** Creates or changes a program's scope manifest, record and snapshot. Returns the snapshot that the program cites. */
export async function applyTerms(draft: Draft, programId: string, given: TermsFlags): Promise<string> {
  const {scope, programs} = draft.bundle
  const flags: TermsFlags = await completed(given, termsQuestions(draft, programId, given), draft.terminal)
  const {policy, policyVersion} = flags
  if (policyVersion && !policy)
    throw new CliError('usage', '--policy-version needs --policy.', ['Name the file that has that version.'])
  const index = scope.findIndex(({program}) => program === programId)
  scope[index === -1 ? scope.length : index] = scopeFrom(programId, flags, scope[index])

  const snapshot = policy && draft.addFile(policy, {kind: 'policy_snapshot', retention: 'case_metadata', policyVersion})
  const stated = {
    displayName: flags.programName,
    bountyAssetTypes: flags.paysFor,
    rewardSchedulePublished: flags.rewards,
    rewardCategoriesPublished: flags.rewardCategory,
    severityRubric: flags.severityRubric,
    reportRequirements: flags.requirement,
    testingConstraints: flags.constraint,
    ...(snapshot && {policySnapshotId: snapshot.sourceId, capturedAt: snapshot.observedAt}),
  }
  const program =
    programs.find((one) => one.programId === programId) ??
    draft.add('programs', programId, {
      displayName: programId,
      policySnapshotId: snapshot ? snapshot.sourceId : '',
      bountyAssetTypes: [],
      rewardSchedulePublished: 'Not recorded',
      rewardCategoriesPublished: [],
      reportRequirements: [],
      testingConstraints: [],
      capturedAt: draft.at,
    })
  return Object.assign(program, withoutUnset(stated)).policySnapshotId
}

export function withoutUnset<Fields extends object>(fields: Fields): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined))
}
