import type {Command} from '@terminal221b/contracts'
import type {CaseNewInput} from '@terminal221b/contracts/commands/case-new'
import type {CaseEdit} from '@terminal221b/contracts/records/case-edit'
import {readScope} from '@terminal221b/kit/scope'
import {editBundle, renderEdit} from '../authoring/edit.ts'
import {completed} from '../authoring/questions.ts'
import {applyTerms, ASSET_QUESTION, statesTerms, termsQuestions} from '../authoring/terms.ts'

/** The program and the end of the asset's path, in a form that can also name the store's entry. */
function usualId(programId: string, asset: string): string {
  const leaf = URL.parse(asset)?.pathname.split('/').findLast(Boolean)
  const words = `${programId} ${leaf ?? ''}`.toLowerCase().match(/[a-z0-9]+/g)
  return words?.join('-').slice(0, 100) ?? 'case'
}

export default {
  run: (input, context) =>
    editBundle({...input, create: true}, context, async (draft) => {
      const {programs} = draft.bundle
      // Terms that come without --program may be another program's, and must not replace those of the only one.
      const implied = input.scope
        ? readScope(input.scope).program
        : programs.length === 1 && !statesTerms(input)
          ? programs[0]?.programId
          : undefined
      const given = {...input, program: input.program?.trim() ?? implied}
      // A script is told of every missing flag at once. A person first says which program it is.
      const terms = context.terminal.interactive ? {} : termsQuestions(draft, given.program, given)
      const questions = {
        objective: {ask: 'What do you want to find out?'},
        asset: ASSET_QUESTION,
        program: {ask: 'What is a short id for the program?'},
      }
      const {objective, asset, program} = await completed(given, {...questions, ...terms}, context.terminal)
      const policySnapshotId = await applyTerms(draft, program, input)
      const usual = usualId(program, asset)
      draft.caseId = input.id ?? (draft.has(usual) ? draft.freeId(usual, 2) : usual)
      draft.add('cases', draft.caseId, {
        objective,
        programId: program,
        assetOriginal: asset,
        assetType: input.assetType,
        policySnapshotId,
        createdAt: draft.at,
        state: 'research',
      })
    }),
  render: renderEdit,
} satisfies Command<CaseNewInput, CaseEdit>
