import {closeSync, constants, fstatSync, openSync, readSync} from 'node:fs'
import type {ReportedFinding, ScanReport, Skipped} from '@terminal221b/contracts'
import {archiveFormatOf, isReadable, UNOPENED} from '../archives/formats.ts'
import {ContentScan, findingOf, WINDOW_BYTES} from './content-scan.ts'

const BUSY_MS = 40
const PIECE_BYTES = 256 * 1024
/** A file may have become a link or a pipe since it was listed. */
export const openToRead = (path: string): number =>
  openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)

export interface FileQueue {
  readonly root: string
  /** Two threads have them in opposite orders. Each then meets fewer kinds of file, and warms up sooner. */
  readonly files: readonly string[]
  /** How many have been taken, in memory that the threads share. */
  readonly taken: Int32Array
}

export type PartialReport = Required<ScanReport>

/** Takes files until none is left. It reads synchronously, which is several times cheaper, and so pauses often. */
export async function scanShare({root, files, taken}: FileQueue, pause: () => Promise<void>): Promise<PartialReport> {
  const findings: ReportedFinding[] = []
  const skipped: Skipped[] = []
  const failed: Skipped[] = []
  const window = Buffer.allocUnsafeSlow(WINDOW_BYTES)
  const piece = Buffer.allocUnsafeSlow(PIECE_BYTES)
  let bytes = 0
  let pauseAt = 0

  for (const path of files) {
    if (Atomics.add(taken, 0, 1) >= files.length) break
    let descriptor: number | undefined
    try {
      descriptor = openToRead(`${root}/${path}`)
      const scan = new ContentScan(path, window)
      let size = 0
      let format: string | undefined
      for (let count; !scan.binary && (count = readSync(descriptor, piece, 0, PIECE_BYTES, null)) > 0; size += count) {
        const read = piece.subarray(0, count)
        if (size === 0 && (format = archiveFormatOf(read, path))) break
        scan.write(read)
        if (Date.now() < pauseAt) continue
        await pause()
        pauseAt = Date.now() + BUSY_MS
      }
      bytes += format || scan.binary ? fstatSync(descriptor).size : size
      for (const finding of scan.end().flatMap((secret) => findingOf(secret, path) ?? [])) findings.push(finding)
      if (format || scan.binary) skipped.push({path, reason: isReadable(format) ? UNOPENED : 'binary'})
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error
      failed.push({path, reason: `unreadable (${String(error.code)})`})
    } finally {
      if (descriptor !== undefined) closeSync(descriptor)
    }
  }
  return {findings, skipped, failed, bytes}
}
