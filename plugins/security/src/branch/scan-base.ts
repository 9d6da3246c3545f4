import {createReadStream, readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {hasCode, type RunContext} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {type Content, scanFolder, type ScanOptions, withPrivateCopy} from '@terminal221b/kit/scanning'
import {MB} from '@terminal221b/kit/text'
import type {ReadBlob} from '../scan/blob-reader.ts'
import type {Changes} from './changes.ts'

export interface BaseRequest {
  readonly changes: Changes
  /** Files that are the same on both sides: those to scan, and those that data may only flow through. */
  readonly unchanged: {readonly files: readonly string[]; readonly related: readonly string[]}
  readonly read: ReadBlob
}

const MAX_HELD_BYTES = 4 * MB

/** Undefined if it cannot be read, which the scan of the branch has said already. */
function contentOf(file: string): Content | undefined {
  try {
    return statSync(file).size <= MAX_HELD_BYTES ? readFileSync(file) : createReadStream(file)
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'EACCES')) return undefined
    throw error
  }
}

/**
 * Scans the project as it was at the merge base, with nothing hidden. Unchanged files are copied from the working tree,
 * so they are the same to the byte whatever git does on checkout.
 */
export function scanBase(
  {changes, unchanged, read}: BaseRequest,
  options: ScanOptions,
  context: RunContext,
): Promise<ScanResult> {
  const earlier = [...Array.from(changes.changed.values(), ({before}) => before ?? []).flat(), ...changes.deleted]
  function* contents(): Generator<[string, Content]> {
    for (const {path, blob} of earlier) yield [path, read(blob)]
    for (const path of [...unchanged.files, ...unchanged.related]) {
      context.signal.throwIfAborted()
      const content = contentOf(join(context.workspace.root, path))
      if (content !== undefined) yield [path, content]
    }
  }
  const isRelated = new Set(unchanged.related)
  return withPrivateCopy(contents(), (root, copied) => {
    const files = copied.filter((path) => !isRelated.has(path)).sort()
    const related = {root, files: copied.filter((path) => isRelated.has(path))}
    return scanFolder(context, root, {files, skipped: []}, {...options, related, suppress: false, wantsFixes: false})
  })
}
