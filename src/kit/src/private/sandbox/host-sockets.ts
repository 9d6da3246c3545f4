import {dirname, join} from 'node:path'
import {type Disk, eventualPath, flatMapAll, localDisk, resolveAll, unreadable} from '../storage/disk.ts'

// Num, RefCount, Protocol, Flags, Type, St, Inode, Path.
const SOCKET_ROW = /^\w+: \w+ \w+ (\w+) (\w+) \w+ +\d+ (.+)$/gm
const LISTENING = '00010000'
const DATAGRAM = '0002'

/** Where a socket of the host's was bound, with links resolved. */
export interface BoundSocket {
  readonly path: string
  readonly isStillThere: boolean
}

const isSocket = async (path: string, disk: Disk): Promise<boolean> => (await disk.kindAt(path))?.isSocket() ?? false
const textOf = async (path: string, disk: Disk): Promise<string> => Buffer.from(await disk.read(path)).toString()

/** Sockets that were mounted one by one into the container that we run in. The kernel's list leaves them out. */
async function mountedSockets(disk: Disk): Promise<BoundSocket[]> {
  const targets = (await textOf('/proc/self/mountinfo', disk))
    .split('\n')
    .map((row) => row.split(' '))
    .flatMap(([, , , source, target]) => (target && source !== '/' ? [target] : []))
    .map((path) => path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))))
  const sockets = await flatMapAll(targets, async (path) => ((await isSocket(path, disk)) ? [path] : []))
  return (await resolveAll(sockets, disk)).map(({real}) => ({path: real, isStillThere: true}))
}

async function listedSockets(disk: Disk): Promise<BoundSocket[] | undefined> {
  const names = [...(await textOf('/proc/net/unix', disk)).matchAll(SOCKET_ROW)]
    .filter(([, flags, type]) => flags === LISTENING || type === DATAGRAM)
    .map(([, , , name = '']) => name)
    // Abstract names belong to the network namespace, which is the sandbox's own.
    .filter((name) => !name.startsWith('@'))
  if (names.some((name) => !name.startsWith('/') || name.startsWith('/proc/'))) return undefined
  return Promise.all(
    [...new Set(names)].map(async (name) => {
      const [path, isStillThere] = await Promise.all([eventualPath(name, disk), isSocket(name, disk)])
      return {path, isStillThere}
    }),
  )
}

/**
 * The files through which a process of this host can be reached. Undefined if some cannot be placed, as when one was
 * bound by a relative path.
 */
export async function hostSockets(disk: Disk = localDisk): Promise<BoundSocket[] | undefined> {
  const found = await Promise.all([listedSockets(disk), mountedSockets(disk)]).catch(unreadable)
  return found?.[0] && [...found[0], ...found[1]]
}

/** A socket is often bound under one name and then renamed within its folder, so one that has gone stands for all there. */
export function socketFiles(sockets: readonly BoundSocket[], disk: Disk): Promise<string[]> {
  return flatMapAll(sockets, async ({path, isStillThere}) => {
    if (isStillThere) return [path]
    const entries = (await disk.entriesOf(dirname(path)).catch(unreadable)) ?? []
    return entries.filter((entry) => entry.isSocket()).map((entry) => join(dirname(path), entry.name))
  })
}
