import type {Readers} from '../draft.ts'
import {block, code, list} from '../markdown.ts'
import {TURN_ENDINGS} from './agent.ts'

const CHANGES = {
  write: 'changed files through the write gate',
  command: 'ran a command, during which these files were seen to change',
  memory: 'changed a note, outside the workspace',
}

export const SUBAGENT_READERS: Readers = {
  'session.delegated'({parent, name, role, worktree}, draft, line) {
    draft.summary.parent = parent
    draft.summary.linkedSessions.push({line, sessionId: parent, relation: 'this session is its subagent'})
    const place = worktree ? ' Its reads, edits and commands were in a throw-away copy of the workspace.' : ''
    return [`Subagent ${code(name)} of ${code(parent)}`, `Its role, ${role}, holds on top of the mode.${place}`]
  },
  'subagent.started'({sessionId, name, role, model, task}, {summary}, line) {
    summary.subagents.push({line, sessionId, name, role, model, task, changed: []})
    return [`Subagent ${code(name)} started`, `Session ${code(sessionId)}: ${role}, on ${code(model)}.`, block(task)]
  },
  'subagent.changed'({sessionId, name, through, paths, unlisted}, {summary}) {
    const subagent = summary.subagents.find((each) => each.sessionId === sessionId)
    if (subagent) subagent.changed = [...new Set([...subagent.changed, ...paths])]
    const more = unlisted ? [`and ${unlisted} more`] : []
    return [`Subagent ${code(name)} ${CHANGES[through]}`, list([...paths.map((path) => code(path)), ...more])]
  },
  'subagent.finished'({sessionId, name, ended, report, head}, {summary}) {
    const subagent = summary.subagents.find((each) => each.sessionId === sessionId)
    if (subagent) Object.assign(subagent, {ended, head})
    return [`Subagent ${code(name)} ${TURN_ENDINGS[ended]}`, block(report)]
  },
}
