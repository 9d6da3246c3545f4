import {existsSync} from 'node:fs'
import {resolve} from 'node:path'
import {CliError, type SlashCommand} from '@terminal221b/contracts'
import {journalPath} from '@terminal221b/kit/journal'
import {handOff} from '../handoff/handoff.ts'

const command: SlashCommand = {
  summary: 'Write a briefing from which another agent can carry on',
  usage: '[FILE]',
  async run(argument, host) {
    const {id, workspace, turns} = host.session.status
    const {state, home} = host.context.directories
    const path = journalPath(state, id)
    if (turns === 0 || !existsSync(path)) throw new CliError('usage', 'There is nothing to hand off yet.')
    const file = argument.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=$|\/)/, () => home)
    // A remote workspace is no place for a local file.
    const output = file ? resolve(workspace.includes('://') ? '.' : workspace, file) : undefined
    const {markdown} = await handOff({id, path}, output, host.context)
    host.show(output ? `Wrote ${output}` : markdown.trimEnd())
  },
}

export default command
