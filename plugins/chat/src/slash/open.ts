import {existsSync, statSync} from 'node:fs'
import {posix} from 'node:path'
import {CliError, type SlashCommand} from '@terminal221b/contracts'
import {formatAddress, isRemoteAddress, parseAddress} from '@terminal221b/kit/remote'
import {pathFrom, required, unquoted} from './shared/arguments.ts'

/** In a remote session, a folder is one of that machine's. */
function besideRemote(path: string, workspace: string): string {
  const address = parseAddress(workspace)
  return formatAddress({...address, folder: /^~(\/|$)/.test(path) ? path : posix.resolve(address.folder, path)})
}

const command: SlashCommand = {
  summary: 'Start a session in another project',
  usage: 'DIR',
  async run(argument, host) {
    const path = unquoted(required(argument, '/open DIR'))
    const current = host.session.status.workspace
    if (isRemoteAddress(path)) return host.open({workspace: path})
    if (isRemoteAddress(current)) return host.open({workspace: besideRemote(path, current)})
    const workspace = pathFrom(argument, host)
    if (!existsSync(workspace) || !statSync(workspace).isDirectory())
      throw new CliError('not_found', `${workspace} is not a folder.`)
    await host.open({workspace})
  },
}

export default command
