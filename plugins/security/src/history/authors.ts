import type {Finding} from '@terminal221b/contracts/records/finding'
import {git, type GitContext} from '@terminal221b/kit/git'
import {decodeText} from '@terminal221b/kit/text'
import {HISTORY_ENVIRONMENT} from './git-pipeline.ts'

export type Authorship = Pick<Finding, 'author' | 'authorEmail' | 'date'>

/** A commit may claim any name, of any length. */
const MAX_NAME_LENGTH = 200
const ENTRY = /^commit (\w+)\n([^\0]*)\0([^\0]*)\0([^\0]*)\0$/gm

/** Who wrote each commit, and when. */
export async function authorsOf(commits: ReadonlySet<string>, context: GitContext): Promise<Map<string, Authorship>> {
  if (commits.size === 0) return new Map()
  const args = ['rev-list', '--no-walk', '--stdin', '--encoding=UTF-8', '--format=%an%x00%ae%x00%aI%x00']
  const listed = await git(context, args, {env: HISTORY_ENVIRONMENT, input: `${[...commits].join('\n')}\n`})
  return new Map(
    Array.from(decodeText(listed).matchAll(ENTRY), ([, commit = '', name = '', email = '', date = '']) => [
      commit,
      {
        author: name.slice(0, MAX_NAME_LENGTH),
        authorEmail: email.slice(0, MAX_NAME_LENGTH),
        // Git gives no date for a malformed one.
        ...(/^\d/.test(date) && {date}),
      },
    ]),
  )
}
