import {lstatSync, readdirSync, readFileSync} from 'node:fs'
import {dirname, isAbsolute, join} from 'node:path'
import {messageOf} from '@terminal221b/contracts'
import {digestOf} from '../digest.ts'
import {formatBytes, MB} from '../text/sizes.ts'

export const SKILL_FILE = 'SKILL.md'

const MAX_ENTRIES = 2000
const MAX_BYTES = 32 * MB

export interface ProjectSkills {
  /** Absolute. */
  readonly folder: string
  /** The digest of each file, by its path in the folder. */
  readonly files: ReadonlyMap<string, string>
  /** Why something there is left out. */
  readonly problems: string[]
}

const isRealFolder = (path: string): boolean => lstatSync(path, {throwIfNoEntry: false})?.isDirectory() === true

function readAll(folder: string): ProjectSkills {
  const files = new Map<string, string>()
  const problems: string[] = []
  const folders = ['']
  let entries = 0
  let bytes = 0
  for (const parent of folders) {
    for (const name of readdirSync(join(folder, parent)).sort()) {
      const path = parent + name
      const stats = lstatSync(join(folder, path))
      if (++entries > MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES} files and folders`)
      if ((bytes += stats.size) > MAX_BYTES) throw new Error(`it holds more than ${formatBytes(MAX_BYTES)}`)
      if (stats.isDirectory()) folders.push(`${path}/`)
      else if (stats.isFile()) files.set(path, digestOf(readFileSync(join(folder, path))))
      else problems.push(`${join(folder, path)} is left out: it is a link, or not a regular file.`)
    }
  }
  return {folder, files, problems}
}

/** The files that trust in a project's skills covers. No link is followed: what it leads to could change unseen. */
export function projectSkills(root: string): ProjectSkills {
  const folder = join(root, '.terminal221b', 'skills')
  // The root of a remote workspace is an address, not a path.
  if (!isAbsolute(root) || !isRealFolder(dirname(folder)) || !isRealFolder(folder))
    return {folder, files: new Map(), problems: []}
  try {
    return readAll(folder)
  } catch (error) {
    return {folder, files: new Map(), problems: [`${folder} is left out: ${messageOf(error)}.`]}
  }
}

export function skillFolders({folder, files}: ProjectSkills): string[] {
  return [...files.keys()].flatMap((path) => {
    const [name = '', file, deeper] = path.split('/')
    return file === SKILL_FILE && deeper === undefined ? join(folder, name) : []
  })
}
