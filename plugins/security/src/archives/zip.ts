import {isUtf8} from 'node:buffer'
import {crc32, inflateRawSync} from 'node:zlib'
import {KB} from '@terminal221b/kit/text'
import yauzl, {type Entry, type ZipFile} from 'yauzl'
import type {Chunks} from '../secrets/chunks.ts'
import {type Budget, LimitReached} from './budget.ts'
import {inflated} from './inflate.ts'
import {damaged, type Member, Unreadable} from './member.ts'
import {piecesOf, type Seekable} from './seekable.ts'

/** Up to here a member is inflated in one call, which costs a fraction of a stream. */
const SMALL_BYTES = 256 * KB
const STORED = 0
const DEFLATED = 8
const METHODS: Readonly<Record<number, string>> = {9: 'Deflate64', 12: 'bzip2', 14: 'LZMA', 93: 'zstd', 95: 'xz'}
const UTF8_FLAG = 0x800
const END_RECORD = {signature: 'PK\x05\x06', bytes: 22, maxComment: 0xffff}

class Reader extends yauzl.RandomAccessReader {
  readonly #file: Seekable

  constructor(file: Seekable) {
    super()
    this.#file = file
  }

  override read(to: Buffer, at: number, length: number, position: number, done: (error: Error | null) => void): void {
    const count = position < this.#file.size ? this.#file.read(position, length).copy(to, at) : 0
    queueMicrotask(() => done(count < length ? damaged('zip') : null))
  }
}

/** Without the launch script before it or the padding after it, which unzip and Java allow and yauzl does not. */
function trimmed(file: Seekable): Seekable {
  const tailStart = Math.max(0, file.size - END_RECORD.bytes - END_RECORD.maxComment)
  const tail = file.read(tailStart, file.size - tailStart)
  const at = tail.lastIndexOf(END_RECORD.signature, undefined, 'latin1')
  if (at < 0 || at + END_RECORD.bytes > tail.length) throw damaged('zip')
  const indexStart = tailStart + at - tail.readUInt32LE(at + 12)
  const isThere = indexStart >= 0 && file.read(indexStart, 4).toString('latin1') === 'PK\x01\x02'
  const start = isThere ? Math.max(0, indexStart - tail.readUInt32LE(at + 16)) : 0
  const end = Math.min(file.size, tailStart + at + END_RECORD.bytes + tail.readUInt16LE(at + 20))
  // A zip that is cut short may end in the record of one that it stores.
  if (start > 0 && file.read(0, 4).toString('latin1') === 'PK\x03\x04') throw damaged('zip')
  return {size: end - start, read: (position, length) => file.read(start + position, length)}
}

function expanded(entry: Entry, file: Seekable, start: number): Chunks {
  const {compressionMethod, compressedSize, uncompressedSize} = entry
  const pieces = piecesOf(file, start, compressedSize)
  if (compressionMethod === STORED || compressedSize === 0) return pieces
  if (Math.max(compressedSize, uncompressedSize) > SMALL_BYTES) return inflated(pieces, 'zip')
  try {
    const chunkSize = Math.max(uncompressedSize + 1, KB)
    return [inflateRawSync(file.read(start, compressedSize), {chunkSize, maxOutputLength: uncompressedSize + 1})]
  } catch {
    throw damaged('zip')
  }
}

async function* contentOf(entry: Entry, zip: ZipFile, file: Seekable, budget: Budget): AsyncGenerator<Uint8Array> {
  const {compressionMethod: method, compressedSize, uncompressedSize} = entry
  if (entry.isEncrypted()) throw new Unreadable('encrypted')
  if (method !== STORED && method !== DEFLATED)
    throw new Unreadable(`unsupported compression (${METHODS[method] ?? `method ${method}`})`)
  budget.expect(uncompressedSize, compressedSize)
  const {fileDataStart} = await zip.readLocalFileHeaderPromise(entry, {minimal: true}).catch(() => {
    throw damaged('zip')
  })
  let size = 0
  let checksum = 0
  for await (const chunk of expanded(entry, file, fileDataStart)) {
    budget.expand(chunk.length)
    if ((size += chunk.length) > uncompressedSize) break
    checksum = crc32(chunk, checksum)
    yield chunk
  }
  if (size !== uncompressedSize || checksum !== entry.crc32) throw damaged('zip')
}

/** Many tools write UTF-8 and do not say so. */
function nameOf({generalPurposeBitFlag: flags, fileNameRaw, extraFields}: Entry): string {
  return yauzl.getFileNameLowLevel(isUtf8(fileNameRaw) ? flags | UTF8_FLAG : flags, fileNameRaw, extraFields, false)
}

export async function* zipMembers(whole: Seekable, budget: Budget): AsyncGenerator<Member> {
  const file = trimmed(whole)
  // With these on, one odd name or size would end the reading of all that follows it.
  const options = {decodeStrings: false, validateEntrySizes: false}
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(file), file.size, options)
    budget.expectEntries(zip.entryCount)
    for await (const entry of zip.eachEntry()) yield {name: nameOf(entry), content: contentOf(entry, zip, file, budget)}
  } catch (error) {
    if (error instanceof LimitReached) throw error
    throw error instanceof Error && error.message.includes('encryption') ? new Unreadable('encrypted') : damaged('zip')
  }
}
