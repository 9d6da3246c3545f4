import type {RunContext} from '@terminal221b/contracts'
import {readInputFile} from '@terminal221b/kit/files'
import {MAX_DIFF_BYTES} from './parse.ts'

/** `-` is stdin. */
export async function readDiff(file: string, {terminal}: RunContext): Promise<Uint8Array> {
  return file === '-' ? terminal.readStdin({maxBytes: MAX_DIFF_BYTES}) : readInputFile(file, MAX_DIFF_BYTES)
}
