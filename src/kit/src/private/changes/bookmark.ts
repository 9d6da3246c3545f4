// Lets what one run has worked out about a large workspace's files serve the next, for all that have not changed.
import {namesOf, pathIn} from '../sandbox/survey.ts'
import type {Stamp} from './stamps.ts'
import type {Snapshot} from './tracker.ts'

/** Enough of a snapshot to tell later what has changed since. It is plain JSON. */
export interface Bookmark {
  readonly index?: string
  readonly loose: [string, Stamp][]
  /** The stamp of each folder that is not watched file by file. */
  readonly unwatched: [string, string][]
}

export function bookmarkOf({index, loose, unwatched, listings}: Snapshot): Bookmark {
  const stamps = Array.from(unwatched, (folder): [string, string] => [folder, listings.get(folder)?.stamp ?? ''])
  return {index: index?.name, loose: [...loose], unwatched: stamps}
}

/** Undefined if that cannot be told, because the two do not share an index. */
export function changedSince(bookmark: Bookmark, {index, loose}: Snapshot): string[] | undefined {
  if (bookmark.index !== index?.name) return undefined
  const earlier = new Map(bookmark.loose)
  return [...new Set([...earlier.keys(), ...loose.keys()])].filter((path) => earlier.get(path) !== loose.get(path))
}

/** All the files of each unwatched folder in which an entry has changed. One that is rewritten in place goes unseen. */
export function* inChangedFolders(bookmark: Pick<Bookmark, 'unwatched'>, snapshot: Snapshot): Generator<string> {
  const earlier = new Map(bookmark.unwatched)
  for (const folder of snapshot.unwatched) {
    const listing = snapshot.listings.get(folder)
    if (listing?.stamp !== earlier.get(folder)) for (const name of namesOf(listing)) yield pathIn(folder, name)
  }
}
