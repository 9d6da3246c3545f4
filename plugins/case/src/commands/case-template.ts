import type {Command} from '@terminal221b/contracts'
import type {CaseTemplateInput} from '@terminal221b/contracts/commands/case-template'
import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import {jsonText} from '@terminal221b/kit/json'
import {templateBundle} from '../bundle/template.ts'

export default {
  run: () => templateBundle(new Date()),
  render: (bundle) => jsonText(bundle),
} satisfies Command<CaseTemplateInput, CaseBundle>
