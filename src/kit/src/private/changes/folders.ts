// A folder's change time moves whenever an entry is added, removed or renamed, or its own mode is changed, and no
// program can set it back. So a folder whose stamp is the same need not be read again.
import {accessSync, constants, lstatSync, statfsSync, type Stats} from 'node:fs'
import {setImmediate} from 'node:timers/promises'
import {entriesAfter, type Listing, listingOf, type Listings, tooManyToSurvey} from '../sandbox/survey.ts'
import {type Entry, listFolder, orUndefined} from '../storage/disk.ts'
import {onDisk} from '../text/stray-bytes.ts'

/** ext2 to ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs and overlayfs. FAT, FUSE and network mounts promise less. */
const RELIABLE_TYPES = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630,
])
const FOLDERS_BETWEEN_PAUSES = 1024

/** A second change within one tick of the file system's clock would leave the same stamp. */
const isSettled = ({ctimeMs}: Stats): boolean => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2100 : 50)

function keepsChangeTimes(path: string): boolean {
  if (process.platform !== 'linux') return process.platform === 'darwin' && !path.startsWith('/Volumes/')
  return RELIABLE_TYPES.has(orUndefined(() => statfsSync(onDisk(path)).type) ?? 0)
}

function entriesOf(path: string): Entry[] | undefined {
  try {
    accessSync(onDisk(path), constants.X_OK)
    return listFolder(path)
  } catch (error) {
    return entriesAfter(error)
  }
}

/** As `listAll` on this machine. A folder that has not changed keeps the very object that it has in `earlier`. */
export async function listChanged(
  root: string,
  earlier: Listings,
  {maxFolders, signal}: {maxFolders: number; signal?: AbortSignal},
): Promise<Listings> {
  const isReliable = new Map<number, boolean>()
  function listing(folder: string): Listing {
    const path = `${root}/${folder}`
    // Before the entries, so that a change between the two shows next time.
    const stats = orUndefined(() => lstatSync(onDisk(path)))
    const stamp = stats && `${stats.ino}:${stats.ctimeMs}`
    const known = earlier.get(folder)
    if (stamp && known?.stamp === stamp) return known
    if (stats && !isReliable.has(stats.dev)) isReliable.set(stats.dev, keepsChangeTimes(path))
    const lasts = stats && isReliable.get(stats.dev) && isSettled(stats)
    const read = listingOf(folder, entriesOf(path))
    return lasts && !read.unreadable ? {...read, stamp} : read
  }

  const listings = new Map<string, Listing>()
  const folders = ['']
  for (const folder of folders) {
    const found = listing(folder)
    listings.set(folder, found)
    if (found.folders) for (const inside of found.folders) folders.push(inside)
    if (folders.length > maxFolders) throw tooManyToSurvey(root, 'folders')
    if (listings.size % FOLDERS_BETWEEN_PAUSES > 0) continue
    await setImmediate()
    signal?.throwIfAborted()
  }
  return listings
}
