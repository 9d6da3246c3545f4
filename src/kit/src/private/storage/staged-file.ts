import {posix} from 'node:path'
import {sha256Hex} from '../digest.ts'

/** Where a file's new content waits: beside it, so that the rename stays on one file system. Recovery finds it by this name. */
export function stagedBeside(path: string, changeId: string): string {
  return posix.join(posix.dirname(path), `.terminal221b-${changeId}-${sha256Hex(path).slice(0, 16)}.tmp`)
}
