import {posix} from 'node:path'
import {isSettingsFile} from '../../secrets/detectors/assignment-syntax.ts'
import {isSecretFile} from '../../workspace/secret-files.ts'
import {DEPENDENCY_FOLDERS} from '../exclusions.ts'

export interface ListedFile {
  readonly path: string
  readonly size: number
  /** Changes whenever the contents do. */
  readonly stamp: string
  /** It was written so lately that another write might leave the same stamp. */
  readonly isUnsettled?: boolean
}

/** A workspace's files, whatever its ignore files say: what they list is where secrets are kept. */
export interface FileSource {
  /** How much is read before a request goes on without the rest. */
  readonly bytesAtOnce: number
  /** It may stop once it has more than `MAX_FILES`, and may leave out all but `wanted`. */
  list(wanted?: readonly string[]): Promise<ListedFile[]>
  /** Undefined for a file that is gone or unreadable. The bytes hold only until the next file is asked for. */
  read(files: readonly ListedFile[]): AsyncIterable<[ListedFile, Buffer | undefined]>
}

export const MAX_FILES = 100_000

/** Installed packages and tools' caches: large, and not the project's. */
export const UNSEARCHED = ['.git', 'node_modules', 'site-packages', '__pycache__']

/** Env and key files, then settings, then the project's other files, then those of others. */
export function urgencyOf(path: string): number {
  if (isSecretFile(path)) return 0
  if (
    posix
      .dirname(path)
      .split('/')
      .some((name) => DEPENDENCY_FOLDERS.has(name))
  )
    return 3
  return isSettingsFile(path) ? 1 : 2
}
