import {posix} from 'node:path'
import {type FileSource, type ListedFile, MAX_FILES, UNSEARCHED} from '../outbound/workspace/source.ts'
import {MB} from '../text/sizes.ts'
import {decodeBytes} from '../text/stray-bytes.ts'
import type {SshLink} from './ssh-link.ts'
import {call} from './shell.ts'

const BYTES_IN_A_ROUND = 2 * MB
const FILES_IN_A_ROUND = 1000
/** `cksum` is the one stamp that every POSIX system has. A larger file would be slow to sum, so its size must do. */
const SUMMED_BYTES = MB

export function remoteSource(link: SshLink, folder: string, signal: AbortSignal): FileSource {
  const pruned = UNSEARCHED.map((name) => call('-name', name)).join(' -o ')
  const listing = `${call('cd', folder)} || exit
find . '(' ${pruned} ')' -prune -o -type f '(' -size -${SUMMED_BYTES}c -exec cksum {} + -o -exec wc -c {} + ')' 2>/dev/null | head -n ${MAX_FILES + 1}`

  return {
    bytesAtOnce: 32 * MB,

    async list() {
      const [rows = ''] = await link.ask(listing, signal)
      return Array.from(
        decodeBytes(Buffer.from(rows)).matchAll(/^ *(?:\d+ )?(\d+) \.\/(.+)$/gm),
        ([stamp, size, path = '']) => ({
          path,
          size: Number(size),
          stamp,
        }),
      )
    },

    async *read(files) {
      for (let next = 0; next < files.length;) {
        const round: ListedFile[] = []
        for (
          let bytes = 0, file;
          bytes < BYTES_IN_A_ROUND && round.length < FILES_IN_A_ROUND && (file = files[next]);
          next++
        ) {
          round.push(file)
          bytes += file.size
        }
        const questions = round.map(
          ({path, size}) => `${call('bytes', posix.join(folder, path), String(size + 1))}; next`,
        )
        const answers = await link.ask(questions.join('\n'), signal)
        for (const [index, file] of round.entries()) {
          const answer = answers[index]
          yield [file, answer?.toString('latin1', 0, 1) === '+' ? answer.subarray(1) : undefined]
        }
      }
    },
  }
}
