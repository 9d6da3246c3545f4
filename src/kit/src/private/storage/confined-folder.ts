// How everything but the write gate writes: through an object that reaches one folder and no other.
import {
  appendFileSync,
  constants,
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join, resolve, sep} from 'node:path'
import {CliError, type Directories, hasCode} from '@terminal221b/contracts'
import {createFile, PRIVATE_FILE, replaceFile} from './atomic-write.ts'
import {acquireLock, type Lock, type LockOptions} from './lock.ts'

type Data = string | Uint8Array

const PRIVATE_FOLDER = 0o700
/** For `open`: to read and add to a file that must be there already. */
export const EXISTING_LOG = constants.O_RDWR | constants.O_APPEND

/**
 * Takes paths as `node:fs` does, and refuses one that is not under the root. Only the name is judged, so the folder must
 * be one in which nobody else makes links. Folders on the way are made, and all that is made is private.
 */
export class ConfinedFolder {
  readonly root: string

  constructor(root: string) {
    this.root = root
  }

  /** Whole or not at all, and on the disk when it returns. */
  replace(path: string, data: Data): void {
    replaceFile(this.#prepared(path), data, PRIVATE_FILE)
  }

  /** As `replace`, but throws `EEXIST` if the name is taken. */
  create(path: string, data: Data): void {
    createFile(this.#prepared(path), data, PRIVATE_FILE)
  }

  /** Quick, for copies and caches: a kill may leave a part. */
  write(path: string, data: Data, flag: 'w' | 'wx' = 'w'): void {
    try {
      writeFileSync(this.#inside(path), data, {flag, mode: PRIVATE_FILE})
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error
      writeFileSync(this.#prepared(path), data, {flag, mode: PRIVATE_FILE})
    }
  }

  append(path: string, data: Data): void {
    appendFileSync(this.#prepared(path), data, {mode: PRIVATE_FILE})
  }

  /** A descriptor, for `writeAll`. */
  open(path: string, flags: 'a+' | 'ax' | 'wx' | 'wx+' | typeof EXISTING_LOG): number {
    return openSync(this.#prepared(path), flags, PRIVATE_FILE)
  }

  /** `source` may be anywhere. */
  copyFile(source: string, path: string): void {
    copyFileSync(source, this.#prepared(path))
  }

  copyTree(source: string, path: string): void {
    cpSync(source, this.#prepared(path), {recursive: true})
  }

  linkToFolder(target: string, path: string): void {
    symlinkSync(target, this.#prepared(path), 'junction')
  }

  rename(from: string, to: string): void {
    renameSync(this.#inside(from), this.#inside(to))
  }

  makeFolder(path = this.root): void {
    mkdirSync(this.#inside(path), {recursive: true, mode: PRIVATE_FOLDER})
  }

  /** A new folder in this one, whose name begins so. */
  makeUniqueFolder(prefix: string): ConfinedFolder {
    return new ConfinedFolder(mkdtempSync(this.#inside(join(this.root, prefix))))
  }

  /** It need not exist. */
  remove(path: string): void {
    rmSync(this.#inside(path), {force: true})
  }

  removeFolder(path = this.root): void {
    rmSync(this.#inside(path), {recursive: true, force: true, maxRetries: 3})
  }

  lock(path: string, options: LockOptions): Promise<Lock> {
    return acquireLock(this.#inside(path), options)
  }

  async withLock<T>(path: string, options: LockOptions, work: () => Promise<T> | T): Promise<T> {
    const lock = await this.lock(path, options)
    try {
      return await work()
    } finally {
      lock.release()
    }
  }

  #inside(path: string): string {
    const root = resolve(this.root)
    const absolute = resolve(path)
    if (absolute === root || absolute.startsWith(join(root, sep))) return path
    throw new CliError('path_refused', `${path} is outside ${this.root}.`)
  }

  #prepared(path: string): string {
    mkdirSync(dirname(this.#inside(path)), {recursive: true, mode: PRIVATE_FOLDER})
    return path
  }
}

export const stateFiles = ({state}: Pick<Directories, 'state'>): ConfinedFolder => new ConfinedFolder(state)
export const dataFiles = ({data}: Pick<Directories, 'data'>): ConfinedFolder => new ConfinedFolder(data)
export const cacheFiles = ({cache}: Pick<Directories, 'cache'>): ConfinedFolder => new ConfinedFolder(cache)

/** A new folder in the system's temporary one, with links resolved. The caller ends with `removeFolder`. */
export function temporaryFolder(purpose: string): ConfinedFolder {
  return new ConfinedFolder(realpathSync(mkdtempSync(join(tmpdir(), `terminal221b-${purpose}-`))))
}

/** Any folder at all, so lint allows it only where the user's own command names the folder. */
export const outputFolder = (path: string): ConfinedFolder => new ConfinedFolder(path)

/** Unlike `writeSync`, it goes on until all is written or it gets an error. */
export function writeAll(descriptor: number, data: Data): void {
  writeFileSync(descriptor, data)
}
