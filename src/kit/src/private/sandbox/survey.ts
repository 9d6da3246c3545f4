import {join} from 'node:path'
import {CliError, grouped, hasCode} from '@terminal221b/contracts'
import {type Disk, type Entry, unreadable} from '../storage/disk.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import {isToolSettings} from './secrets/settings-files.ts'

/** What a sandbox must guard in a workspace, ignored files included. Paths are relative to its root. */
export interface Survey {
  /** Env and key files, and links with such names. */
  readonly secrets: string[]
  /** Tools' settings files, which may hold a credential. */
  readonly settings: string[]
  /** Sockets and named pipes, which lead to a process of the host's. */
  readonly channels: string[]
  /** Folders that could hold anything. */
  readonly unreadable: string[]
  /** Each `.git`, whether folder, file or link, and each folder that git would take for a bare repository. */
  readonly repositories: string[]
  /** Of the workspace itself, if this one is of a copy. */
  readonly original?: Survey
}

/** One folder's entries. It is plain JSON, and small, since those of a large workspace are cached. */
export interface Listing extends Partial<Omit<Survey, 'original'>> {
  /** The names of its regular files and links, each followed by a `/`. */
  readonly files: string
  readonly fileCount: number
  /** The paths of the subfolders that are surveyed. */
  readonly folders?: string[]
  /** Changes whenever an entry does. Absent if that cannot be relied on. */
  readonly stamp?: string
}

/** By the folder's path, which is empty for the root. A folder comes before those inside it. */
export type Listings = ReadonlyMap<string, Listing>

export const MAX_LISTED = 500_000

/** Installed packages: large, and their `.pem` files are certificates that they need. */
const DEPENDENCY_FOLDERS = new Set(['node_modules', 'site-packages', '__pycache__'])

export const UNSURVEYED: readonly string[] = ['.git', ...DEPENDENCY_FOLDERS]

export const pathIn = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name)
export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))
export const namesOf = (listing: Listing | undefined): string[] => listing?.files.split('/').slice(0, -1) ?? []

export const holdsFile = (listing: Listing | undefined, name: string): boolean =>
  listing !== undefined && (listing.files.startsWith(`${name}/`) || listing.files.includes(`/${name}/`))

export function filesIn(listings: Listings): string[] {
  return [...listings].flatMap(([folder, listing]) => namesOf(listing).map((name) => pathIn(folder, name)))
}

/** `entries` is undefined if the folder cannot be read. */
export function listingOf(folder: string, entries: readonly Entry[] | undefined): Listing {
  if (!entries) return {files: '', fileCount: 0, unreadable: [folder]}
  const found: {-readonly [Kind in Exclude<keyof Survey, 'original'> | 'folders']?: string[]} = {}
  const note = (kind: keyof typeof found, path: string): void => void (found[kind] ??= []).push(path)
  const has = (name: string): boolean => entries.some((entry) => entry.name === name)
  if (has('HEAD') && (has('commondir') || (has('objects') && has('refs')))) note('repositories', folder)
  const isCargoOutput = /(^|\/)target$/.test(folder) && has('CACHEDIR.TAG')
  const names: string[] = []
  for (const entry of isCargoOutput ? [] : entries) {
    const path = pathIn(folder, entry.name)
    if (entry.name === '.git') note('repositories', path)
    else if (entry.isSocket() || entry.isFIFO()) note('channels', path)
    else if (!entry.isDirectory()) {
      names.push(entry.name)
      if (isSecretFile(path)) note('secrets', path)
      else if (isToolSettings(path)) note('settings', path)
    } else if (!DEPENDENCY_FOLDERS.has(entry.name)) note('folders', path)
  }
  return {files: [...names, ''].join('/'), fileCount: names.length, ...found}
}

export function surveyOf(listings: Listings): Survey {
  const found: Survey = {secrets: [], settings: [], channels: [], unreadable: [], repositories: []}
  for (const {secrets, settings, channels, unreadable, repositories} of listings.values()) {
    if (secrets) for (const path of secrets) found.secrets.push(path)
    if (settings) for (const path of settings) found.settings.push(path)
    if (channels) for (const path of channels) found.channels.push(path)
    if (unreadable) found.unreadable.push(...unreadable)
    if (repositories) found.repositories.push(...repositories)
  }
  return found
}

export function tooManyToSurvey(root: string, what: 'files' | 'folders'): CliError {
  const message = `${root} holds more than ${grouped(MAX_LISTED)} ${what}, too many to search for secrets.`
  return new CliError('limit_exceeded', message, ['Name a smaller folder with --workspace.'])
}

export const entriesAfter = (error: unknown): [] | undefined =>
  hasCode(error, 'ENOENT', 'ENOTDIR') ? [] : unreadable(error)

async function entriesOf(folder: string, disk: Disk): Promise<Entry[] | undefined> {
  try {
    const [entries, mayEnter] = await Promise.all([disk.entriesOf(folder), disk.permits(folder, 'execute')])
    return mayEnter ? entries : undefined
  } catch (error) {
    return entriesAfter(error)
  }
}

/**
 * Reads every folder, as another machine's must be. Ignore files are not read: what must be hidden is mostly what they
 * list, and a command can rewrite them.
 */
export async function listAll(root: string, disk: Disk, maxEntries = MAX_LISTED): Promise<Listings> {
  const listings = new Map<string, Listing>()
  const folders = ['']
  for (let fileCount = 0; listings.size < folders.length;) {
    const batch = folders.slice(listings.size, listings.size + disk.foldersAtOnce)
    const entries = await Promise.all(batch.map((folder) => entriesOf(join(root, folder), disk)))
    for (const [index, folder] of batch.entries()) {
      const listing = listingOf(folder, entries[index])
      listings.set(folder, listing)
      fileCount += listing.fileCount
      for (const inside of listing.folders ?? []) folders.push(inside)
    }
    if (fileCount + folders.length > maxEntries) throw tooManyToSurvey(root, 'files')
  }
  return listings
}
