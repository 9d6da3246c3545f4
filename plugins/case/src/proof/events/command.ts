import type {Readers} from '../draft.ts'
import {block, code, list} from '../markdown.ts'
import {COMMAND_APPROVALS, COMMAND_REFUSALS, commandEnding, containment} from '../wording.ts'

export const COMMAND_READERS: Readers = {
  'command.refused'({command, by, reasons}, {summary}, line) {
    const reason = reasons.join(' ') || undefined
    summary.actions.push({line, subject: command, decision: 'denied', how: COMMAND_REFUSALS[by], reason})
    return ['Command refused', block(command), `Why: ${COMMAND_REFUSALS[by]}.${reason ? ` ${code(reason)}` : ''}`]
  },
  'command.started'({id, command, cwd, risk, approvedBy, sandboxed, network, savedRules = []}, draft, line) {
    const started = {line, command, cwd, risk, approvedBy, sandboxed, network}
    draft.summary.commands.push(started)
    draft.commands.set(id, started)
    if (!sandboxed)
      draft.caveat('A command ran without a sandbox, so it may have done anything that the user could', line)
    else if (network) draft.caveat('A command had the network, and what it sent is not recorded', line)
    return [
      `Command ${id} started`,
      block(command),
      list([
        `Allowed by: ${COMMAND_APPROVALS[approvedBy]}`,
        `Rated ${risk} risk; ${containment(started)}; in ${code(cwd)}`,
        ...savedRules.map((rule) => `Saved as an allow rule: ${code(rule)}`),
      ]),
    ]
  },
  'command.finished'({id, status, ended, observed, observedCount, warnings, unwatched, output = ''}, draft, line) {
    const started = draft.commands.get(id)
    if (started) Object.assign(started, {status, ended})
    else draft.caveat('A command ended whose start is not in the journal', line)
    const during = started?.command ?? 'an unrecorded command'
    for (const change of observed) draft.summary.observed.push({line, ...change, during})
    if (unwatched) draft.caveat('No files were compared around a command, so what it changed is unknown', line)
    if (observedCount > observed.length) draft.caveat('A command changed more files than the journal lists', line)
    if (warnings.length > 0)
      draft.caveat('A command made or replaced a protected path; the transcript says what was done about it', line)
    return [
      `Command ${id} ended: ${commandEnding({status, ended})}`,
      block(output),
      list([
        ...observed.map(({path, status}) => `Seen to be ${status}: ${code(path)}`),
        ...warnings.map((warning) => `Warning: ${code(warning)}`),
      ]),
    ]
  },
}
