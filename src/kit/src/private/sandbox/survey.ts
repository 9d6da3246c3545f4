import {join} from 'node:path'
import {CliError, hasCode} from '@terminal221b/contracts'
import {type Disk, type Entry, localDisk, unreadable} from '../storage/disk.ts'

/** What is in a workspace, ignored files included. Paths are relative to its root. */
export interface Survey {
  /** Regular files and links. */
  readonly files: string[]
  /** Sockets and named pipes, which lead to a process of the host's. */
  readonly channels: string[]
  /** Folders that could hold anything. */
  readonly unreadable: string[]
  /** Each `.git`, whether folder, file or link, and each folder that git would take for a bare repository. */
  readonly repositories: string[]
}

const MAX_ENTRIES = 500_000

/** Installed packages: large, and their `.pem` files are certificates that they need. */
const DEPENDENCY_FOLDERS = new Set(['node_modules', 'site-packages', '__pycache__'])

export const UNSURVEYED: readonly string[] = ['.git', ...DEPENDENCY_FOLDERS]

async function entriesOf(folder: string, disk: Disk): Promise<Entry[] | undefined> {
  try {
    const [entries, mayEnter] = await Promise.all([disk.entriesOf(folder), disk.permits(folder, 'execute')])
    return mayEnter ? entries : undefined
  } catch (error) {
    return hasCode(error, 'ENOENT', 'ENOTDIR') ? [] : unreadable(error)
  }
}

/** Adds one folder's entries to what was found, and its subfolders to `folders`. */
function take(folder: string, entries: readonly Entry[], found: Survey, folders: string[]): void {
  const has = (name: string): boolean => entries.some((entry) => entry.name === name)
  if (has('HEAD') && (has('commondir') || (has('objects') && has('refs')))) found.repositories.push(folder)
  const isCargoOutput = /(^|\/)target$/.test(folder) && has('CACHEDIR.TAG')
  for (const entry of isCargoOutput ? [] : entries) {
    const path = folder ? `${folder}/${entry.name}` : entry.name
    if (entry.name === '.git') found.repositories.push(path)
    else if (entry.isSocket() || entry.isFIFO()) found.channels.push(path)
    else if (!entry.isDirectory()) found.files.push(path)
    else if (!DEPENDENCY_FOLDERS.has(entry.name)) folders.push(path)
  }
}

/** Ignore files are not read: what must be hidden is mostly what they list, and a command can rewrite them. */
export async function survey(root: string, disk: Disk = localDisk, maxEntries = MAX_ENTRIES): Promise<Survey> {
  const found: Survey = {files: [], channels: [], unreadable: [], repositories: []}
  const folders = ['']
  for (let done = 0; done < folders.length;) {
    const batch = folders.slice(done, done + disk.foldersAtOnce)
    const listings = await Promise.all(batch.map((folder) => entriesOf(join(root, folder), disk)))
    for (const [index, folder] of batch.entries()) {
      const entries = listings[index]
      if (entries) take(folder, entries, found, folders)
      else found.unreadable.push(folder)
    }
    done += batch.length
    if (found.files.length + folders.length > maxEntries) {
      throw new CliError('limit_exceeded', `${root} holds more than 500,000 files, too many to search for secrets.`, [
        'Name a smaller folder with --workspace.',
      ])
    }
  }
  return found
}
