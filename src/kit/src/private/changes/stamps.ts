import {closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, readlinkSync} from 'node:fs'
import {dirname} from 'node:path'
import type {FileContent} from '@terminal221b/contracts'
import {orUndefined, realPathOf} from '../storage/disk.ts'
import {onDisk} from '../text/stray-bytes.ts'

/**
 * What `lstat` says of a file or link, in hexadecimal, as the ten 32-bit numbers that begin an entry of git's index.
 * A command can set a file's modification time back, but not its change time.
 */
export type Stamp = string

export const STAMP_BYTES = 40
const SECOND = 1_000_000_000n
const scratch = Buffer.alloc(STAMP_BYTES)

const field = (stamp: Stamp, index: number): number => Number.parseInt(stamp.slice(index * 8, index * 8 + 8), 16)
export const changedAt = (stamp: Stamp): number => field(stamp, 0) * 1000 + field(stamp, 1) / 1e6
export const inodeOf = (stamp: Stamp): number => field(stamp, 5)
export const sizeOf = (stamp: Stamp): number => field(stamp, 9)
export const isLink = (stamp: Stamp): boolean => (field(stamp, 6) & constants.S_IFMT) === constants.S_IFLNK
/** As `FileContent` has it. */
export const modeOf = (stamp: Stamp): number => (isLink(stamp) ? constants.S_IFLNK : field(stamp, 6) & 0o7777)

/** Undefined unless it is a regular file or a link. */
export function stampOf(path: string): Stamp | undefined {
  const stats = orUndefined(() => lstatSync(onDisk(path), {bigint: true, throwIfNoEntry: false}))
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return undefined
  const {ctimeNs, mtimeNs, dev, ino, mode, uid, gid, size} = stats
  const numbers = [ctimeNs / SECOND, ctimeNs % SECOND, mtimeNs / SECOND, mtimeNs % SECOND]
  let at = 0
  for (const number of [...numbers, dev, ino, mode, uid, gid, size])
    at = scratch.writeUInt32BE(Number(BigInt.asUintN(32, number)), at)
  return scratch.toString('hex')
}

/** Whether no link lies on the way to it. One could lead to a file that the sandbox hides. */
export const isUnlinked = (path: string): boolean => orUndefined(() => realPathOf(dirname(path))) === dirname(path)

function bytesOf(path: string, maxBytes: number): Buffer | undefined {
  const descriptor = openSync(onDisk(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(descriptor)
    return stats.isFile() && stats.size <= maxBytes ? readFileSync(descriptor) : undefined
  } finally {
    closeSync(descriptor)
  }
}

/** Undefined if it is too large, cannot be read, or no longer has that stamp. */
export function contentOf(path: string, stamp: Stamp, maxBytes: number): FileContent | undefined {
  if (sizeOf(stamp) > maxBytes || !isUnlinked(path)) return undefined
  const bytes = orUndefined(() => (isLink(stamp) ? readlinkSync(onDisk(path), 'buffer') : bytesOf(path, maxBytes)))
  return bytes && stampOf(path) === stamp ? {bytes, mode: modeOf(stamp)} : undefined
}
