import {closeSync} from 'node:fs'
import {join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {byPlace} from '@terminal221b/kit/findings'
import {distinctRows, type ScanOptions, withNotes} from '@terminal221b/kit/scanning'
import type {ArchiveLimits} from '../archives/budget.ts'
import {archiveFormatOf, UNOPENED} from '../archives/formats.ts'
import {piecesOf, type Seekable, seekableFile} from '../archives/seekable.ts'
import {unpack} from '../archives/unpack.ts'
import {type Chunks, withHead} from '../secrets/chunks.ts'
import {openToRead} from '../secrets/scan-share.ts'
import {HEAD_BYTES, StreamScan} from '../secrets/stream-scan.ts'

/** Lends `use` a file as the scan before read it. */
export type OpenFile = (path: string, use: (content: Chunks, file?: Seekable) => Promise<void>) => Promise<void>

export function inFolder(root: string): OpenFile {
  return async (path, use) => {
    const descriptor = openToRead(join(root, path))
    try {
      const file = seekableFile(descriptor)
      await use(piecesOf(file, 0, file.size), file)
    } finally {
      closeSync(descriptor)
    }
  }
}

function joined(files: ScanResult, members: ScanResult): ScanResult {
  const troubles = members.scanners.filter(({status}) => status !== 'ran')
  const result = {
    ...files,
    findings: [...files.findings, ...members.findings].sort(byPlace),
    suppressed: [...files.suppressed, ...members.suppressed].sort((a, b) => byPlace(a.finding, b.finding)),
    scanners: files.scanners.map((own) => (own.status === 'ran' && troubles.find(({id}) => id === own.id)) || own),
    skipped: distinctRows([...files.skipped, ...members.skipped]),
    stats: {files: files.stats.files + members.stats.files, bytes: files.stats.bytes + members.stats.bytes},
    complete: files.complete && members.complete,
  }
  return withNotes(result, members.notes)
}

/** Adds to a scan the secrets in the archives that it skipped. */
export async function withArchives(
  result: ScanResult,
  {open, limits}: {open: OpenFile; limits: ArchiveLimits},
  options: ScanOptions,
  context: RunContext,
): Promise<ScanResult> {
  // An archive of a format that we cannot read was skipped as binary, and is now to be named as what it is.
  const candidates = result.skipped.filter(({reason}) => reason === UNOPENED || reason === 'binary')
  const paths = [...new Set(candidates.map(({path}) => path))]
  const archives = new Set<string>()
  let done = 0
  const scanning = StreamScan.run(options, context, async (scan) => {
    for (const path of paths) {
      await scan.pause()
      await open(path, (chunks, file) =>
        withHead(chunks, HEAD_BYTES, async (head, content) => {
          const format = archiveFormatOf(head, path)
          if (!format) return
          archives.add(path)
          await unpack({path, readAs: path, format, content, file}, scan, limits)
        }),
      ).catch((error: unknown) => {
        if (!(error instanceof Error && 'syscall' in error && 'code' in error)) throw error
        scan.fail(path, `unreadable (${String(error.code)})`)
      })
      done++
    }
  })
  const job = {id: 'archives', total: paths.length, done: () => done, outcome: scanning.then(() => undefined)}
  const [members] = await Promise.all([scanning, job.outcome, options.watch?.([job])])
  return joined({...result, skipped: result.skipped.filter(({path}) => !archives.has(path))}, members)
}
