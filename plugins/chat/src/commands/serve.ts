import type {Command} from '@terminal221b/contracts'
import type {ServeInput, ServeResult} from '@terminal221b/contracts/commands/serve'
import {serve} from '../serve/server/serve.ts'
import {dropOwnVariables} from '../serve/setup.ts'

const command: Command<ServeInput, ServeResult> = {
  async run(_, context) {
    dropOwnVariables(process.env)
    // The folder that it was started in may be removed or unmounted long before it ends.
    process.chdir('/')
    const socket = await serve(context)
    context.terminal.note('Stopped.\n')
    return {socket}
  },
}

export default command
