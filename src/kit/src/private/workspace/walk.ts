import {join, posix} from 'node:path'
import {setImmediate} from 'node:timers/promises'
import type {Listing, WalkOptions} from '@terminal221b/contracts'
import {type Disk, type Entry, type Kind, localDisk} from '../storage/disk.ts'
import {asBase, IgnoreRules, outerGitRules} from './ignore-rules.ts'

export const OWN_IGNORE_FILE = '.terminal221bignore'
const FOLDERS_BETWEEN_PAUSES = 256

interface Folder {
  /** Empty for the root; otherwise ends in `/`. */
  readonly prefix: string
  readonly git: IgnoreRules
  readonly own: IgnoreRules
}

/** Reads synchronously, which is several times faster than the thread pool for many small folders. */
export class Walk {
  readonly #listing: Listing = {files: [], skipped: []}
  readonly pending: Folder[] = []
  readonly #root: string
  readonly #base: string
  readonly #options: WalkOptions
  readonly #disk: Disk

  constructor(root: string, options: WalkOptions, disk: Disk) {
    this.#root = root
    this.#base = asBase(root)
    this.#options = options
    this.#disk = disk
  }

  /** Begins at a path that the user named, or at the root. */
  startAt(path: string): void {
    const usesGit = this.#options.gitignore !== false
    const absolute = join(this.#root, path)
    const entry = this.#disk.kindOf(absolute)
    if (!entry) return
    const git = usesGit && entry.isDirectory() ? outerGitRules(absolute, this.#root, this.#disk) : new IgnoreRules()
    let own = new IgnoreRules()
    let folder = this.#root
    for (const name of path === '.' ? [] : path.split('/')) {
      own = own.with(folder, OWN_IGNORE_FILE, this.#disk)
      folder = join(folder, name)
    }
    if (path === '.') this.pending.push({prefix: '', git, own})
    else this.#take(path, posix.basename(path), entry, {git, own})
  }

  read({prefix, git, own}: Folder): void {
    const folder = this.#base + prefix
    let entries: Entry[]
    try {
      entries = this.#disk.entriesOf(folder)
      const has = (file: string): boolean => entries.some(({name}) => name === file)
      if (this.#options.gitignore !== false && has('.gitignore')) git = git.with(folder, '.gitignore', this.#disk)
      if (has(OWN_IGNORE_FILE)) own = own.with(folder, OWN_IGNORE_FILE, this.#disk)
    } catch {
      this.#listing.skipped.push({path: prefix || './', reason: 'unreadable'})
      return
    }
    for (const entry of entries) this.#take(prefix + entry.name, entry.name, entry, {git, own})
  }

  get listing(): Listing {
    const files = new Set(this.#listing.files)
    const skipped = new Map(this.#listing.skipped.map((entry) => [entry.path, entry]))
    return {
      files: [...files].sort(),
      skipped: [...skipped.values()].filter(({path}) => !files.has(path)).sort((a, b) => (a.path < b.path ? -1 : 1)),
    }
  }

  #take(path: string, name: string, entry: Kind, {git, own}: Omit<Folder, 'prefix'>): void {
    if (name === '.git') return
    const isFolder = entry.isDirectory()
    const shown = isFolder ? `${path}/` : path
    const absolute = this.#base + shown
    const reason =
      this.#options.exclude?.(path, name, isFolder) ??
      (own.ignores(absolute) || git.ignores(absolute) ? 'ignored' : undefined) ??
      (entry.isSymbolicLink() ? 'link' : isFolder || entry.isFile() ? undefined : 'not a regular file')

    if (reason) this.#listing.skipped.push({path: shown, reason})
    else if (isFolder) this.pending.push({prefix: shown, git: git.inside(absolute), own: own.inside(absolute)})
    else this.#listing.files.push(path)
  }
}

/** `starts` are canonical workspace paths that exist, `.` for the root. */
export async function walk(
  root: string,
  starts: string[],
  options: WalkOptions,
  signal: AbortSignal,
): Promise<Listing> {
  const state = new Walk(root, options, localDisk)
  for (const path of starts) state.startAt(path)
  for (let count = 1, folder; (folder = state.pending.pop()); count++) {
    state.read(folder)
    if (count % FOLDERS_BETWEEN_PAUSES === 0) await setImmediate(undefined, {signal})
  }
  return state.listing
}

export function ignoredAmong(root: string, paths: readonly string[], disk = localDisk): Set<string> {
  const rulesByFolder = new Map<string, IgnoreRules>()
  const rulesIn = (folder: string): IgnoreRules => {
    const rules =
      rulesByFolder.get(folder) ??
      (folder === '.' ? new IgnoreRules() : rulesIn(posix.dirname(folder))).with(
        join(root, folder),
        OWN_IGNORE_FILE,
        disk,
      )
    rulesByFolder.set(folder, rules)
    return rules
  }
  const base = asBase(root)
  return new Set(paths.filter((path) => rulesIn(posix.dirname(path)).ignores(base + path)))
}
