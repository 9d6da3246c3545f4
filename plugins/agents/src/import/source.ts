import {createReadStream, statSync} from 'node:fs'
import {open} from 'node:fs/promises'
import {addAbortSignal} from 'node:stream'
import {setTimeout as sleep} from 'node:timers/promises'
import {CliError} from '@terminal221b/contracts'
import {KB, markedEncoding, MB} from '@terminal221b/kit/text'

export interface SourceLine {
  /** From 1. */
  readonly number: number
  /** Undefined if the line is past the limit. */
  readonly text: string | undefined
  /** False for a last line with no line feed, which may be still being written. */
  readonly ended: boolean
}

export const STDIN = '-'
export const MAX_LINE_LENGTH = 32 * MB
const CHUNK_BYTES = 64 * KB
const POLL_MS = 200
const MARK_BYTES = 3

/** Waits at the end for more. Ends when it is stopped, or the file is replaced or cut short. */
async function* growingFile(path: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  const file = await open(path, 'r')
  try {
    const {ino} = await file.stat()
    for (let position = 0; !signal.aborted;) {
      const {buffer, bytesRead} = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position)
      position += bytesRead
      if (bytesRead > 0) {
        yield buffer.subarray(0, bytesRead)
        continue
      }
      const now = statSync(path, {throwIfNoEntry: false})
      if (now && (now.ino !== ino || now.size < position)) return
      await sleep(POLL_MS)
    }
  } finally {
    await file.close()
  }
}

function chunksOf(path: string, follow: boolean, signal: AbortSignal): AsyncIterable<Buffer> {
  if (path === STDIN) return addAbortSignal(signal, process.stdin)
  const stats = statSync(path, {throwIfNoEntry: false})
  if (!stats) throw new CliError('not_found', `${path} does not exist.`, ['Check the path.'])
  if (stats.isDirectory())
    throw new CliError('invalid_input', `${path} is a folder.`, ['Name the files in it, as in FOLDER/*.jsonl.'])
  if (!follow) return createReadStream(path, {signal})
  if (stats.isFile()) return growingFile(path, signal)
  throw new CliError('usage', `${path} is not a regular file.`, ['Leave out --follow: a pipe is read until it ends.'])
}

async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let start = Buffer.alloc(0)
  for await (const chunk of chunks) {
    if (decoder) yield decoder.decode(chunk, {stream: true})
    else if ((start = Buffer.concat([start, chunk])).length >= MARK_BYTES) {
      decoder = new TextDecoder(markedEncoding(start) ?? 'utf-8')
      yield decoder.decode(start, {stream: true})
    }
  }
}

/** The lines of a file that the user named, in bounded memory. The file is only ever opened for reading. */
export async function* linesIn(path: string, follow: boolean, signal: AbortSignal): AsyncGenerator<SourceLine> {
  let number = 1
  let text: string | undefined = ''
  for await (const piece of decoded(chunksOf(path, follow, signal))) {
    for (const [index, part] of piece.split('\n').entries()) {
      if (index > 0) {
        yield {number: number++, text: text?.trim(), ended: true}
        text = ''
      }
      text = text === undefined || text.length + part.length > MAX_LINE_LENGTH ? undefined : text + part
    }
  }
  if (text !== '') yield {number, text: text?.trim(), ended: false}
}
