import {type Command, lines, oneLine} from '@terminal221b/contracts'
import type {SecurityShowInput, SecurityShowResult} from '@terminal221b/contracts/commands/security-show'
import {jsonText} from '@terminal221b/kit/json'
import {writeOutputFile} from '@terminal221b/kit/storage'
import {paint} from '@terminal221b/kit/terminal'
import {formatOf} from '../reports/deliver.ts'
import {findingPage} from '../reports/html/finding-page.ts'
import {showFinding} from '../show/show-finding.ts'
import {shownText} from '../show/text.ts'

function documentIn(format: string, result: SecurityShowResult): string {
  return format === 'html'
    ? findingPage(result)
    : format === 'json'
      ? jsonText(result)
      : paint(shownText(result), false)
}

const command: Command<SecurityShowInput, SecurityShowResult> = {
  async run(input, context) {
    const format = formatOf(input, context)
    const result = await showFinding(input, context)
    if (input.output) writeOutputFile(input.output, documentIn(format, result))
    else if (format === 'html') context.terminal.data(findingPage(result))
    return result
  },

  render: (result, {output, format}) =>
    output ? lines([`Wrote ${oneLine(output)}`]) : format === 'html' ? '' : shownText(result),
}

export default command
