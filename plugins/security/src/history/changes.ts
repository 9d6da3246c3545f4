import {StringDecoder} from 'node:string_decoder'
import type {GitContext} from '@terminal221b/kit/git'
import {gitPipeline} from './git-pipeline.ts'
import type {Range} from './range.ts'

export interface Change {
  readonly commit: string
  readonly path: string
  /** The file's contents after the commit. */
  readonly blob: string
}

/** `-c` lists what a merge has that none of its parents had. Plumbing ignores the user's diff and log settings. */
const DIFF = ['diff-tree', '--stdin', '-r', '--root', '-c', '--raw', '--no-abbrev', '--no-renames', '-z']

/** Visits each file that each commit wrote, oldest commit first. */
export async function forEachChange(
  {revisions, pathspecs, prefix}: Range,
  context: GitContext,
  signal: AbortSignal,
  visit: (change: Change) => void,
): Promise<void> {
  const commits = ['rev-list', '--date-order', '--reverse', ...revisions, '--']
  const decoder = new StringDecoder('utf8')
  let partial = ''
  let commit = ''
  let blob: string | undefined

  for await (const chunk of gitPipeline(context, [commits, [...DIFF, '--', ...pathspecs]], signal)) {
    const fields = (partial + decoder.write(chunk)).split('\0')
    partial = fields.pop() ?? ''
    // A commit id, then for each file ":modes… ids… status" and its path.
    for (const field of fields) {
      if (blob !== undefined) {
        visit({commit, blob, path: field.slice(prefix.length)})
        blob = undefined
      } else if (field.startsWith(':')) blob = field.split(' ').at(-2)
      else commit = field
    }
  }
}
