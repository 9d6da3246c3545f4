import {isatty} from 'node:tty'
import type {Command} from '@terminal221b/contracts'
import type {ChatInput, ChatResult} from '@terminal221b/contracts/commands/chat'
import {isComplete, runHeadless} from '../headless.ts'
import {canDraw, launch} from '../ui/launch.ts'

/** Only a headless turn has a result. */
const command: Command<ChatInput, ChatResult | undefined> = {
  async run(input, context) {
    if (!canDraw(context)) return runHeadless({...input, format: 'text', stdin: !input.prompt && !isatty(0)}, context)
    await launch('chat', 'scrollback', input, context)
    return undefined
  },
  outcome: (result) => (!result || isComplete(result) ? 'done' : 'refused'),
}

export default command
