import {dirname, join} from 'node:path'
import {type Disk, kindAt, localDisk} from '../storage/disk.ts'
import {eventualPath} from './layers.ts'

// Num, RefCount, Protocol, Flags, Type, St, Inode, Path.
const SOCKET_ROW = /^\w+: \w+ \w+ (\w+) (\w+) \w+ +\d+ (.+)$/gm
const LISTENING = '00010000'
const DATAGRAM = '0002'

const isSocket = (path: string, disk: Disk): boolean => kindAt(path, disk)?.isSocket() ?? false
const textOf = (path: string, disk: Disk): string => Buffer.from(disk.read(path)).toString()

/** A socket is often bound under one name and then renamed within its folder. */
function socketsBeside(path: string, disk: Disk): string[] {
  try {
    const entries = disk.entriesOf(dirname(path))
    return entries.filter((entry) => entry.isSocket()).map((entry) => join(dirname(path), entry.name))
  } catch {
    return []
  }
}

/** Sockets that were mounted one by one into the container that we run in. The kernel's list leaves them out. */
function mountedSockets(disk: Disk): string[] {
  const rows = textOf('/proc/self/mountinfo', disk).split('\n')
  return rows
    .map((row) => row.split(' '))
    .flatMap(([, , , source, target]) => (target && source !== '/' ? [target] : []))
    .map((path) => path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))))
    .filter((path) => isSocket(path, disk))
}

/**
 * The files through which a process of this host can be reached, of those that `isShown`. Undefined if some cannot be
 * placed, as when one was bound by a relative path.
 */
export function hostSockets(isShown: (path: string) => boolean, disk = localDisk): string[] | undefined {
  try {
    const names = [...textOf('/proc/net/unix', disk).matchAll(SOCKET_ROW)]
      .filter(([, flags, type]) => flags === LISTENING || type === DATAGRAM)
      .map(([, , , name = '']) => name)
      // Abstract names belong to the network namespace, which is the sandbox's own.
      .filter((name) => !name.startsWith('@'))
    if (names.some((name) => !name.startsWith('/') || name.startsWith('/proc/'))) return undefined
    const paths = [...new Set(names)].map((name) => eventualPath(name, disk)).filter(isShown)
    return [
      ...paths.flatMap((path) => (isSocket(path, disk) ? [path] : socketsBeside(path, disk))),
      ...mountedSockets(disk),
    ].flatMap((path) => disk.realPath(path) ?? [])
  } catch {
    return undefined
  }
}
