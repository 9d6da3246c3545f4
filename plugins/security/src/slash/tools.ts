import {lines, type RunContext, styled, type Text, type SlashCommand} from '@terminal221b/contracts'
import {BUILT_IN, isBundled} from '@terminal221b/kit/scanning'

/** Each of our analyzers is named for its program. */
function stateOf(id: string, context: RunContext): Text {
  if (BUILT_IN.includes(id)) return 'built in'
  if (!isBundled(context, id)) return `from ${context.extensions.origin('scanners', id).plugin}`
  const path = context.processes.find(id)
  return path ? [styled('green', 'installed'), styled('dim', `  ${path}`)] : styled('dim', 'not installed')
}

const command: SlashCommand = {
  summary: 'List the scanners, and which analyzers are installed',
  run(_, host) {
    const ids = host.context.extensions.ids('scanners')
    const width = Math.max(...ids.map((id) => id.length)) + 2
    host.show([
      lines(ids.map((id) => [styled('bold', id.padEnd(width)), stateOf(id, host.context)])),
      styled('dim', 'Run an analyzer with: terminal221b security scan --with NAME'),
    ])
  },
}

export default command
