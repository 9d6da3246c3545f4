import type {SlashCommand} from '@terminal221b/contracts'
import {writeExport} from '@terminal221b/kit/storage'
import {markdownOf} from '../history/markdown.ts'
import {pathFrom, required} from './shared/arguments.ts'

const command: SlashCommand = {
  summary: 'Write this conversation as Markdown',
  usage: 'FILE',
  async run(argument, host) {
    const {session} = host
    const path = pathFrom(required(argument, '/export FILE'), host)
    const {status} = session
    const subagents = status.subagents.map(({sessionId: id, name}) => ({id, name}))
    writeExport(path, markdownOf({...status, model: status.settings.model, subagents}, await session.transcript()))
    host.show(`Wrote ${path}`)
  },
}

export default command
