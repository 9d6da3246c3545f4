import {oneLine, styled, type SlashCommand} from '@terminal221b/contracts'
import {contextListing} from '../ask/context-listing.ts'
import {stacked} from '../text/display.ts'
import {contextLine} from './shared/figures.ts'
import {inSessionWorkspace} from './shared/session-run.ts'

const command: SlashCommand = {
  summary: 'Show what the model has, and what a request would bring',
  usage: '[REQUEST]',
  async run(prompt, host) {
    const {context, files} = await host.session.usage()
    const given =
      files.length > 0 ? [styled('bold', 'Given to the model whole'), ...files.map((path) => `  ${oneLine(path)}`)] : []
    if (!prompt && context.messages > 0) return host.show(stacked([contextLine(context), ...given]))
    const selection = await inSessionWorkspace(host, ({outbound}) => outbound.select({prompt}))
    host.show([
      styled('dim', 'The agent reads files as it needs them. This is what /apply and ask choose.\n'),
      contextListing(selection),
    ])
  },
}

export default command
