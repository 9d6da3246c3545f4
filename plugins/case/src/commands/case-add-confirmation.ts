import {CliError, type Command, oneLine} from '@terminal221b/contracts'
import type {CaseAddConfirmationInput} from '@terminal221b/contracts/commands/case-add-confirmation'
import type {CaseEdit} from '@terminal221b/contracts/records/case-edit'
import {normaliseAsset} from '@terminal221b/kit/scope'
import {editBundle, renderEdit} from '../authoring/edit.ts'
import {completed} from '../authoring/questions.ts'

export default {
  run: (input, context) =>
    editBundle(input, context, async (draft) => {
      const {caseId, assetOriginal, policySnapshotId} = draft.subject()
      const asset = normaliseAsset(assetOriginal)
      if (asset.status !== 'exact') {
        throw new CliError(
          'invalid_input',
          `The case's asset is ${asset.status}, and only one exact URL can be confirmed.`,
          ['Name one with: terminal221b case update PATH --asset URL'],
        )
      }
      const ask = oneLine(`What in ${policySnapshotId} allows testing ${asset.canonical}?`)
      const {statement} = await completed(input, {statement: {ask}}, context.terminal)
      draft.addSigned('confirmations', 'confirmation', {
        caseId,
        confirmedBy: 'human',
        confirmedAt: draft.at,
        policySnapshotId,
        asset: asset.canonical,
        statement,
      })
    }),
  render: renderEdit,
} satisfies Command<CaseAddConfirmationInput, CaseEdit>
