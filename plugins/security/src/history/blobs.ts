import {CliError} from '@terminal221b/contracts'
import type {GitContext} from '@terminal221b/kit/git'
import {ContentScan, type PlacedSecret, WINDOW_BYTES} from '../secrets/content-scan.ts'
import {gitPipeline} from './git-pipeline.ts'
import type {Range} from './range.ts'

export interface ScannedBlob {
  readonly id: string
  /** One of the paths it has had, if it was ever in a tree. */
  readonly path: string
  readonly size: number
  readonly binary: boolean
  readonly secrets: readonly PlacedSecret[]
}

const HEADER_FORMAT = '%(objectname) %(objecttype) %(objectsize) %(rest)'
const HEADER = /^(\w+) (\w+) (\d+) (.*)$/s
const LINE_FEED = 0x0a

interface OpenObject extends Pick<ScannedBlob, 'id' | 'path' | 'size'> {
  /** Absent for the commits and tags that git lists along with the blobs. */
  readonly scan: ContentScan | undefined
  unread: number
}

function openObject(header: string, prefix: string, window: Buffer): OpenObject {
  const [, id, type, size, fullPath = ''] = HEADER.exec(header) ?? []
  if (id === undefined) {
    throw new CliError('program_failed', `Git cannot read an object: ${header}`, [
      'Run git fsck to see what is damaged.',
    ])
  }
  const path = fullPath.slice(prefix.length) || id
  const scan = type === 'blob' ? new ContentScan(path, window) : undefined
  return {id, path, size: Number(size), scan, unread: Number(size)}
}

/** Scans every version of every file in the range, each once, however many commits and paths share it. */
export async function scanBlobs(
  {revisions, pathspecs, prefix}: Range,
  context: GitContext,
  signal: AbortSignal,
  visit: (blob: ScannedBlob) => void,
): Promise<void> {
  const list = [
    'rev-list',
    '--objects',
    '--filter=object:type=blob',
    '--full-history',
    ...revisions,
    '--',
    ...pathspecs,
  ]
  const window = Buffer.allocUnsafeSlow(WINDOW_BYTES)
  let open: OpenObject | undefined
  let partialHeader: Buffer = Buffer.alloc(0)

  for await (const piece of gitPipeline(
    context,
    [list, ['cat-file', '--buffer', `--batch=${HEADER_FORMAT}`]],
    signal,
  )) {
    const chunk = partialHeader.length > 0 ? Buffer.concat([partialHeader, piece]) : piece
    let at = 0
    while (at < chunk.length) {
      if (!open) {
        const end = chunk.indexOf(LINE_FEED, at)
        if (end < 0) break
        open = openObject(chunk.toString('utf8', at, end), prefix, window)
        at = end + 1
      } else if (open.unread > 0) {
        const content = chunk.subarray(at, at + open.unread)
        open.scan?.write(content)
        open.unread -= content.length
        at += content.length
      } else {
        const {id, path, size, scan} = open
        if (scan) visit({id, path, size, secrets: scan.end(), binary: scan.binary})
        open = undefined
        // A line feed closes each object.
        at++
      }
    }
    partialHeader = chunk.subarray(at)
  }
}
