import {closeSync, fstatSync, openSync, readSync} from 'node:fs'
import {KB} from '../text/sizes.ts'

const LINE_FEED = 0x0a
const CHUNK_BYTES = 64 * KB

function chunkAt(descriptor: number, position: number, length: number): Buffer {
  const chunk = Buffer.allocUnsafe(length)
  return chunk.subarray(0, readSync(descriptor, chunk, 0, length, position))
}

/** A file's whole lines, without their line feeds, read as they are asked for. A torn last line is left out. */
export function* linesOf(path: string, offset = 0): Generator<Buffer> {
  const descriptor = openSync(path, 'r')
  try {
    let pieces: Buffer[] = []
    for (
      let position = offset, chunk;
      (chunk = chunkAt(descriptor, position, CHUNK_BYTES)).length > 0;
      position += chunk.length
    ) {
      let start = 0
      for (let end; (end = chunk.indexOf(LINE_FEED, start)) !== -1; start = end + 1, pieces = []) {
        const piece = chunk.subarray(start, end)
        yield pieces.length > 0 ? Buffer.concat([...pieces, piece]) : piece
      }
      if (start < chunk.length) pieces.push(chunk.subarray(start))
    }
  } finally {
    closeSync(descriptor)
  }
}

/** Whole lines from the last to the first, each with the offset just past its line feed. */
export function* linesBackwards(descriptor: number): Generator<{line: Buffer; end: number}> {
  let pieces: Buffer[] = []
  let end: number | undefined
  for (let position = fstatSync(descriptor).size; position > 0;) {
    const length = Math.min(position, CHUNK_BYTES)
    position -= length
    let chunk = chunkAt(descriptor, position, length)
    for (let feed; (feed = chunk.lastIndexOf(LINE_FEED)) !== -1; chunk = chunk.subarray(0, feed)) {
      if (end !== undefined) yield {line: Buffer.concat([chunk.subarray(feed + 1), ...pieces]), end}
      pieces = []
      end = position + feed + 1
    }
    pieces.unshift(chunk)
  }
  if (end !== undefined) yield {line: Buffer.concat(pieces), end}
}

/** Null if the line is not JSON. */
export function parsedLine(line: Buffer): Record<string, unknown> | null {
  try {
    return JSON.parse(line.toString())
  } catch {
    return null
  }
}
