import {CliError, type Command} from '@terminal221b/contracts'
import type {CaseAddAssessmentInput} from '@terminal221b/contracts/commands/case-add-assessment'
import type {CaseEdit} from '@terminal221b/contracts/records/case-edit'
import {editBundle, renderEdit} from '../authoring/edit.ts'
import {completed} from '../authoring/questions.ts'
import {Lookup} from '../bundle/lookup.ts'
import {rateCase} from '../dossier/factors.ts'
import {DEFAULT_POLICY_MAX_AGE_DAYS} from '../dossier/eligibility.ts'

const QUESTIONS = {
  factor: {ask: 'What are you rating?', choices: ['impact_fit', 'novelty', 'effort', 'reward_fit']},
  level: {ask: 'At what level?', choices: ['low', 'medium', 'high']},
  basis: {ask: 'Why?'},
}

export default {
  run: (input, context) =>
    editBundle(input, context, async (draft) => {
      const {bundle} = draft
      const subject = draft.subject()
      const {caseId, programId} = subject
      const {factor, level, basis} = await completed(input, QUESTIONS, context.terminal)
      const lastSearch = bundle.duplicateSearches.findLast((search) => search.caseId === caseId)
      const refId = input.ref ?? (factor === 'novelty' ? lastSearch?.searchId : programId)
      if (refId === undefined) {
        throw new CliError('not_found', 'Novelty rests on a search, and the case has none.', [
          'Record one with: terminal221b case add search',
        ])
      }
      const others = bundle.assessments.filter((other) => other.caseId !== caseId || other.factor !== factor)
      if (others.length < bundle.assessments.length && !input.replace) {
        throw new CliError(
          'already_exists',
          `The case has an assessment of ${factor}, and with two neither would apply.`,
          ['Add --replace.'],
        )
      }
      bundle.assessments = others
      draft.addSigned('assessments', 'assessment', {
        caseId,
        factor,
        level,
        basis,
        refId,
        assessedBy: 'human',
        assessedAt: draft.at,
      })

      const {unapplied} = rateCase(subject, new Lookup(bundle), {
        now: new Date(),
        policyMaxAgeDays: DEFAULT_POLICY_MAX_AGE_DAYS,
      })
      const cause = unapplied.find(({assessment}) => assessment.factor === factor)?.cause
      if (cause) context.terminal.warn(`The ranking will not apply this assessment. ${cause}`)
    }),
  render: renderEdit,
} satisfies Command<CaseAddAssessmentInput, CaseEdit>
