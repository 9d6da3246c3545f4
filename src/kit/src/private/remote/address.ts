// Every run loads this file, so it imports nothing that costs.
import {posix} from 'node:path'
import {CliError, oneLine, type Remote} from '@terminal221b/contracts'
import {shellWord} from '@terminal221b/contracts/shell-words'

export interface Address {
  /** `host` or `user@host`, where the host may be an alias of the user's SSH config. */
  readonly host: string
  readonly port?: number
  /** Absolute, or from `~`. */
  readonly folder: string
}

const SCHEME = 'ssh://'
/** ssh hands both parts to a ProxyCommand's shell, so neither may hold anything that a shell reads. */
const HOST = /^(\w[\w.@+-]*@)?(\w[\w.-]*|\[[\da-f:.]+\])$/i

export const isRemoteAddress = (workspace: string): boolean => workspace.startsWith(SCHEME)

function checked(address: Address): Address {
  const {host, port = 22, folder} = address
  if (!HOST.test(host)) {
    throw new CliError('usage', `"${oneLine(host)}" is not a host.`, [
      'Write HOST or USER@HOST, with an IPv6 address in brackets. The port goes in --ssh-port, and the folder in --remote-dir.',
    ])
  }
  if (port < 1 || port > 65_535) throw new CliError('usage', `${port} is not a port.`, ['Give one from 1 to 65535.'])
  if (/\p{Cc}/u.test(folder)) throw new CliError('usage', 'The remote folder has a control character in its name.')
  return address
}

/** A relative folder is taken from the remote home. */
export function formatAddress(address: Address): string {
  const {host, port, folder} = checked(address)
  const path = posix.isAbsolute(folder) ? folder : /^~(\/|$)/.test(folder) ? `/${folder}` : `/~/${folder}`
  return `${SCHEME}${host}${port === undefined ? '' : `:${port}`}${path}`
}

export function parseAddress(workspace: string): Address {
  const [, host = '', port, path = '/~'] = /^ssh:\/\/([^/]*?)(?::(\d+))?(\/.*)?$/s.exec(workspace) ?? []
  return checked({host, port: port === undefined ? undefined : Number(port), folder: path.replace(/^\/~(?=\/|$)/, '~')})
}

/** The flags that name this workspace, fit to paste into a shell, each after a space. None for a local one. */
export function remoteFlags(workspace: string): string {
  if (!isRemoteAddress(workspace)) return ''
  const {host, port, folder} = parseAddress(workspace)
  return ` --ssh ${shellWord(host)}${port === undefined ? '' : ` --ssh-port ${port}`} --remote-dir ${shellWord(folder)}`
}

/** `what` starts a sentence. */
export function localOnly(what: string, {host}: Pick<Remote, 'host'>): CliError {
  return new CliError('usage', `${what} needs a workspace on this machine, and this one is on ${host}.`, [
    `Run terminal221b on ${host} itself, or on a checkout here.`,
  ])
}
