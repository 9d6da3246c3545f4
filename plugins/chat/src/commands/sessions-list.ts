import {type Command, lines, styled} from '@terminal221b/contracts'
import type {SessionsListInput, SessionsListResult} from '@terminal221b/contracts/commands/sessions-list'
import {table} from '@terminal221b/kit/terminal'
import {conversations} from '../history/catalogue.ts'
import {ageOf, shortened} from '../text/display.ts'

const HEADINGS = ['Session', 'Used', 'Turns', 'Subagents', 'Name', 'Workspace', 'First prompt']
const TITLE_LENGTH = 50

const command: Command<SessionsListInput, SessionsListResult> = {
  run({all, limit}, {directories, workspace}) {
    const sessions = [...conversations(directories.state, all ? undefined : workspace.root)]
    return {sessions: sessions.slice(0, limit), total: sessions.length}
  },
  render({sessions, total}, {all}) {
    if (total === 0)
      return lines([
        all ? 'There are no sessions yet.' : 'This workspace has no sessions. --all lists those of others.',
      ])
    const rows = sessions.map((session) => [
      styled('cyan', session.id),
      ageOf(session),
      String(session.turns),
      String(session.subagents?.length ?? ''),
      session.name ?? '',
      all ? session.workspace : '',
      shortened(session.title, TITLE_LENGTH),
    ])
    const more = total - sessions.length
    return [table(HEADINGS, rows), more > 0 ? lines([styled('dim', `and ${more} more (raise --limit)`)]) : '']
  },
}

export default command
