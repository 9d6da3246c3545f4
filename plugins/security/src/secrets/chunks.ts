import {markedEncoding} from '@terminal221b/kit/text'

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>

/** Lends `use` the first bytes, and all the chunks from the start. A failure to read comes only after what was read. */
export async function withHead<Result>(
  chunks: Chunks,
  length: number,
  use: (head: Buffer, whole: Chunks) => Promise<Result>,
): Promise<Result> {
  const source = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]()
  const read: Uint8Array[] = []
  let size = 0
  const advance = async (): Promise<IteratorResult<Uint8Array>> => source.next()
  let pending = advance()
  try {
    for (let next = await pending; !next.done; next = await (pending = advance())) {
      if (size >= length) break
      read.push(next.value)
      size += next.value.length
    }
  } catch {
    // `whole` awaits it again.
  }
  const head = Buffer.concat(read, Math.min(size, length))
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield* read.splice(0)
    for (let next = await pending; !next.done; next = await source.next()) yield next.value
  }
  try {
    return await use(head, whole())
  } finally {
    await source.return?.()
  }
}

/** Without a byte-order mark. */
export async function* asUtf8(head: Uint8Array, whole: Chunks): AsyncGenerator<Uint8Array> {
  const encoding = markedEncoding(head)
  if (encoding === null) return yield* whole
  const decoder = new TextDecoder(encoding)
  for await (const chunk of whole) yield Buffer.from(decoder.decode(chunk, {stream: true}))
}

export async function* counting(chunks: Chunks, count: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    count(chunk.length)
    yield chunk
  }
}
