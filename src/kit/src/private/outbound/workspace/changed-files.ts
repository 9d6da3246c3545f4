import {readFileSync, statSync} from 'node:fs'
import {hasCode, type RunContext} from '@terminal221b/contracts'
import {type Bookmark, bookmarkOf, changedSince, inChangedFolders} from '../../changes/bookmark.ts'
import {differencesBetween, type Snapshot, trackerOf} from '../../changes/tracker.ts'
import {folderOf, holdsFile, UNSURVEYED} from '../../sandbox/survey.ts'
import {cacheFiles} from '../../storage/confined-folder.ts'
import {orUndefined} from '../../storage/disk.ts'
import {progressPath} from './recent-search.ts'

/** What a search leaves for the next run's. It has paths, and never a value. */
export interface Progress {
  /** The files that hold secrets, and those yet to be read. */
  readonly toRead: string[]
  /** What it warned of, by subject. */
  readonly gaps: [string, string][]
}

interface Stored extends Progress {
  readonly build: string
  /** When every file was last listed. */
  readonly listedAt: number
  readonly bookmark: Bookmark
}

/** After this, a new run lists every file, and so sees what was rewritten in a folder that is too large to watch. */
const TRUSTED_MS = 3_600_000
const WORTH_SAVING = 200

function isSearched(folder: string, snapshot: Snapshot): boolean {
  if (folder === '') return true
  const isCache = holdsFile(snapshot.listings.get(folder), 'CACHEDIR.TAG')
  const isPackages = UNSURVEYED.includes(folder.slice(folder.lastIndexOf('/') + 1))
  return !isCache && !isPackages && isSearched(folderOf(folder), snapshot)
}

/** Spares the search of a large local workspace from listing every file each time. */
export class ChangedFiles {
  readonly #context: RunContext
  readonly #path: string
  /** Undefined if nothing may be kept between runs. */
  readonly #build: string | undefined
  #last: Snapshot | undefined
  #listedAt = 0
  #unsaved = 0

  /** The user's own rules may change with any TOML file, so a search under them is not carried over. */
  constructor(context: RunContext, hasOwnRules: boolean) {
    this.#context = context
    this.#path = progressPath(context.workspace.root, context.directories)
    this.#build = hasOwnRules ? undefined : `${context.productVersion} ${statSync(import.meta.filename).mtimeMs}`
  }

  /** The files to look at since the last search, this run's or another's. Undefined if that is all of them. */
  async next(): Promise<Progress | undefined> {
    const from = this.#last
    const to = await trackerOf(this.#context)
      .snapshot('search', {signal: this.#context.signal})
      .catch((error: unknown) => {
        if (!hasCode(error, 'limit_exceeded')) throw error
      })
    this.#last = to || undefined
    const stored = from ? undefined : this.#read()
    const bookmark = from ? bookmarkOf(from) : stored?.bookmark
    const changed = to && bookmark && (from ? [...differencesBetween(from, to).keys()] : changedSince(bookmark, to))
    if (!to || !bookmark || !changed) {
      this.#listedAt = Date.now()
      this.#unsaved = Infinity
      return undefined
    }
    const touched = [...changed, ...inChangedFolders(bookmark, to)]
    this.#listedAt = stored?.listedAt ?? this.#listedAt
    this.#unsaved += bookmark.index === to.index?.name ? touched.length : Infinity
    // An env file may be a link to one outside, which is not watched.
    const paths = [...to.survey.secrets, ...touched].filter((path) => isSearched(folderOf(path), to))
    return {toRead: [...(stored?.toRead ?? []), ...paths], gaps: stored?.gaps ?? []}
  }

  /** Call it once the files that `next` named have been searched. */
  save(progress: Progress): void {
    if (!this.#build || !this.#last || this.#unsaved < WORTH_SAVING) return
    this.#unsaved = 0
    const stored: Stored = {...progress, build: this.#build, listedAt: this.#listedAt, bookmark: bookmarkOf(this.#last)}
    orUndefined(() => cacheFiles(this.#context.directories).replace(this.#path, JSON.stringify(stored)))
  }

  /** After a search that was cut short, the next starts from the last that was saved. */
  forget(): void {
    this.#last = undefined
  }

  #read(): Stored | undefined {
    const stored = orUndefined(() => JSON.parse(readFileSync(this.#path, 'utf8')) as Stored)
    return this.#build && stored?.build === this.#build && Date.now() - stored.listedAt < TRUSTED_MS
      ? stored
      : undefined
  }
}
