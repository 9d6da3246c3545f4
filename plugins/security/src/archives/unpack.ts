import {posix} from 'node:path'
import {isBinary} from '@terminal221b/kit/text'
import {type Chunks, counting, withHead} from '../secrets/chunks.ts'
import {HEAD_BYTES, type Source, type StreamScan} from '../secrets/stream-scan.ts'
import {type ArchiveLimits, Budget, LimitReached} from './budget.ts'
import {archiveFormatOf, isReadable, type ReadableFormat} from './formats.ts'
import {imageConfigParts, MAX_CONFIG_BYTES, mayBeImageConfig} from './image-config.ts'
import {inflated} from './inflate.ts'
import {type Member, safeName, Unreadable} from './member.ts'
import {type Seekable, withSeekable} from './seekable.ts'
import {tarMembers} from './tar.ts'
import {zipMembers} from './zip.ts'

/** Walks one outermost archive, and hands each text in it to the scan. */
class Unpacker {
  readonly #scan: StreamScan
  readonly #budget: Budget
  readonly #archive: string

  constructor(archive: string, scan: StreamScan, budget: Budget) {
    this.#archive = archive
    this.#scan = scan
    this.#budget = budget
  }

  async open(format: string, source: Source, content: Chunks, depth: number, file?: Seekable): Promise<void> {
    if (!isReadable(format)) throw new Unreadable(`unsupported format (${format})`)
    this.#budget.enter(depth)
    const zip = (copy: Seekable): Promise<void> => this.#members(zipMembers(copy, this.#budget), source, depth)
    const readers: Record<ReadableFormat, () => Promise<void>> = {
      zip: () => (file ? zip(file) : withSeekable(content, zip)),
      tar: () => this.#members(tarMembers(content, depth === 1), source, depth),
      gzip: () => this.#gzip(source, content, depth),
    }
    await readers[format]()
  }

  /** A compressed tar is one archive. Anything else is the one member, named as gunzip would name it. */
  #gzip(source: Source, content: Chunks, depth: number): Promise<void> {
    const expanded = counting(inflated(content, 'gzip'), (bytes) => this.#budget.expand(bytes))
    const name = posix.basename(source.readAs ?? source.path).replace(/\.(t?)gz$/i, (_, tar) => (tar ? '.tar' : ''))
    return withHead(expanded, HEAD_BYTES, (head, whole) => {
      if (archiveFormatOf(head, name) === 'tar') return this.#members(tarMembers(whole, false), source, depth)
      const {path, readAs} = this.#inside(source, name)
      return this.#read({path: source.readAs ? path : source.path, readAs: source.readAs && readAs}, whole, depth)
    })
  }

  #inside({path, readAs}: Source, name: string): Source & {readAs: string} {
    const safe = safeName(name)
    return {path: `${path}!${safe}`, readAs: readAs ? `${readAs}/${safe}` : safe}
  }

  async #members(members: AsyncIterable<Member>, archive: Source, depth: number): Promise<void> {
    for await (const {name, content} of members) {
      this.#budget.addEntry()
      await this.#scan.pause()
      const source = this.#inside(archive, name)
      if (this.#scan.excludes(source)) continue
      await this.#read(source, content, depth).catch((error: unknown) => {
        if (!(error instanceof Unreadable)) throw error
        this.#scan.fail(source.path, error.message)
      })
    }
  }

  #read(source: Source, content: Chunks, depth: number): Promise<void> {
    return withHead(content, HEAD_BYTES, async (head, whole) => {
      const format = archiveFormatOf(head, source.path)
      if (format) await this.open(format, source, whole, depth + 1)
      else if (isBinary(head)) await this.#scan.skipBinary({...source, archive: this.#archive})
      else if (mayBeImageConfig(source.path.replaceAll('!', '/'), head)) await this.#imageConfig(source, whole)
      else await this.#scan.text({...source, archive: this.#archive}, head, whole)
    })
  }

  #imageConfig(source: Source, content: Chunks): Promise<void> {
    const archive = this.#archive
    return withHead(content, MAX_CONFIG_BYTES, async (head, whole) => {
      const parts = head.length < MAX_CONFIG_BYTES ? imageConfigParts(head) : undefined
      if (!parts) return this.#scan.text({...source, archive}, head, whole)
      for (const {name, readAs, text} of parts) {
        const bytes = Buffer.from(text.replaceAll('\0', ' '))
        await this.#scan.text({...this.#inside(source, readAs), path: `${source.path}!${name}`, archive}, bytes, [
          bytes,
        ])
      }
      // Its checksum is tested at its end.
      for await (const _ of whole) void _
    })
  }
}

export interface Archive extends Source {
  readonly format: string
  readonly content: Chunks
  /** The same bytes, where they are in a file. It spares a zip the copy. */
  readonly file?: Seekable
}

/** Whatever cannot be read is told to the scan as a failure. */
export async function unpack(archive: Archive, scan: StreamScan, limits: ArchiveLimits): Promise<void> {
  const {path, readAs, format, content, file} = archive
  const budget = new Budget(limits)
  let unread = file?.size ?? 0
  const counted: Seekable | undefined = file && {
    size: file.size,
    read(position, length) {
      // A bomb's members may all be the same bytes.
      budget.read(Math.min(length, unread))
      unread -= Math.min(length, unread)
      return file.read(position, length)
    },
  }
  const chunks = counting(content, (bytes) => budget.read(bytes))
  try {
    await new Unpacker(path, scan, budget).open(format, {path, readAs}, chunks, 1, counted)
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof LimitReached)) throw error
    scan.fail(path, error.message)
  }
}
