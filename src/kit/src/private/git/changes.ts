import type {Environment} from '@terminal221b/contracts'
import {decodeText} from '../text/decode.ts'

/** One file in the output of a diff command that was given `RAW_DIFF`. */
export interface RawChange {
  readonly path: string
  /** Its earlier path, if it was renamed. */
  readonly from?: string
  readonly isDeleted: boolean
}

/** Paths are relative to the working directory, and nothing outside it is listed. */
export const RAW_DIFF = ['--raw', '-z', '--find-renames', '-l5000', '--relative', '--ignore-submodules=dirty']

const ENTRY = /:[^\0]* (?:R\d*\0([^\0]+)|(\w+))\0([^\0]+)\0/g

export function parseRawDiff(output: Uint8Array): RawChange[] {
  return Array.from(decodeText(output).matchAll(ENTRY), ([, from, status, path = '']) => ({
    path,
    from,
    isDeleted: status === 'D',
  }))
}

/** During `git commit -a` or `git commit PATH`, what is being committed is in an index that only this variable names. */
export function indexEnvironment({GIT_INDEX_FILE}: Environment): Environment {
  return {GIT_LITERAL_PATHSPECS: '1', ...(GIT_INDEX_FILE && {GIT_INDEX_FILE})}
}
