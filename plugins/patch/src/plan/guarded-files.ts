import {join, posix, sep} from 'node:path'
import {CliError, type Directories, oneLine, type PathLimits, type Workspace} from '@terminal221b/contracts'
import {formatBytes, MB, spelledOut, STRAY_BYTE} from '@terminal221b/kit/text'
import {isSecretFile} from '@terminal221b/kit/workspace'
import {factsOf, type FileFacts, linkAt} from '../store/write-files.ts'
import type {FileState} from './plan.ts'

const MAX_FILE_BYTES = 64 * MB
const MAX_NAME_BYTES = 255
const MAX_PATH_LENGTH = 1024

/** A name as the most forgiving file system reads it: no case, no invisible marks, no trailing dots, no stream. */
function folded(name: string): string {
  return name
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/:.*$/, '')
    .replace(/[. ]+$/, '')
    .toLowerCase()
}

function spellingProblem(name: string): string | undefined {
  if (name.length > MAX_PATH_LENGTH) return 'is too long for a path'
  if (/[\p{Cc}\p{Bidi_Control}]/u.test(name) || !name.isWellFormed()) return 'has a control character or a stray byte'
  const parts = name.split(/[/\\]/)
  if (parts.includes('..')) return 'has a ".." in it, which could lead outside the workspace'
  if (sep === '/' && name.includes('\\')) return 'has a backslash, where / should separate folders'
  if (parts.some((part) => Buffer.byteLength(part) > MAX_NAME_BYTES)) return 'has too long a name'
  return parts[0] === '~' && parts.length > 1 ? 'is outside the workspace' : undefined
}

/** The files that a change may touch. Every path that the gate reads or writes comes through here. */
export class GuardedFiles {
  readonly store: FileFacts
  readonly #root: string
  readonly #workspace: Workspace
  readonly #ownFolders: readonly string[]
  readonly #limits: PathLimits

  constructor(workspace: Workspace, directories: Directories, limits: PathLimits = {}) {
    const {config, data, state} = workspace.remote?.directories ?? directories
    this.store = factsOf(workspace)
    this.#root = workspace.remote?.folder ?? workspace.root
    this.#workspace = workspace
    this.#ownFolders = [config, data, state].map((folder) => folder + sep).filter((own) => own.startsWith(this.#root))
    this.#limits = limits
  }

  /**
   * The canonical form of a path that may be written. Throws `path_refused`. For `restoring` what a command changed, the
   * path is one that was seen on disk, so it may itself be a link, which is not followed, and need not be UTF-8.
   */
  async admit(name: string, {restoring = false} = {}): Promise<string> {
    const refuse = (reason: string | undefined, advice: string[] = []): void => {
      if (reason)
        throw new CliError('path_refused', `${oneLine(spelledOut(name.slice(0, MAX_PATH_LENGTH)))} ${reason}.`, advice)
    }
    refuse(spellingProblem(restoring ? name.replace(STRAY_BYTE, '?') : name), [
      'Give paths from the root of the workspace.',
    ])
    const path =
      restoring && !this.#workspace.remote
        ? posix.join(await this.#workspace.locate(posix.dirname(name)), posix.basename(name))
        : await this.#workspace.locate(name)
    refuse(this.#placeProblem(path), ['If you want this change, make it yourself.'])
    const limit = this.#limits.refuse?.(path)
    refuse(limit && `may not be written: ${limit.replace(/\.$/, '')}`)
    return path
  }

  /** Undefined if there is no file. `path` must have been admitted. */
  async read(path: string): Promise<FileState | undefined> {
    const stats = await this.store.stat(path)
    if (!stats) return undefined
    const link = stats.isFile || this.#workspace.remote ? undefined : linkAt(this.#root, path)
    if (link) return link
    if (stats.size > MAX_FILE_BYTES) {
      throw new CliError('limit_exceeded', `${path} is over the limit of ${formatBytes(MAX_FILE_BYTES)} for a patch.`)
    }
    const {buffer, byteOffset, byteLength} = await this.#workspace.read(path)
    return {bytes: Buffer.from(buffer, byteOffset, byteLength), mode: stats.mode, links: stats.links}
  }

  #placeProblem(path: string): string | undefined {
    const parts = path.split('/').map(folded)
    if (parts.some((part) => part === '.git' || part === 'git~1')) return "is inside .git, which is git's own"
    if (isSecretFile(parts.join('/'))) return 'is a secret file, and env and key files are never patched'
    const absolute = join(this.#root, path)
    const isOurs =
      parts.slice(-2).join('/') === '.terminal221b/config.json' ||
      this.#ownFolders.some((folder) => absolute.startsWith(folder))
    return isOurs ? "is one of terminal221b's own settings or records" : undefined
  }
}
