import type {Command} from '@terminal221b/contracts'
import type {
  InspectInput,
  InspectionCounts,
  InspectionSummary,
  InspectResult,
} from '@terminal221b/contracts/commands/inspect'
import {jsonText} from '@terminal221b/kit/json'
import {inspect} from '../inspect/inspect.ts'

function countsOf({sessionId, objective, checks}: InspectionSummary): InspectionCounts {
  const passedChecks = checks.filter(({passed}) => passed).length
  return {sessionId, objective, passedChecks, failedChecks: checks.length - passedChecks}
}

const command: Command<InspectInput, InspectResult> = {
  async run({fixture, output, summaryOnly}, context) {
    const summary = await inspect(fixture, output, context)
    const result = summaryOnly ? countsOf(summary) : summary
    context.terminal.data(jsonText(result))
    return result
  },
  outcome: (result) => (('checks' in result ? countsOf(result) : result).failedChecks > 0 ? 'found' : 'done'),
}

export default command
