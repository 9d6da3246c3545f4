import {CliError, hasCode} from '@terminal221b/contracts'
import type {GuardedFiles} from './guarded-files.ts'
import {type FileChange, type FileState, foldersOf, isRealChange, slotsOf} from './plan.ts'

interface Entry {
  readonly original?: FileState
  current?: FileState
  from?: string
}

/** The workspace as it would be after some changes. Nothing is written, and each file is read once. */
export class Draft {
  readonly #files: GuardedFiles
  readonly #entries = new Map<string, Entry>()
  readonly #admitted = new Map<string, string>()
  readonly #isFileOnDisk = new Map<string, boolean>()

  constructor(files: GuardedFiles, changes: readonly FileChange[] = []) {
    this.#files = files
    for (const {path, before, after} of slotsOf(changes)) this.#entries.set(path, {original: before, current: after})
    for (const {path, from} of changes) this.#entry(path).from = from
  }

  /** Guards a path and reads its file. The other methods take the canonical path that this returns. */
  async open(name: string, options?: {restoring: boolean}): Promise<string> {
    const path = this.#admitted.get(name) ?? (await this.#files.admit(name, options))
    this.#admitted.set(name, path)
    if (!this.#entries.has(path)) {
      const original = await this.#files.read(path)
      this.#entries.set(path, {original, current: original})
      for (const folder of original ? [] : foldersOf(path)) await this.has(folder)
    }
    return path
  }

  /** Looks without guarding or reading, to choose between spellings of a path. */
  async has(name: string): Promise<boolean> {
    if (!this.#entries.has(name) && !this.#isFileOnDisk.has(name)) {
      const stats = await this.#files.store.stat(name).catch((error: unknown) => {
        if (hasCode(error, 'offline')) throw error
      })
      this.#isFileOnDisk.set(name, stats?.isFile ?? false)
    }
    return this.#isKnownFile(name)
  }

  get(path: string): FileState | undefined {
    return this.#entry(path).current
  }

  original(path: string): FileState | undefined {
    return this.#entry(path).original
  }

  emptyFile(): FileState {
    return {bytes: Buffer.alloc(0), mode: this.#files.store.newFileMode}
  }

  set(path: string, state: FileState | undefined): void {
    this.#entry(path).current = state
  }

  move(from: string, to: string): void {
    const source = this.#entry(from)
    Object.assign(this.#entry(to), {current: source.current, from: source.from ?? from})
    source.current = undefined
  }

  changes(): FileChange[] {
    const moved = new Set<string>()
    const changes = [...this.#entries].map(([path, {original, current, from}]): FileChange => {
      if (current && !original) this.requireFolders(path)
      const source = from === undefined || moved.has(from) ? undefined : this.#entry(from)
      if (!from || !source?.original || source.current || original || !current) {
        return {path, before: original, after: current}
      }
      moved.add(from)
      return {path, from, before: source.original, after: current}
    })
    return changes.filter((change) => !moved.has(change.path) && isRealChange(change))
  }

  /** Throws unless a new file could be made there. */
  requireFolders(path: string): void {
    const file = foldersOf(path).find((folder) => this.#isKnownFile(folder) || this.#entries.get(folder)?.original)
    if (file) throw new CliError('patch_conflict', `${path} cannot be made: ${file} is a file, not a folder.`)
  }

  #isKnownFile(name: string): boolean {
    const entry = this.#entries.get(name)
    return entry ? entry.current !== undefined : this.#isFileOnDisk.get(name) === true
  }

  #entry(path: string): Entry {
    const entry = this.#entries.get(path)
    if (!entry) throw new Error(`${path} has not been opened.`)
    return entry
  }
}
