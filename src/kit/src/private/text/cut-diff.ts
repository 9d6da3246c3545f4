import {counted} from '@terminal221b/contracts'
import {KB} from './sizes.ts'

const MAX_LENGTH = 32 * KB

/** The start of a diff, in whole lines, with a note of what is left out. `files` is how many the whole change has. */
export function cutDiff(diff: string, files: number): string {
  const kept = diff.length > MAX_LENGTH ? diff.slice(0, diff.lastIndexOf('\n', MAX_LENGTH) + 1) : diff
  const more = files - (kept.match(/^diff --git /gm)?.length ?? 0)
  if (kept === diff && more === 0) return diff
  return `${kept}\\ The diff is cut short${more > 0 ? `, and leaves out ${counted(more, 'file')}` : ''}\n`
}
