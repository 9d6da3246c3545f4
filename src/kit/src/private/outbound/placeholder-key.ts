import {randomBytes} from 'node:crypto'
import {existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {hasCode} from '@terminal221b/contracts'
import {stateFiles} from '../storage/confined-folder.ts'

/** The key that makes placeholders stable on this install and useless for guessing a secret anywhere else. */
export function placeholderKey(stateFolder: string): Buffer {
  const path = join(stateFolder, 'placeholder.key')
  if (existsSync(path)) return readFileSync(path)

  const key = randomBytes(32)
  try {
    stateFiles({state: stateFolder}).create(path, key)
  } catch (error) {
    // With no place for a key there is none for a journal, so nothing is sent and it need not outlast this run.
    if (hasCode(error, 'EROFS', 'EACCES', 'ENOENT', 'ENOTDIR')) return key
    // Another first run got there before us.
    if (!hasCode(error, 'EEXIST')) throw error
  }
  return readFileSync(path)
}
