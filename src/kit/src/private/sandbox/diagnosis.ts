// A program reports the sandbox's refusals as ordinary errors, or not at all. These warnings name the cause and the cure.
import {stripVTControlCharacters} from 'node:util'
import {isAbsolute, join, resolve} from 'node:path'
import {oneLine} from '@terminal221b/contracts'
import {listenersSeenBy} from '../commands/listening-ports.ts'
import {eventualPath, flatMapAll, isWithin} from '../storage/disk.ts'
import type {CommandHost} from './command-host.ts'
import {isShown, layerAt, type Plan} from './layers.ts'
import type {HostFilter} from './network/host-filter.ts'

/** One command, as far as it has got. */
export interface Attempt {
  readonly command: string
  readonly output: string
  readonly failed: boolean
  readonly root: string
  readonly readOnly: boolean
  readonly background: boolean
  readonly plan: Plan
  /** It ran on this machine, and not over SSH. */
  readonly isLocal: boolean
}

const MAX_NAMED = 5
const MAX_PATHS_CHECKED = 100
const MAX_LINE_LENGTH = 2000
const GRANT_HOSTS = "sandbox.hosts or --allow-host can allow that, and the model can request it in shell's hosts."
const GRANT_PATH = "sandbox.writable or --add-dir can allow that, and the model can request it in shell's writable."

const READ_ONLY = /read-only file system|\bEROFS\b/i
/** Some programs give a later error, or none of the system's. */
const NOT_WRITTEN =
  /(unable to|cannot|can't|could not|couldn't|failed to) (create|write|make|lock|save|push)|\b(writing|mkdir)\b|not writ(e)?able/i
const NO_ROUTE = /network is unreachable|\bENETUNREACH\b/i
const NO_NAME =
  /could not resolve|name resolution|\bEAI_AGAIN\b|\bENOTFOUND\b|no such host|UnknownHostException|service not known/i
const NO_LISTENER = /connection refused|\bECONNREFUSED\b|(couldn't|failed to|could not|unable to) connect/i
const NOT_PERMITTED = /operation not permitted|\bEPERM\b/i
const NO_SERVICE =
  /connect(ion)? to (the |your )?(docker daemon|podman|(authentication |gpg-)?agent|(\w+ )?bus\b)|(cannot|can't|unable to) open display|gpg failed to sign/i
/** Git's reports of it have warnings of their own. */
const NOT_MOVED = /^(?!(error|warning|fatal): ).*(device or resource busy|\bEBUSY\b)/im
const NO_PRIVILEGES = /no new privileges|sudo: .*(setuid|must be owned|unable to)/i
const PATH_WORD = /(?<=^|[\s"'`‘“=(:<>])(?:~|\$HOME|\$\{HOME\}|\.\.)?\/[^\s"'`’”:;,()<>|&]+/g
const LEAVES_A_PROCESS = /(?<![&>])&\s*$|(^|[\s;(])(nohup|disown|setsid)\s|\s&\s/
const SEES_PROCESSES = /(^|[;&|(]\s*)(ps|pgrep|pkill|killall|kill|lsof|fuser)\s/

function named(items: Iterable<string>): string {
  const all = [...new Set(items)].map(oneLine)
  return all.slice(0, MAX_NAMED).join(', ') + (all.length > MAX_NAMED ? ` and ${all.length - MAX_NAMED} more` : '')
}

function pathsIn(text: string, {plan}: Attempt, {directories}: CommandHost): string[] {
  const words = new Set(Array.from(text.matchAll(PATH_WORD), ([word]) => word.replace(/\.+$/, '')))
  return [...words].slice(0, MAX_PATHS_CHECKED).map((word) => {
    const path = word.replace(/^(~|\$HOME|\$\{HOME\})/, () => directories.home)
    return isAbsolute(path) ? join(path) : resolve(plan.cwd, path)
  })
}

/** What the filter refused. After a success, a host that has been named before is not named again. */
export function networkWarnings({refused, problems}: HostFilter, failed: boolean, said: Set<string>): string[] {
  const news = [...refused].filter(([entry]) => failed || !said.has(`host ${entry}`))
  for (const [entry] of news) said.add(`host ${entry}`)
  const plain = news.flatMap(([entry, name]) => (name ? [] : entry))
  return [
    ...(plain.length > 0 ? [`The sandbox refused the connection to ${named(plain)}. ${GRANT_HOSTS}`] : []),
    ...news.flatMap(([entry, name]) =>
      name
        ? `The sandbox refused ${name}: it leads to the private address ${entry}, which needs a grant of its own. ${GRANT_HOSTS}`
        : [],
    ),
    ...problems,
  ]
}

async function writes(lines: readonly string[], attempt: Attempt, host: CommandHost): Promise<string[]> {
  const isCertain = lines.some((line) => READ_ONLY.test(line))
  const refusals = lines.filter((line) => READ_ONLY.test(line) || (attempt.failed && NOT_WRITTEN.test(line)))
  if (refusals.length === 0) return []
  const {plan, root, readOnly, isLocal} = attempt
  if (readOnly)
    return [
      'This command could write only to /tmp, because of the mode or --read-only, or because it was allowed as one that only reads.',
    ]
  // A program often names itself before the path that it could not write.
  const last = refusals.flatMap((line) => pathsIn(line, attempt, host).at(-1) ?? [])
  const paths = await Promise.all(last.map((path) => eventualPath(path, host.disk)))
  const outside = paths.filter((path) => !isWithin(path, root) && layerAt(plan.layers, path)?.access === 'read')
  if (!isLocal && (isCertain || outside.length > 0))
    return [
      'Over SSH, the sandbox allows writes only to the workspace, without its hidden files, hooks and git config. No setting allows more: run this command yourself.',
    ]
  if (outside.length > 0)
    return [`The sandbox allows no write to ${named(outside)}, outside the workspace. ${GRANT_PATH}`]
  if (!isCertain) return []
  return [
    `The sandbox refused a write. Outside the workspace, ${GRANT_PATH} Hidden files, git's hooks and config, and .terminal221b are always read-only: change those yourself.`,
  ]
}

/** The workspace's own secret files have their own warning. */
async function hiddenPaths(text: string, attempt: Attempt, host: CommandHost): Promise<string[]> {
  const {plan, root} = attempt
  const isOwnMount = (path: string): boolean => ['/dev', '/proc'].some((folder) => isWithin(path, folder))
  const hidden = await flatMapAll(pathsIn(text, attempt, host), async (path) => {
    const real = await host.disk.realPath(path)
    if (!real || isOwnMount(real) || isWithin(real, root) || isShown(plan.layers, real)) return []
    const {access, source} = layerAt(plan.layers, real) ?? {}
    const isReplaced = access === 'hidden' && source !== undefined
    const holdsShown = plan.layers.some((layer) => layer.access !== 'hidden' && isWithin(layer.path, real))
    return isReplaced || holdsShown ? [] : [path]
  })
  if (hidden.length === 0) return []
  return [`The sandbox hides this machine's ${named(hidden)}. sandbox.readable can show a file or folder.`]
}

function variables(text: string, {plan}: Attempt, {env}: CommandHost): string[] {
  const words = new Set(text.match(/\w+/g))
  const withheld = Object.keys(env).filter((name) => name.length > 3 && words.has(name) && !(name in plan.env))
  return withheld.length > 0
    ? [`The sandbox withholds the variable ${named(withheld)}. sandbox.env can pass it on.`]
    : []
}

function connections(output: string, {plan, isLocal}: Attempt): string[] {
  if (plan.network) return []
  if (!plan.hasEgress && (NO_NAME.test(output) || NO_ROUTE.test(output)))
    return ['The sandbox has no network. --network or sandbox.network can allow it.']
  if (NO_ROUTE.test(output)) return [`The sandbox refused a connection to an IP address. ${GRANT_HOSTS}`]
  const mentioned = new Set(NO_LISTENER.test(output) && isLocal ? output.match(/\d{2,5}/g) : [])
  const ports = listenersSeenBy('self').flatMap(({port}) => (mentioned.has(String(port)) ? `localhost:${port}` : []))
  if (ports.length === 0) return []
  return [`The sandbox has a localhost of its own, so it does not reach this machine's ${named(ports)}. ${GRANT_HOSTS}`]
}

function limits(output: string, {command, failed, background, plan}: Attempt): string[] {
  const warnings = [
    failed &&
      !plan.unixSockets &&
      NOT_PERMITTED.test(output) &&
      (plan.network
        ? 'With the whole network, Unix sockets need Linux 6.12 and perl. They work if you grant sandbox.hosts instead.'
        : "Unix sockets are refused, because one of this machine's was bound by a relative path and cannot be hidden. Stop its program, or run this command yourself."),
    failed &&
      NO_SERVICE.test(output) &&
      "The sandbox cannot reach this machine's services, such as Docker, an SSH or GPG agent, or the desktop. No setting allows that: run this command yourself.",
    NOT_MOVED.test(output) &&
      'The sandbox does not let a hidden file, a repository or a folder that holds one be moved or removed. No setting allows that: run this command yourself.',
    NO_PRIVILEGES.test(output) &&
      'Nothing in the sandbox can gain privileges. No setting allows that: run this command yourself.',
    !background &&
      LEAVES_A_PROCESS.test(command) &&
      !/\b(wait|kill)\b/.test(command) &&
      "Whatever the command left running has ended with it. To keep a process, start it with shell's background: true.",
    SEES_PROCESSES.test(command) &&
      !/\$!|%\d|\s&\s/.test(command) &&
      "A sandboxed command sees only its own processes. /jobs lists and stops the session's background jobs.",
  ]
  return warnings.filter((warning) => warning !== false)
}

/** From the command's words, and from its output where that is known. */
export async function diagnose(attempt: Attempt, host: CommandHost): Promise<string[]> {
  const lines = stripVTControlCharacters(attempt.output)
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
  const output = lines.join('\n')
  const suspects = attempt.failed ? `${attempt.command}\n${output}` : attempt.command
  return [
    ...(await writes(lines, attempt, host)),
    ...(await hiddenPaths(suspects, attempt, host)),
    ...variables(suspects, attempt, host),
    ...connections(output, attempt),
    ...limits(output, attempt),
  ]
}
