import {type SlashCommand, type SlashHost} from '@terminal221b/contracts'
import {isRemoteAddress} from '@terminal221b/kit/remote'
import {standingGrants} from '@terminal221b/kit/sandbox'
import {chosen} from './shared/arguments.ts'

const DETAILS = {
  standard: 'hides credentials',
  strict: 'shows only the workspace and the toolchain',
  network: 'let commands use the network',
  'no-network': 'cut commands off from the network',
  revoke: 'take back the hosts and paths granted for this session',
}

const SOURCES = {user: 'once', session: 'for this session', project: 'in sandbox.workspaces', config: 'in the config'}

function describe({session, context}: SlashHost): string {
  const {sandbox, settings, workspace} = session.status
  if (sandbox && sandbox.state !== 'ready')
    return [`No sandbox. ${sandbox.reason}`, ...sandbox.suggestions].join('\n  → ')
  const {config, directories, env} = context
  const grants = isRemoteAddress(workspace)
    ? []
    : standingGrants(settings, {config, directories, env, workspace: {root: workspace}})
  const some = grants.some(({hosts}) => hosts.length > 0) ? 'only the hosts below' : 'no network'
  return [
    `Sandbox: ${[sandbox?.name, settings.sandbox, settings.network ? 'with the network' : some].filter(Boolean).join(', ')}.`,
    ...grants.map(({by, hosts, writable}) => `Granted ${SOURCES[by]}: ${[...hosts, ...writable].join(', ')}`),
  ].join('\n')
}

const command: SlashCommand = {
  summary: 'Show or change how commands are contained',
  usage: '[standard|strict|network|no-network|revoke]',
  async run(argument, host) {
    const {session} = host
    if (!argument) host.show(describe(host))
    const choice = await chosen(
      argument,
      {title: 'Sandbox', details: DETAILS, current: session.status.settings.sandbox},
      host,
    )
    if (!choice) return
    const isProfile = choice === 'standard' || choice === 'strict'
    if (choice === 'revoke') await session.configure({hosts: [], writable: []})
    else await session.configure(isProfile ? {sandbox: choice} : {network: choice === 'network'})
    host.show(describe(host))
  },
}

export default command
