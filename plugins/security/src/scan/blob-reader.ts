import {CliError, type RunContext} from '@terminal221b/contracts'
import {startGit} from '@terminal221b/kit/git'

/** Streams one blob. The next may be asked for once this one has been read to its end, or given up. */
export type ReadBlob = (id: string) => AsyncIterable<Uint8Array>

const LINE_FEED = 0x0a

/** Reads any number of blobs, of any size, through one git process and with none of the repository's filters. */
export async function withBlobs<Result>(
  context: RunContext,
  use: (read: ReadBlob) => Promise<Result>,
): Promise<Result> {
  const child = startGit(context, ['cat-file', '--batch'], {env: {GIT_NO_REPLACE_OBJECTS: '1'}, signal: context.signal})
  child.stderr.resume()
  // Whatever goes wrong shows as output that ends too soon.
  for (const source of [child, child.stdin]) source.on('error', () => undefined)
  const output: AsyncIterator<Buffer> = child.stdout[Symbol.asyncIterator]()
  let buffered: Buffer = Buffer.alloc(0)

  async function* read(id: string): AsyncIterable<Uint8Array> {
    const unreadable = (): CliError =>
      new CliError('program_failed', `Git cannot read the object ${id}.`, [
        'A partial clone may lack it: clone without --filter. Otherwise, run git fsck to see what is damaged.',
      ])
    const readMore = async (): Promise<void> => {
      const {done, value} = await output.next()
      if (done) throw unreadable()
      buffered = buffered.length > 0 ? Buffer.concat([buffered, value]) : value
    }
    const take = async (most: number): Promise<Buffer> => {
      if (buffered.length === 0) await readMore()
      const piece = buffered.subarray(0, most)
      buffered = buffered.subarray(piece.length)
      return piece
    }

    child.stdin.write(`${id}\n`)
    while (!buffered.includes(LINE_FEED)) await readMore()
    const [, size] = / blob (\d+)\n/.exec(String(await take(buffered.indexOf(LINE_FEED) + 1))) ?? []
    if (size === undefined) throw unreadable()
    let unread = Number(size)
    try {
      while (unread > 0) {
        const piece = await take(unread)
        unread -= piece.length
        yield piece
      }
    } finally {
      // A line feed closes each object.
      for (unread++; unread > 0;) unread -= (await take(unread)).length
    }
  }

  try {
    return await use(read)
  } finally {
    child.kill()
  }
}
