import {closeSync, fstatSync, openSync, readSync} from 'node:fs'
import {CliError, hasCode} from '@terminal221b/contracts'
import {formatBytes, KB} from '../text/sizes.ts'

const CHUNK_BYTES = 256 * KB

function open(path: string): number {
  try {
    return openSync(path, 'r')
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error
    throw new CliError('not_found', `${path} does not exist.`, ['Check the path.'])
  }
}

/** A file that the user named. It may be a pipe, as from `<(…)`, so its size is checked while reading too. */
export function readInputFile(path: string, maxBytes: number): Buffer {
  const tooLarge = (): CliError =>
    new CliError('limit_exceeded', `${path} is larger than the limit of ${formatBytes(maxBytes)}.`, [
      'Split it into smaller files.',
    ])
  const descriptor = open(path)
  try {
    const stats = fstatSync(descriptor)
    if (stats.isDirectory()) throw new CliError('invalid_input', `${path} is a folder.`, ['Name a file.'])
    if (stats.size > maxBytes) throw tooLarge()
    const chunks: Buffer[] = []
    for (let total = 0; total <= maxBytes;) {
      const chunk = Buffer.allocUnsafe(Math.max(stats.size - total, CHUNK_BYTES))
      const count = readSync(descriptor, chunk)
      if (count === 0) return (chunks.length === 1 && chunks[0]) || Buffer.concat(chunks)
      chunks.push(chunk.subarray(0, count))
      total += count
    }
    throw tooLarge()
  } finally {
    closeSync(descriptor)
  }
}
