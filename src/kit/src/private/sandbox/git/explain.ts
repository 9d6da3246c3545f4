// Git's own words for what the sandbox refused name neither the cause nor the cure.
import {oneLine} from '@terminal221b/contracts'
import {isWithin} from '../../storage/disk.ts'
import type {Outcome} from '../outcome.ts'
import type {Checkout} from './checkout.ts'

const REFUSED = '(?:Read-only file system|Device or resource busy|Operation not permitted)'
const NOT_REPLACED = new RegExp(`^(?:error|warning): unable to unlink (?:old )?'(.+)': ${REFUSED}`, 'gm')
const NOT_WRITTEN = new RegExp(String.raw`^(?:fatal|error):.*${REFUSED}|\.git\b.*${REFUSED}`, 'm')
const NO_CONFIG = new RegExp(`could not (?:write|lock) config file.*${REFUSED}`)
const NO_REPOSITORY = /not a git repository/

const WHY_FOREIGN: Record<NonNullable<Checkout['foreign']>, string> = {
  copy: 'this is a throw-away copy of it',
  home: 'it holds the home folder',
  ignored: 'it ignores the workspace',
  unlinked: 'it does not link back to the workspace, as those of a worktree or a submodule do',
}

/** Files that git left as they were while it went on, often to exit 0. */
export const filesLeftBehind = (output: string): string[] => [
  ...new Set(Array.from(output.matchAll(NOT_REPLACED), ([, path = '']) => path)),
]

export function explainGit(
  {failed, output}: Outcome,
  job: {readonly root: string; readonly readOnly: boolean; readonly background: boolean},
  checkout: Checkout | undefined,
  isWritable: (path: string) => boolean,
): string[] {
  const left = filesLeftBehind(output)
  if (left.length > 0) {
    return [
      `Git could not replace ${oneLine(left.slice(0, 5).join(', '))}, which the sandbox keeps read-only, so the old contents remain. Before you commit, run \`git restore\` on that outside the sandbox. sandbox.readable shows a hidden file, and --add-dir opens a folder.`,
    ]
  }
  const isRefused = NOT_WRITTEN.test(output) && !job.readOnly
  if (isRefused && job.background)
    return ['A background job cannot write to a repository. Run git in a command of its own.']
  const isLost = failed && NO_REPOSITORY.test(output)
  if (checkout?.foreign && !isWritable(checkout.common) && (isRefused || isLost)) {
    const cure = checkout.foreign === 'copy' ? '' : ` --add-dir ${checkout.common} or sandbox.writable allows that.`
    return [
      oneLine(`The sandbox does not write to ${checkout.common}, because ${WHY_FOREIGN[checkout.foreign]}.${cure}`),
    ]
  }
  if (isLost && checkout && !isWithin(checkout.top, job.root))
    return [
      'The strict sandbox shows part of this repository, and only the `git` on PATH can work with that. The standard profile shows it all.',
    ]
  if (isRefused && NO_CONFIG.test(output)) {
    return [
      "The sandbox lets the `git` on PATH make harmless changes to a repository's own config, and no others. No setting allows more: run the command yourself.",
    ]
  }
  return []
}
