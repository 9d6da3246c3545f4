import {posix} from 'node:path'
import {CliError, type Environment, hasCode, type RunContext, type Workspace} from '@terminal221b/contracts'
import type {Executor} from '../commands/executor.ts'
import {type ConfigFile, parseConfig, PROJECT_CONFIG, readConfigFile, userConfigPath} from '../config/files.ts'
import {VENDOR_IDS, vendorOf} from '../credentials/vendors.ts'
import type {FileSource} from '../outbound/workspace/source.ts'
import {MB} from '../text/sizes.ts'
import {type Address, formatAddress, parseAddress} from './address.ts'
import {describeHost, type HostInfo} from './host-info.ts'
import {SshLink} from './ssh-link.ts'
import {RemoteDisk} from './remote-disk.ts'
import {remoteFiles} from './remote-files.ts'
import {RemoteWorkspace} from './remote-workspace.ts'

export interface OpenedRemote {
  readonly workspace: Workspace
  readonly projectConfig: ConfigFile | undefined
  readonly executor: (context: RunContext) => Promise<Executor>
  readonly source: () => Promise<FileSource>
  close(): void
}

type Services = Pick<RunContext, 'env' | 'directories' | 'signal' | 'terminal' | 'processes'>

/** `SendEnv *` in the user's SSH config must not carry a provider's key across. */
function withoutProviderKeys({env, directories}: Services): Environment {
  const config = readConfigFile(userConfigPath(directories))?.config ?? {}
  const ids = [...VENDOR_IDS, ...Object.keys(config.providers ?? {})]
  const keys = new Set(ids.flatMap((id) => [...vendorOf(id, {}).keyVariables, ...vendorOf(id, config).keyVariables]))
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !keys.has(name) && !/^(ANTHROPIC|OPENAI|TERMINAL221B)_/.test(name)),
  )
}

async function realFolder({folder}: Address, info: HostInfo, link: SshLink, signal: AbortSignal): Promise<string> {
  const path = folder.replace(/^~/, () => info.directories.home)
  const real = await new RemoteDisk(link, signal).realPath(`${path}/.`)
  if (real) return real
  throw new CliError('not_found', `There is no folder ${posix.normalize(path)} on ${link.host}.`, [
    'Check the path after --remote-dir. A relative one starts at the remote home.',
  ])
}

async function projectConfigOf(workspace: Workspace): Promise<ConfigFile | undefined> {
  try {
    return parseConfig(await workspace.read(PROJECT_CONFIG, MB), `${workspace.root}/${PROJECT_CONFIG}`)
  } catch (error) {
    if (hasCode(error, 'not_found')) return undefined
    throw error
  }
}

export async function openRemote(text: string, services: Services): Promise<OpenedRemote> {
  const {signal, terminal, processes} = services
  const address = parseAddress(text)
  const program = processes.find('ssh')
  if (!program) throw new CliError('program_missing', 'ssh is not installed.', ['Install OpenSSH and put it on PATH.'])
  const client = {program, host: address.host, port: address.port, env: withoutProviderKeys(services)}
  const link = SshLink.hold(client, terminal.interactive)
  try {
    const info = await describeHost(link, signal)
    const folder = await realFolder(address, info, link, signal)
    const {system, directories} = info
    const remote = {host: address.host, folder, system, directories, files: remoteFiles(link, folder, info)}
    const workspace = new RemoteWorkspace(formatAddress({...address, folder}), remote, link, signal)
    let isOpen = true
    return {
      workspace,
      projectConfig: await projectConfigOf(workspace),
      executor: async (context) => (await import('./remote-executor.ts')).remoteExecutor({link, info, folder}, context),
      source: async () => (await import('./remote-source.ts')).remoteSource(link, folder, signal),
      close() {
        if (isOpen) link.release()
        isOpen = false
      },
    }
  } catch (error) {
    link.release()
    throw error
  }
}
