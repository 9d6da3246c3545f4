import {type Command, lines, oneLine, styled} from '@terminal221b/contracts'
import type {ServeStatusInput, ServeStatusResult} from '@terminal221b/contracts/commands/serve-status'
import {table} from '@terminal221b/kit/terminal'
import {serverStatus} from '../serve/client/control.ts'

const HEADINGS = ['Session', 'Name', 'Client', 'Process', 'State', 'Workspace']

const command: Command<ServeStatusInput, ServeStatusResult> = {
  run: (_, context) => serverStatus(context),
  render({running, socket, pid, version, sessions}) {
    if (!running) return 'No server is running.\n'
    const rows = sessions.flatMap(({id, name = '', workspace, clients}) =>
      clients.map((client) => [styled('cyan', id), name, client.command, String(client.pid), client.state, workspace]),
    )
    const heading = lines([oneLine(`Process ${pid} (version ${version}) is serving at ${socket}`)])
    return [heading, rows.length > 0 ? table(HEADINGS, rows) : 'No session is open.\n']
  },
  outcome: ({running}) => (running ? 'done' : 'refused'),
}

export default command
