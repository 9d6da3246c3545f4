import {CliError, counted, isCliError, type OutboundGate} from '@terminal221b/contracts'
import {isBinary} from '@terminal221b/kit/text'
import {decodeExact, encodeExact} from '../diff/text.ts'
import type {Placement, TextFile} from '../place/place-hunks.ts'
import type {FileState} from './plan.ts'
import {FileSecrets} from './secrets.ts'

/** Works out a file's new text. Every piece of the proposal must pass through `restore` first. */
export type TextEdit = (file: TextFile, restore: (text: string) => string) => Placement

/** Takes a file's bytes to text and back, around one edit. An error's cause is the path, as the error may quote the file. */
export async function editText(
  path: string,
  state: FileState,
  edit: TextEdit,
  outbound: OutboundGate,
): Promise<Omit<Placement, 'text'> & {state: FileState}> {
  const refuseBinary = (bytes: Uint8Array): void => {
    if (!isBinary(bytes)) return
    throw new CliError('invalid_patch', `${path} is binary, so a change to it cannot be reviewed.`, [
      'Copy binary files into place yourself.',
    ])
  }
  refuseBinary(state.bytes)
  const {text, encoding} = decodeExact(state.bytes)
  // The file's masks, and its lines in an error or a review, may hold a value that only another file gives away.
  await outbound.learnSecrets({about: text})
  const secrets = new FileSecrets(path, text, outbound)
  try {
    const {text: result, repairs, around} = edit({path, text, mask: secrets.mask}, secrets.restore)
    await secrets.approve(result)
    if (secrets.restoredCount > 0) {
      repairs.push({
        kind: 'placeholder',
        message: `matched ${counted(secrets.restoredCount, 'placeholder')} to the file's secrets`,
        path,
      })
    }
    const bytes = encodeExact(result, encoding)
    refuseBinary(bytes)
    return {state: {...state, bytes}, repairs, around}
  } catch (error) {
    if (isCliError(error)) error.cause = path
    throw error
  }
}
