import {counted} from '@terminal221b/contracts'
import type {Readers} from '../draft.ts'
import {code, list} from '../markdown.ts'
import {WRITE_APPROVALS} from '../wording.ts'

export const HISTORY_READERS: Readers = {
  'history.pruned'({before, sessions, approval}, {summary}, line) {
    const subject = `deleting ${counted(sessions.length, 'session')}`
    summary.actions.push({line, subject, decision: 'approved', how: WRITE_APPROVALS[approval.how]})
    return [`Approved: ${subject} from before ${code(before)}`, list(sessions.map(code))]
  },
}
