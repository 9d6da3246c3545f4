// Decides which env, key and settings files a command sees whole.
import {join} from 'node:path'
import type {SandboxProfile} from '@terminal221b/contracts/config/sandbox'
import {digestOf} from '../../digest.ts'
import {type Disk, flatMapAll, isWithin, resolveAll, type ResolvedPath, unreadable} from '../../storage/disk.ts'
import {MB} from '../../text/sizes.ts'
import type {CommandHost} from '../command-host.ts'
import {expandPaths} from '../host-paths.ts'
import type {Survey} from '../survey.ts'
import {isToolSettings, USER_SETTINGS, withoutCredentials} from './settings-files.ts'
import {isBlobOf, type Versions, versionsOf} from './versions.ts'

/** A file that a command sees blank, or without its credentials. */
export interface HiddenFile extends ResolvedPath {
  readonly why: 'untracked' | 'strict' | 'credentials' | 'listed'
  /** What is left of a settings file, one character to a byte. */
  readonly remainder?: string
  /** The blob in git's index, if there is one, and whether the file is the same. */
  readonly staged?: {readonly id: string; readonly isCurrent: boolean}
}

export interface SecretFiles {
  readonly hidden: HiddenFile[]
  /** The untracked ones that `sandbox.readable` names, with links resolved. */
  readonly granted: string[]
}

export interface Place {
  readonly root: string
  readonly contents: Survey
  /** Those in the root, and the one that holds it. */
  readonly workTrees: readonly string[]
  readonly profile: SandboxProfile
}

const MAX_FILE_BYTES = 16 * MB

const candidatesIn = ({secrets, settings}: Survey): string[] => [...secrets, ...settings]

async function bytesOf(path: string, disk: Disk): Promise<Uint8Array | undefined> {
  const file = await disk.measure(path)
  return file?.isFile && file.size <= MAX_FILE_BYTES ? disk.read(path).catch(unreadable) : undefined
}

const stagedOf = ({staged}: Versions, bytes: Uint8Array | undefined): HiddenFile['staged'] =>
  staged ? {id: staged, isCurrent: isBlobOf(staged, bytes)} : undefined

/** Undefined if it holds no credential. What is not plain text cannot be edited, so nothing is left of it. */
function remainderOf(name: string, bytes: Uint8Array | undefined, {outbound}: CommandHost): string | undefined {
  if (!bytes || bytes.includes(0)) return ''
  const text = Buffer.from(bytes).toString('latin1')
  const remainder = withoutCredentials(text, name, (left) => [...outbound.secretsIn(left, name).values()])
  return remainder === text ? undefined : remainder
}

/**
 * A command can commit anything under a hidden file's name. So one that was untracked counts as tracked only once git
 * holds its true contents, which a command that cannot read them cannot bring about.
 */
async function isTracked(real: string, {committed, staged}: Versions, {memory, disk}: CommandHost): Promise<boolean> {
  if (!committed && !staged) return false
  if (committed && !memory.untracked.has(real)) return true
  const bytes = await bytesOf(real, disk)
  if (!isBlobOf(committed, bytes)) return isBlobOf(staged, bytes)
  memory.untracked.delete(real)
  return true
}

async function isAsMade(real: string, {memory, disk}: CommandHost): Promise<boolean> {
  const bytes = memory.made.has(real) ? await bytesOf(real, disk) : undefined
  return bytes !== undefined && memory.made.get(real) === digestOf(bytes)
}

function findReadable({config, directories, env, disk}: CommandHost): Promise<ResolvedPath[]> {
  return resolveAll(expandPaths(config.sandbox?.readable ?? [], directories.home, env), disk)
}

/** A link is judged by the file that it leads to: git holds only the link. */
export async function findSecretFiles(
  {root, contents, workTrees, profile}: Place,
  host: CommandHost,
): Promise<SecretFiles> {
  const {workspace, disk, memory} = host
  const [readable, files] = await Promise.all([
    findReadable(host),
    flatMapAll(candidatesIn(contents), async (name) =>
      (await resolveAll([join(root, name)], disk)).map((found) => ({...found, name})),
    ),
  ])
  const versions = await versionsOf(
    files.map(({real}) => real),
    workTrees,
    host,
  )
  const found: SecretFiles = {hidden: [], granted: []}
  await Promise.all(
    files.map(async ({name, path, real}) => {
      const held = versions.get(real) ?? {}
      const tracked = await isTracked(real, held, host)
      if (tracked ? profile === 'standard' : await isAsMade(real, host)) return
      // A grant counts if it names the file, or a folder of the workspace that holds it.
      const original = join(workspace.root, name)
      if (readable.some((each) => !isWithin(workspace.root, each.real) && isWithin(original, each.real))) {
        if (!tracked) found.granted.push(real)
        return
      }
      const isSettings = isToolSettings(name)
      const bytes = isSettings || held.staged ? await bytesOf(real, disk) : undefined
      const remainder = isSettings ? remainderOf(name, bytes, host) : ''
      if (remainder === undefined) return
      if (!tracked) memory.untracked.add(real)
      const why = remainder ? 'credentials' : tracked ? 'strict' : 'untracked'
      found.hidden.push({path, real, why, remainder, staged: stagedOf(held, bytes)})
    }),
  )
  found.hidden.sort((a, b) => (a.path < b.path ? -1 : 1))
  return found
}

/** The user's settings for their tools: those to show as they are, and those that hold credentials. */
export async function findUserSettings(host: CommandHost): Promise<{plain: ResolvedPath[]; hidden: HiddenFile[]}> {
  const {config, directories, env, disk} = host
  const hidden = expandPaths(config.sandbox?.hidden ?? [], directories.home, env)
  const readable = await findReadable(host)
  const files = await flatMapAll(USER_SETTINGS, async ([place, name = place]) => {
    const [file] = await resolveAll(expandPaths([place], directories.home, env), disk)
    if (!file || hidden.some((path) => isWithin(file.path, path))) return []
    if (!(await disk.kindAt(file.real))?.isFile()) return []
    const isGranted = readable.some(({real}) => real === file.real)
    return [{...file, remainder: isGranted ? undefined : remainderOf(name, await bytesOf(file.real, disk), host)}]
  })
  return {
    plain: files.filter(({remainder}) => remainder === undefined),
    hidden: files.flatMap((file) => (file.remainder === undefined ? [] : [{...file, why: 'credentials' as const}])),
  }
}

/** Adds what git holds for files that were hidden on other grounds than their names. */
export async function withVersions(
  files: readonly HiddenFile[],
  workTrees: readonly string[],
  host: CommandHost,
): Promise<HiddenFile[]> {
  const versions = await versionsOf(
    files.map(({real}) => real),
    workTrees,
    host,
  )
  return Promise.all(
    files.map(async (file) => {
      const held = versions.get(file.real) ?? {}
      return {...file, staged: stagedOf(held, held.staged ? await bytesOf(file.real, host.disk) : undefined)}
    }),
  )
}

/** A secret file that a command made has been seen by it already. It stays in sight until someone else changes it. */
export async function rememberMade(
  {root, contents, hidden}: Place & SecretFiles,
  after: Survey,
  {memory, disk}: Pick<CommandHost, 'memory' | 'disk'>,
): Promise<void> {
  const before = new Set(candidatesIn(contents))
  await Promise.all(
    candidatesIn(after).map(async (name) => {
      const path = join(root, name)
      const isOurs = before.has(name) ? memory.made.has(path) : true
      if (!isOurs || hidden.some(({real}) => real === path) || (await disk.realPath(path)) !== path) return
      const bytes = await bytesOf(path, disk)
      if (bytes) memory.made.set(path, digestOf(bytes))
    }),
  )
}
