import {readFileSync} from 'node:fs'
import {CliError} from '@terminal221b/contracts'
import type {StoredJournal} from '@terminal221b/kit/journal'
import {formatBytes, MB} from '@terminal221b/kit/text'

const MAX_JOURNAL_BYTES = 128 * MB

/** Read once, so that all that is made from it agrees even while the session goes on. */
export function journalBytes({id, path, bytes}: StoredJournal): Buffer {
  if (bytes <= MAX_JOURNAL_BYTES) return readFileSync(path)
  throw new CliError(
    'limit_exceeded',
    `The journal of ${id} is larger than the limit of ${formatBytes(MAX_JOURNAL_BYTES)}.`,
    [`Keep the file itself: ${path}`],
  )
}
