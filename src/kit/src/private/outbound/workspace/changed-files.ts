import type {RunContext} from '@terminal221b/contracts'
import {differencesBetween, type Look, trackerOf} from '../../changes/tracker.ts'
import {folderOf, holdsFile, namesOf, pathIn, UNSURVEYED} from '../../sandbox/survey.ts'

/** In a folder that is too large to watch, a file that is rewritten in place goes unseen until an entry changes there. */
function* inChangedFolders(from: Look, to: Look): Generator<string> {
  for (const folder of to.unwatched) {
    const listing = to.listings.get(folder)
    if (listing !== from.listings.get(folder)) for (const name of namesOf(listing)) yield pathIn(folder, name)
  }
}

function isSearched(folder: string, look: Look): boolean {
  if (folder === '') return true
  const isCache = holdsFile(look.listings.get(folder), 'CACHEDIR.TAG')
  const isPackages = UNSURVEYED.includes(folder.slice(folder.lastIndexOf('/') + 1))
  return !isCache && !isPackages && isSearched(folderOf(folder), look)
}

/** Each call of what it returns names the workspace's files that may have changed since the call before, or since now. */
export async function followChanges(context: RunContext): Promise<() => Promise<string[]>> {
  const tracker = trackerOf(context)
  let last = await tracker.look('search', {signal: context.signal})
  return async () => {
    const from = last
    const to = await tracker.look('search', {signal: context.signal})
    last = to
    // An env file may be a link to one outside, which is not watched.
    const paths = new Set([...to.survey.secrets, ...differencesBetween(from, to).keys(), ...inChangedFolders(from, to)])
    return [...paths].filter((path) => isSearched(folderOf(path), to))
  }
}
