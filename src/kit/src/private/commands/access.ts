// Checks the hosts and paths that are asked for or granted, before any of them reaches the sandbox.
import {delimiter, join, resolve} from 'node:path'
import {type Access, CliError, oneLine, type RunContext} from '@terminal221b/contracts'
import {isPlainlyPrivate} from '../network/addresses.ts'
import {GUARDS_THE_AGENT} from '../policy/guarded-files.ts'
import {CREDENTIALS, expandPaths, OWN_FOLDERS} from '../sandbox/host-paths.ts'
import {HostFilter, parseGrant} from '../sandbox/network/host-filter.ts'
import {eventualPath, isWithin, localDisk, resolveAll} from '../storage/disk.ts'
import {isSecretFile} from '../workspace/secret-files.ts'

export type GrantContext = Pick<RunContext, 'env' | 'directories' | 'config'> & {
  readonly workspace: Pick<RunContext['workspace'], 'root' | 'remote'>
}

const HOST = /^(\*\.(?=[\w-]+\.))?(\[[\da-f:.]+\]|[\w-]+(?:\.[\w-]+)*)\.?(?::(\d{1,5}))?$/
const SYSTEM = ['/proc', '/sys', '/dev', '/run', '/var/run']
/** Programs outside the sandbox run what is in these. */
const STARTS_PROGRAMS = `~/.gitconfig ~/.config/git ~/.config/systemd ~/.config/autostart ~/.config/nvim ~/.vim ~/.vimrc
  ~/.emacs.d ~/.oh-my-zsh ~/.zlogin ~/.bash_aliases ~/Library/LaunchAgents`.split(/\s+/)

/** As `sandbox.hosts` has it. An address is spelled the one way, so that `0x7f.1` shows as what it is. */
export function hostEntry(given: string): string {
  const text = given.trim().toLowerCase()
  const [, wildcard = '', name, port] = HOST.exec(text.includes('://') ? (URL.parse(text)?.host ?? '') : text) ?? []
  const hostname = name && URL.parse(`http://${name}`)?.hostname
  const isPort = port === undefined || (Number(port) > 0 && Number(port) < 65_536)
  if (hostname && isPort && !(wildcard && hostname !== name))
    return wildcard + hostname + (port ? `:${Number(port)}` : '')
  throw new CliError('invalid_input', `"${oneLine(given)}" is not a host.`, [
    'Write HOST (ports 80 and 443), HOST:PORT or *.DOMAIN. Only --network grants every host.',
  ])
}

export function coversHost(granted: readonly string[], entry: string): boolean {
  const {host, ports} = parseGrant(entry)
  const open = new HostFilter(granted).portsOf(host)
  return ports.every((port) => open.includes(port))
}

async function objectionTo(
  real: string,
  {env, directories, config, workspace}: GrantContext,
): Promise<string | undefined> {
  const {home, config: settings, data, state, cache} = directories
  const allReal = (paths: readonly string[]): Promise<string[]> => Promise.all(paths.map((path) => eventualPath(path)))
  if (real === '/') return 'is everything'
  if (isWithin(await eventualPath(home), real)) return 'holds the whole home folder'
  if (SYSTEM.some((folder) => isWithin(real, folder))) return "holds the machine's devices, processes or sockets"
  const own = await allReal([settings, data, state, cache, ...expandPaths(OWN_FOLDERS, home, env)])
  if (own.some((path) => isWithin(path, real) || isWithin(real, path)))
    return "holds terminal221b's own settings or records"

  const listed = expandPaths([...CREDENTIALS, ...(config.sandbox?.hidden ?? [])], home, env)
  const inside = (await resolveAll(listed, localDisk)).find((each) => isWithin(each.real, real) && each.real !== real)
  if (inside) return `holds ${inside.path}, which may hold credentials`
  const isListed = (await allReal(listed)).some((path) => isWithin(real, path))
  if (isListed || isSecretFile(real.slice(1).replace(/.*\//, ''))) return 'may hold credentials'
  const isGit = /\/\.git(\/(hooks|config|modules|worktrees)(\/|$)|$)/.test(real)
  const isOurs =
    /\/\.terminal221b(\/|$)/.test(real) ||
    (isWithin(real, workspace.root) && GUARDS_THE_AGENT.test(real.slice(workspace.root.length)))
  return isGit || isOurs ? 'decides which programs run, or what the agent may do' : undefined
}

/** Absolute, with links resolved. Throws `path_refused` for one that no answer could make safe. */
export async function writablePath(given: string, context: GrantContext): Promise<string> {
  const {directories, workspace} = context
  // eslint-disable-next-line no-control-regex
  if (given === '' || /[\x00-\x1f]|^\$|^~[^/]/.test(given))
    throw new CliError('invalid_input', `"${oneLine(given)}" is not a path.`, ['Write it in full, or from ~/.'])
  const real = await eventualPath(
    resolve(
      workspace.root,
      given.replace(/^~(?=\/|$)/, () => directories.home),
    ),
  )
  const objection = await objectionTo(real, context)
  if (!objection) return real
  throw new CliError('path_refused', `${real} ${objection}, so it cannot be made writable.`, [
    'Name a narrower folder, or do that step outside terminal221b.',
  ])
}

/** What the user should know before granting it, in sentences. */
export async function cautionsAbout(
  {hosts = [], writable = []}: Access,
  {env, directories}: GrantContext,
): Promise<string[]> {
  const ofHosts = hosts.flatMap((entry) => {
    const {host} = parseGrant(entry)
    if (/^(127\.|::1$|0\.0\.0\.0$|::$)|(^|\.)localhost$/.test(host))
      return [`${entry} is this machine’s own loopback: what listens there is outside the sandbox.`]
    const isPrivate = isPlainlyPrivate(host) || /^[^.:]+$|\.(local|internal|lan|corp|home\.arpa)$/.test(host)
    return isPrivate ? [`${entry} is a private address, on your own network.`] : []
  })
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => folder.startsWith('/'))
  const risky = [...folders, ...expandPaths(STARTS_PROGRAMS, directories.home, env)].map((path) => join(path, '.'))
  const real = await Promise.all(risky.map((path) => eventualPath(path)))
  const ofPaths = writable
    .filter((path) => real.some((each) => isWithin(each, path) || isWithin(path, each)))
    .map((path) => `What is written to ${path} can later run outside the sandbox.`)
  return [...ofHosts, ...ofPaths]
}
