import type {Command} from '@terminal221b/contracts'
import type {AgentsGateInput, AgentsGateResult} from '@terminal221b/contracts/commands/agents-gate'
import {answerHook} from '../hook/answer.ts'

const command: Command<AgentsGateInput, AgentsGateResult> = {
  async run(_input, context) {
    const answer = await answerHook(context)
    // As data, since escaping it for a terminal could make it invalid JSON, which would let the call run.
    if (answer.hookSpecificOutput) context.terminal.data(`${JSON.stringify(answer)}\n`)
    return answer
  },
}

export default command
