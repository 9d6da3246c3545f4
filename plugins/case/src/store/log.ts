import {closeSync, existsSync, fstatSync, fsyncSync, ftruncateSync, readFileSync, readSync} from 'node:fs'
import {writingTo} from '@terminal221b/contracts'
import type {CaseTransition} from '@terminal221b/contracts/records/case-transition'
import validateTransition from '@terminal221b/contracts/validators/case-transition'
import {digestOf} from '@terminal221b/kit/digest'
import {linesBackwards, parsedLine} from '@terminal221b/kit/journal'
import {writeAll} from '@terminal221b/kit/storage'
import {logPath, storeFiles, type Store} from './layout.ts'

const LINE_FEED = 0x0a

export interface LogLine {
  readonly number: number
  readonly bytes: Buffer
  /** Absent if the line is torn or damaged. */
  readonly transition?: CaseTransition
}

type Details = Pick<CaseTransition, 'action' | 'detail' | 'entry' | 'revision' | 'bundleDigest'>

function transitionIn(line: Buffer): CaseTransition | undefined {
  const value = parsedLine(line)
  return validateTransition(value) ? value : undefined
}

/** A last line counts without its line feed, if it is otherwise whole. */
export function readLog(store: Store): LogLine[] {
  const log = existsSync(logPath(store)) ? readFileSync(logPath(store)) : Buffer.alloc(0)
  const lines: LogLine[] = []
  for (let start = 0; start < log.length;) {
    const feed = log.indexOf(LINE_FEED, start)
    const bytes = log.subarray(start, feed === -1 ? log.length : feed)
    lines.push({number: lines.length + 1, bytes, transition: transitionIn(bytes)})
    start += bytes.length + 1
  }
  return lines
}

export function headOf(lines: readonly LogLine[]): string | undefined {
  const last = lines.findLast(({transition}) => transition)
  return last && digestOf(last.bytes)
}

/** A torn line is ended and kept, never cut off: it might be damage that `verify` should go on showing. */
function endTornLine(descriptor: number): void {
  const {size} = fstatSync(descriptor)
  const last = Buffer.alloc(1, LINE_FEED)
  if (size > 0) readSync(descriptor, last, 0, 1, size - 1)
  if (last[0] !== LINE_FEED) writeAll(descriptor, '\n')
}

/** Call it under the store's lock. Reads only the end of the log, and returns the new head once it is on disk. */
export function appendToLog(store: Store, {action, detail, entry, revision, bundleDigest}: Details): string {
  const descriptor = storeFiles(store).open(logPath(store), 'a+')
  const {size} = fstatSync(descriptor)
  try {
    endTornLine(descriptor)
    let prev: string | undefined
    for (const {line} of linesBackwards(descriptor)) {
      if (!transitionIn(line)) continue
      prev = digestOf(line)
      break
    }
    const line = JSON.stringify({at: store.now().toISOString(), action, detail, entry, revision, bundleDigest, prev})
    writingTo(logPath(store), () => writeAll(descriptor, `${line}\n`))
    fsyncSync(descriptor)
    return digestOf(line)
  } catch (error) {
    // What a full disk let through is known to be ours, and would pass for damage.
    ftruncateSync(descriptor, size)
    throw error
  } finally {
    closeSync(descriptor)
  }
}
