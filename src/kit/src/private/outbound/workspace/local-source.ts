import {closeSync, constants, lstatSync, openSync, readSync, statSync} from 'node:fs'
import {setImmediate} from 'node:timers/promises'
import {listFolder, orUndefined} from '../../storage/disk.ts'
import {isBinary} from '../../text/decode.ts'
import {KB, MB} from '../../text/sizes.ts'
import {onDisk} from '../../text/stray-bytes.ts'
import {isSecretFile} from '../../workspace/secret-files.ts'
import {type FileSource, type ListedFile, MAX_FILES, UNSEARCHED} from './source.ts'

/** The coarsest clock that a file system has. */
const SETTLING_MS = 2000
const FIRST_BYTES = 64 * KB
const MS_BETWEEN_PAUSES = 20

/** Reads synchronously, which is several times faster for many small files, and pauses for the interface and for Ctrl+C. */
export function localSource(root: string, signal: AbortSignal): FileSource {
  let pausedAt = performance.now()
  const isDue = (): boolean => performance.now() - pausedAt > MS_BETWEEN_PAUSES
  async function pause(): Promise<void> {
    await setImmediate()
    signal.throwIfAborted()
    pausedAt = performance.now()
  }

  function listed(path: string): ListedFile | undefined {
    const file = onDisk(`${root}/${path}`)
    const own = orUndefined(() => lstatSync(file))
    // `.env` is often a link to a file that several checkouts share.
    const stats = own?.isSymbolicLink() && isSecretFile(path) ? orUndefined(() => statSync(file)) : own
    if (!stats?.isFile()) return undefined
    const {ino, size, ctimeMs} = stats
    return {path, size, stamp: `${ino}:${size}:${ctimeMs}`, isUnsettled: Date.now() - ctimeMs < SETTLING_MS}
  }

  function contentsOf({path, size}: ListedFile, buffer: Buffer): Buffer {
    const descriptor = openSync(onDisk(`${root}/${path}`), constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      let filled = readSync(descriptor, buffer, 0, Math.min(size, FIRST_BYTES), null)
      if (filled < size && isBinary(buffer.subarray(0, filled))) return buffer.subarray(0, filled)
      for (let count = 1; count > 0 && filled < size; filled += count)
        count = readSync(descriptor, buffer, filled, size - filled, null)
      return buffer.subarray(0, filled)
    } finally {
      closeSync(descriptor)
    }
  }

  return {
    bytesAtOnce: 128 * MB,

    async list(wanted) {
      if (wanted) return wanted.flatMap((path) => listed(path) ?? [])
      const files: ListedFile[] = []
      const prefixes = ['']
      for (const prefix of prefixes) {
        const entries = orUndefined(() => listFolder(`${root}/${prefix}`)) ?? []
        if (prefix && entries.some(({name}) => name === 'CACHEDIR.TAG')) continue
        for (const entry of entries) {
          const path = prefix + entry.name
          if (entry.isDirectory() && !UNSEARCHED.includes(entry.name)) prefixes.push(`${path}/`)
          const file = !entry.isDirectory() && listed(path)
          if (file) files.push(file)
        }
        if (files.length > MAX_FILES) break
        if (isDue()) await pause()
      }
      return files
    },

    async *read(files) {
      const buffer = Buffer.allocUnsafe(files.reduce((most, {size}) => Math.max(most, size), 0))
      for (const file of files) {
        yield [file, orUndefined(() => contentsOf(file, buffer))]
        if (isDue()) await pause()
      }
    },
  }
}
