// Works out which files have changed from one snapshot of a workspace to the next.
import {folderOf, holdsFile, type Listing, type Listings, namesOf, pathIn} from '../sandbox/survey.ts'
import type {Ignored} from './ignored.ts'
import type {StampIndex} from './stamp-index.ts'
import {changedAt, isUnlinked, type Stamp, stampOf} from './stamps.ts'

/** The file may have been there, but it was not watched. */
export const UNWATCHED = 'unwatched'

/** A missing side means that no file was there. */
export interface Difference {
  readonly before?: Stamp
  readonly after?: Stamp
}

/** Which files there are. */
export interface Layout {
  /** When the snapshot began. */
  readonly at: number
  readonly listings: Listings
  /** The folders whose files are not compared one by one. */
  readonly unwatched: ReadonlySet<string>
}

/** The stamp of every watched file. */
export interface Stamps {
  readonly index?: StampIndex
  /** Those that the index lacks or has wrong. Empty for a file of the index's that is gone. */
  readonly loose: ReadonlyMap<string, Stamp>
}

/** Up to this size an ignored folder is watched all the same, since secrets are learnt from its files. */
const MAX_IGNORED_FILES = 10_000

export function unwatchedFolders(listings: Listings, ignored: Ignored, isOurs: (path: string) => boolean): Set<string> {
  const totals = new Map<string, number>()
  for (const [folder, {fileCount, folders = []}] of [...listings].reverse()) {
    totals.set(
      folder,
      folders.reduce((sum, inside) => sum + (totals.get(inside) ?? 0), fileCount),
    )
  }
  const unwatched = new Set<string>()
  for (const [folder, {folders = []}] of listings) {
    const isLarge = (totals.get(folder) ?? 0) > MAX_IGNORED_FILES
    if (unwatched.has(folder) || isOurs(folder) || (isLarge && ignored.hasFolder(folder)))
      for (const each of [folder, ...folders]) unwatched.add(each)
  }
  return unwatched
}

/** The files of watched folders that the earlier snapshot did not see there, each with whether it may have existed. */
function* newlyWatched(now: Layout, earlier: Layout | undefined): Generator<[path: string, existed: boolean]> {
  const wasClosed = (folder: string): boolean => {
    const listing = earlier?.listings.get(folder)
    return listing ? listing.unreadable !== undefined : folder !== '' && wasClosed(folderOf(folder))
  }
  for (const [folder, listing] of now.listings) {
    const known: Listing | undefined = earlier?.listings.get(folder)
    const wasWatched = earlier?.unwatched.has(folder) === false
    if (now.unwatched.has(folder) || (wasWatched && known?.files === listing.files)) continue
    const names = new Set(namesOf(known))
    const isUnknown = wasClosed(folder)
    for (const name of namesOf(listing))
      if (!wasWatched || !names.has(name)) yield [pathIn(folder, name), isUnknown || names.has(name)]
  }
}

export function wasListed({listings}: Layout, path: string): boolean {
  return holdsFile(listings.get(folderOf(path)), path.slice(path.lastIndexOf('/') + 1))
}

export interface Comparison {
  readonly root: string
  readonly now: Layout
  readonly earlier: (Layout & Stamps) | undefined
  /** The files of the earlier index that git found to differ from it. */
  readonly differing: readonly string[]
  /** Files to watch wherever they are. */
  readonly also: Iterable<string>
}

/** The first snapshot has nothing to differ from. */
export function compare({root, now, earlier, differing, also}: Comparison): {
  loose: Map<string, Stamp>
  differences: Map<string, Difference>
} {
  const loose = new Map<string, Stamp>()
  const differences = new Map<string, Difference>()
  // A listed folder is known to be no link.
  const current = (path: string): Stamp | undefined =>
    now.listings.has(folderOf(path)) || isUnlinked(`${root}/${path}`) ? stampOf(`${root}/${path}`) : undefined
  const inIndex = new Set(differing)
  const note = (path: string, before: Stamp | undefined, after = current(path)): void => {
    if (after || inIndex.has(path)) loose.set(path, after ?? '')
    const isOld = before === UNWATCHED && after && earlier && changedAt(after) < earlier.at
    if (earlier && before !== after && !isOld) differences.set(path, {before, after})
  }

  const known = earlier?.loose ?? new Map<string, Stamp>()
  for (const [path, stamp] of known) note(path, stamp || undefined)
  const others = new Map<string, boolean>()
  for (const path of also) {
    const isUnlisted = !now.listings.has(folderOf(path))
    if (isUnlisted || now.unwatched.has(folderOf(path)))
      others.set(path, isUnlisted || (earlier !== undefined && wasListed(earlier, path)))
  }
  for (const [path, existed] of newlyWatched(now, earlier)) others.set(path, existed)
  const unseen = (paths: Iterable<string>): string[] => [...paths].filter((path) => !known.has(path))
  const maybeIndexed = unseen([...differing, ...(earlier?.index ? others.keys() : [])])
  const indexed = maybeIndexed.length > 0 ? earlier?.index?.stamps(maybeIndexed) : undefined
  for (const path of unseen(differing)) note(path, indexed?.get(path))
  for (const [path, existed] of others) {
    if (known.has(path) || indexed?.has(path)) continue
    const after = current(path)
    if (after) note(path, existed ? UNWATCHED : undefined, after)
  }
  return {loose, differences}
}
