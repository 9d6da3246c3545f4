import type {Listing, RunContext} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {formatBytes, MB} from '../text/sizes.ts'
import {readEach} from '../workspace/read-ahead.ts'
import {distinctRows, scanContents, type ScanOptions} from './scan.ts'

const MAX_FILE_BYTES = 16 * MB

/** Scanners run on this machine, so they get a copy of the files. */
export async function scanRemote(context: RunContext, listing: Listing, options: ScanOptions): Promise<ScanResult> {
  const missed: Listing['skipped'] = []
  async function* contents(): AsyncGenerator<[string, Uint8Array]> {
    for await (const [path, bytes] of readEach(context.workspace, listing.files, MAX_FILE_BYTES + 1)) {
      if (bytes && bytes.length <= MAX_FILE_BYTES) yield [path, bytes]
      else missed.push({path, reason: bytes ? `larger than ${formatBytes(MAX_FILE_BYTES)}` : 'unreadable'})
    }
  }
  const result = await scanContents(context, contents(), options)
  const isWhole = missed.length === 0 && !listing.skipped.some(({reason}) => reason === 'unreadable')
  return {
    ...result,
    skipped: distinctRows([...listing.skipped, ...missed, ...result.skipped]),
    complete: result.complete && isWhole,
  }
}
