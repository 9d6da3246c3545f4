import {type Command, lines, oneLine, styled, type Text} from '@terminal221b/contracts'
import type {AgentsListInput, AgentsListResult, ListedAgent} from '@terminal221b/contracts/commands/agents-list'
import {table} from '@terminal221b/kit/terminal'
import {listAgents} from '../listing/list-agents.ts'

function gateText({gate, firedAt = '', problem}: ListedAgent): Text {
  if (gate !== 'fired') return gate === 'unproven' ? styled('yellow', 'not fired here yet') : 'none'
  return styled(problem ? 'yellow' : 'green', `fired ${firedAt.slice(0, 16).replace('T', ' ')} UTC`)
}

function setUpText({via, command = '', settings = []}: ListedAgent): Text {
  if (via === 'hook') return settings.join(', ') || styled('dim', 'terminal221b agents install-hook')
  return via === 'acp' ? command : styled('dim', 'terminal221b agents import FILE')
}

const command: Command<AgentsListInput, AgentsListResult> = {
  run: async (_input, context) => ({agents: await listAgents(context)}),

  render: ({agents}) => [
    table(
      ['AGENT', 'VIA', 'GATE', 'SET UP BY'],
      agents.map((agent) => [agent.name, agent.via, gateText(agent), setUpText(agent)]),
    ),
    lines(agents.flatMap(({name, problem}) => (problem ? [styled('yellow', `${name}: ${oneLine(problem)}`)] : []))),
    agents.some(({via}) => via === 'acp')
      ? ''
      : lines(['', 'Add an ACP agent with: terminal221b config set agents.NAME.command PROGRAM']),
  ],
}

export default command
