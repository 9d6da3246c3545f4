import type {Command} from '@terminal221b/contracts'
import type {RunInput, RunResult} from '@terminal221b/contracts/commands/run'
import {isComplete, runHeadless} from '../headless.ts'

const command: Command<RunInput, RunResult> = {
  run: runHeadless,
  outcome: (result) => (isComplete(result) ? 'done' : 'refused'),
}

export default command
