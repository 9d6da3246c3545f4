import type {Command} from '@terminal221b/contracts'
import type {ServeStopInput, ServeStopResult} from '@terminal221b/contracts/commands/serve-stop'
import {stopServer} from '../serve/client/control.ts'

const command: Command<ServeStopInput, ServeStopResult> = {
  run: (_, context) => stopServer(context),
  render: ({stopped, pid}) => (stopped ? `Stopped the server (process ${pid}).\n` : 'No server is running.\n'),
}

export default command
