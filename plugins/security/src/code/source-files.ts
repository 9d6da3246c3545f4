import {closeSync, constants, fstatSync, openSync, readFileSync, readSync} from 'node:fs'
import {join} from 'node:path'
import {setImmediate as nextTurn} from 'node:timers/promises'
import type {ReportedFinding, ScanReport, ScanRequest} from '@terminal221b/contracts'
import {decodeText, formatBytes, isBinary, MB} from '@terminal221b/kit/text'
import {findingsOf} from './findings.ts'
import {type FileType, mayBeScript, typeOfPath, typeOfScript} from './languages.ts'
import {type Match, UnreadableSource} from './rule.ts'

export interface SourceFile {
  readonly path: string
  readonly type?: FileType
}

/** What a scanner does with one file. */
export interface FileSearch {
  readonly maxBytes: number
  /** Named in the reason for skipping a larger file. */
  readonly rules: string
  readonly matches: (text: string) => Promise<Match[]>
  /** Is told of each finding, with its match. */
  readonly found?: (finding: ReportedFinding, match: Match) => void
}

/** The tree of dense code takes a hundred times the memory of its text. */
export const MAX_SOURCE_BYTES = MB

const TURN_MS = 50
const HEAD_BYTES = 200

function withFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  // The walk saw a regular file, but a link or a pipe may have taken its place since.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

function readHead(descriptor: number): Uint8Array {
  const head = Buffer.alloc(HEAD_BYTES)
  return head.subarray(0, readSync(descriptor, head, 0, HEAD_BYTES, 0))
}

export function typeOf(path: string, head: () => Uint8Array): FileType | undefined {
  return typeOfPath(path) ?? (mayBeScript(path) ? typeOfScript(decodeText(head().subarray(0, HEAD_BYTES))) : undefined)
}

const isFileError = (error: unknown): boolean => error instanceof Error && 'syscall' in error

export function typeOfFile(path: string, file: string): FileType | undefined {
  try {
    return typeOf(path, () => withFile(file, readHead))
  } catch (error) {
    if (!isFileError(error)) throw error
    return undefined
  }
}

/** Its bytes, or the reason why code rules skip it, or neither if it cannot be read. */
export function readSource(file: string): {bytes?: Buffer; skipped?: string} {
  try {
    const bytes = withFile(
      file,
      (descriptor) => fstatSync(descriptor).size <= MAX_SOURCE_BYTES && readFileSync(descriptor),
    )
    if (!bytes) return {skipped: `over ${formatBytes(MAX_SOURCE_BYTES)}, too large for code rules`}
    return isBinary(bytes) ? {skipped: 'binary'} : {bytes}
  } catch (error) {
    if (!isFileError(error)) throw error
    return {}
  }
}

/** Work that never waits calls this often, so that Ctrl+C is heard and other scanners get their turn. */
export function pacer(signal: AbortSignal): () => Promise<void> | undefined {
  let turnEnds = performance.now() + TURN_MS
  const pause = async (): Promise<void> => {
    await nextTurn()
    signal.throwIfAborted()
    turnEnds = performance.now() + TURN_MS
  }
  return () => (performance.now() > turnEnds ? pause() : undefined)
}

/** Runs each search that a file has, one file at a time, and accounts for those that it could not. */
export async function scanSourceFiles(
  {root, files, signal, progress}: ScanRequest,
  searchesFor: (file: SourceFile) => readonly FileSearch[],
): Promise<ScanReport> {
  const report: Required<Omit<ScanReport, 'bytes'>> = {findings: [], skipped: [], failed: []}

  const scanFile = async (path: string): Promise<void> => {
    const absolute = join(root, path)
    const searches = searchesFor({path, type: typeOf(path, () => withFile(absolute, readHead))})
    if (searches.length === 0) return
    const {size, bytes} = withFile(absolute, (descriptor) => {
      const {size} = fstatSync(descriptor)
      return {size, bytes: searches.some(({maxBytes}) => size <= maxBytes) ? readFileSync(descriptor) : undefined}
    })
    if (bytes && isBinary(bytes)) return void (typeOfPath(path) && report.skipped.push({path, reason: 'binary'}))
    const text = bytes ? decodeText(bytes) : ''
    for (const {maxBytes, rules, matches, found} of searches) {
      if (size > maxBytes) report.skipped.push({path, reason: `over ${formatBytes(maxBytes)}, too large for ${rules}`})
      const all = size > maxBytes ? [] : await matches(text)
      for (const [index, finding] of findingsOf(all, text, path).entries()) {
        report.findings.push(finding)
        found?.(finding, all[index] as Match)
      }
    }
  }

  const pause = pacer(signal)
  for (const [index, path] of files.entries()) {
    await scanFile(path).catch((error: unknown) => {
      if (error instanceof UnreadableSource) report.skipped.push({path, reason: error.message})
      else if (isFileError(error)) report.failed.push({path, reason: 'unreadable'})
      else throw error
    })
    progress(index + 1)
    await pause()
  }
  return report
}
