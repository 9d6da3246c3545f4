import {type Command, counted, lines} from '@terminal221b/contracts'
import type {SessionsDeleteInput, SessionsDeleteResult} from '@terminal221b/contracts/commands/sessions-delete'
import {deleteSession, findSession} from '../history/catalogue.ts'

const command: Command<SessionsDeleteInput, SessionsDeleteResult> = {
  async run({session}, {directories, workspace, signal}) {
    const {id, subagents = []} = findSession(directories.state, session, workspace.root)
    const children = subagents.map((subagent) => subagent.id)
    await deleteSession(directories.state, id, signal, children)
    return {sessionId: id, deleted: true, subagents: children}
  },
  render: ({sessionId, subagents: {length}}) =>
    lines([
      `Deleted ${sessionId}${length > 0 ? ` and the ${length > 1 ? 'journals' : 'journal'} of ${counted(length, 'subagent')}` : ''}.`,
    ]),
}

export default command
