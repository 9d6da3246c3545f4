import {type Command, lines, oneLine, outcomeOfPatch} from '@terminal221b/contracts'
import type {
  AgentsInstallHookInput,
  AgentsInstallHookResult,
} from '@terminal221b/contracts/commands/agents-install-hook'
import {installHook} from '../hook/install.ts'

function endingOf({status, path}: AgentsInstallHookResult, {remove}: AgentsInstallHookInput): string {
  const file = oneLine(path)
  const proof = 'Start Claude Code anew. Once it has used a tool, terminal221b agents list shows the hook as fired.'
  return {
    applied: remove ? `Removed the hook from ${file}.` : `Added the hook to ${file}.\n${proof}`,
    unchanged: `Nothing to write: the hook is ${remove ? 'not' : 'already'} in ${file}.`,
    previewed: 'Nothing was written.',
    declined: 'Cancelled. Nothing was written.',
    unapproved:
      'Nothing was written: there is no terminal to type APPLY at. Pass --yes to approve, or --dry-run to look.',
  }[status]
}

const command: Command<AgentsInstallHookInput, AgentsInstallHookResult> = {
  async run(input, context) {
    const result = await installHook(input, context)
    if (!context.terminal.json) context.terminal.note(lines([endingOf(result, input)]))
    return result
  },
  outcome: outcomeOfPatch,
}

export default command
