import {counted, lines, oneLine, styled, type Text} from '@terminal221b/contracts'
import type {McpServerStatus} from '@terminal221b/contracts/commands/mcp-list'
import type {McpListedTool} from '@terminal221b/contracts/records/mcp-tools'
import {table} from '@terminal221b/kit/terminal'
import {shortened} from '../text/display.ts'
import {type Definition, offeredName, permissionOf} from './definition.ts'

const DESCRIPTION_LENGTH = 40
const STATE_STYLES = {ready: 'green', failed: 'red', starting: 'yellow', idle: 'dim', disabled: 'dim'} as const

export function statusOf(
  definition: Definition,
  {state, problem}: Pick<McpServerStatus, 'state' | 'problem'>,
  listed: readonly McpListedTool[] = [],
): McpServerStatus {
  const {name, transport, endpoint} = definition
  const tools = listed.map((tool) => ({
    name: tool.name,
    offeredAs: offeredName(name, tool.name),
    description: tool.description,
    permission: permissionOf(definition, tool.name),
    problem: tool.problem,
  }))
  const unknownTools =
    state === 'ready'
      ? Object.keys(definition.tools ?? {}).filter((named) => !listed.some((tool) => tool.name === named))
      : []
  return {name, transport, endpoint, state, problem, tools, unknownTools}
}

function serverText({name, transport, endpoint, state, problem, tools, unknownTools}: McpServerStatus): Text {
  const rows = tools.map((tool) => [
    tool.name,
    tool.problem ? styled('red', 'unusable') : tool.permission,
    tool.problem ?? shortened(tool.description, DESCRIPTION_LENGTH),
  ])
  return [
    lines([
      [
        styled('bold', name),
        '  ',
        styled(STATE_STYLES[state], state),
        tools.length > 0 ? `, ${counted(tools.length, 'tool')}` : '',
      ],
      styled('dim', `${transport === 'stdio' ? 'stdio, not sandboxed' : 'http'}: ${oneLine(endpoint)}`),
      ...(problem ? [oneLine(problem)] : []),
      ...unknownTools.map((tool) =>
        styled('yellow', `The config names ${oneLine(tool)}, which this server does not have.`),
      ),
    ]),
    rows.length > 0 ? table(['Tool', 'Permission', 'Description'], rows) : '',
  ]
}

export function statusText(servers: readonly McpServerStatus[]): Text {
  if (servers.length === 0) return lines(['There are no MCP servers. Add one under mcp.servers in the config.'])
  return servers.map((server, index) => [index > 0 ? '\n' : '', serverText(server)])
}
