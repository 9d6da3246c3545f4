import {CliError} from '@terminal221b/contracts'
import {git, type GitContext, refusalOf, tryGit} from '@terminal221b/kit/git'
import {decodeText} from '@terminal221b/kit/text'
import {HISTORY_ENVIRONMENT} from './git-pipeline.ts'

/** The part of a repository's history that a scan covers. */
export interface Range {
  readonly revisions: readonly string[]
  /** Empty for the whole repository. */
  readonly pathspecs: readonly string[]
  /** The workspace's place in the repository: empty, or ending in `/`. */
  readonly prefix: string
  /** It runs into the edge of a shallow clone. */
  readonly cutShort: boolean
}

const OPTIONS = {env: HISTORY_ENVIRONMENT}

async function commitOf(name: string, context: GitContext): Promise<string> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]
  const {status, stdout} = await tryGit(context, args, OPTIONS)
  if (status === 0) return decodeText(stdout).trim()
  throw new CliError('not_found', `This repository has no commit named ${name}.`, [
    'Give --since a branch, a tag or a commit. In a shallow clone, fetch it first.',
  ])
}

export async function rangeOf(
  since: string | undefined,
  paths: readonly string[],
  context: GitContext,
): Promise<Range> {
  const {status, stdout, stderr} = await tryGit(context, ['rev-parse', '--is-shallow-repository', '--show-prefix'])
  if (status !== 0) {
    const {cause, fix} = refusalOf(stderr, 'Run this in a git repository, or leave out --history to scan the files.')
    throw new CliError('program_failed', `Git cannot read the history here: ${cause}.`, [fix])
  }
  const [, shallow, prefix = ''] = /^(\w+)\n(.*?)\n?$/s.exec(decodeText(stdout)) ?? []
  const revisions = since === undefined ? ['--all'] : ['HEAD', `^${await commitOf(since, context)}`]
  const firstCommits = (): Promise<Uint8Array> =>
    git(context, ['rev-list', '--max-parents=0', ...revisions, '--'], OPTIONS)
  const cutShort = shallow === 'true' && (await firstCommits()).length > 0
  return {revisions, pathspecs: paths.length === 0 && prefix !== '' ? ['.'] : paths, prefix, cutShort}
}
