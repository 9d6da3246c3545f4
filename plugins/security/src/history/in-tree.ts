import {closeSync, constants, openSync, readSync} from 'node:fs'
import {join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {groupBy} from '@terminal221b/kit/findings'
import {listWorkspace} from '@terminal221b/kit/scanning'
import {KeywordIndex} from '@terminal221b/kit/secrets'
import {isBinary, markedEncoding} from '@terminal221b/kit/text'
import {pacer} from '../code/source-files.ts'

export interface SearchTarget {
  readonly path: string
  /** Its UTF-8 bytes, one character each. Absent where it is the file that was reported. */
  readonly value?: string
}

const PIECE_BYTES = 512 * 1024
/** Room for the longest secret, which may lie across two pieces. */
const OVERLAP_BYTES = 48 * 1024
const ANCHOR_LENGTH = 24

/** A key is the same key under other line endings or indentation. */
const squeezed = (text: string): string => text.replace(/[ \t\r\n]+/g, '')

/** A text file as UTF-8, in pieces that overlap. Nothing for a binary one, or one that cannot be read. */
function* piecesOf(file: string, buffer: Buffer): Generator<Buffer> {
  let descriptor: number | undefined
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    let encoding: string | null = null
    for (let at = 0, count = PIECE_BYTES; count === PIECE_BYTES; at += PIECE_BYTES - OVERLAP_BYTES) {
      count = readSync(descriptor, buffer, 0, PIECE_BYTES, at)
      const piece = buffer.subarray(0, count)
      if (at === 0 && isBinary(piece)) return
      if (at === 0) encoding = markedEncoding(piece)
      yield encoding === null || encoding === 'utf-8' ? piece : Buffer.from(new TextDecoder(encoding).decode(piece))
    }
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** Reads the files, in their order, until it has met every value. */
async function valuesIn(files: readonly string[], values: readonly string[], context: RunContext): Promise<string[]> {
  const anchorOf = (value: string): string => value.replace(/[\r\n][^]*/, '').slice(0, ANCHOR_LENGTH)
  const index = new KeywordIndex([...groupBy(values, anchorOf)].filter(([anchor]) => anchor.length >= 3))
  const missing = new Set(values)
  const buffer = Buffer.allocUnsafeSlow(PIECE_BYTES)
  const pause = pacer(context.signal)
  for (const path of files) {
    if (missing.size === 0) break
    for (const piece of piecesOf(join(context.workspace.root, path), buffer)) {
      index.search(piece, (sharing, at) => {
        for (const value of sharing.filter((each) => missing.has(each))) {
          const there = piece.toString('latin1', at, at + 2 * value.length)
          if (squeezed(there).startsWith(squeezed(value))) missing.delete(value)
        }
      })
      await pause()
    }
  }
  return values.filter((value) => !missing.has(value))
}

/** Those that the working tree still has, under any path. A file that git ignores is where a secret belongs. */
export async function stillInTree<Item extends SearchTarget>(
  sought: readonly Item[],
  context: RunContext,
): Promise<Set<Item>> {
  if (sought.length === 0) return new Set()
  const {files} = await listWorkspace(context, {})
  const listed = new Set(files)
  const likeliestFirst = [...new Set([...sought.map(({path}) => path).filter((path) => listed.has(path)), ...files])]
  const values = [...new Set(sought.flatMap(({value}) => value?.trim() ?? []))]
  const present = new Set(await valuesIn(likeliestFirst, values, context))
  return new Set(sought.filter(({path, value}) => (value === undefined ? listed.has(path) : present.has(value.trim()))))
}
