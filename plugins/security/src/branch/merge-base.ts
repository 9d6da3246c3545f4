import {CliError, type RunContext} from '@terminal221b/contracts'
import {refusalOf, tryGit} from '@terminal221b/kit/git'
import {decodeText} from '@terminal221b/kit/text'
import {HISTORY_ENVIRONMENT} from '../history/git-pipeline.ts'

const DEEPEN = 'Fetch the history with: git fetch --unshallow. With actions/checkout, set fetch-depth: 0.'

/** The commit that `ref` names, and the last one that it shares with HEAD. */
export async function mergeBaseWith(ref: string, context: RunContext): Promise<{tip: string; base: string}> {
  const ask = async (...args: string[]): Promise<string> =>
    decodeText((await tryGit(context, args, {env: HISTORY_ENVIRONMENT})).stdout).trim()
  const commitOf = (name: string): Promise<string> =>
    ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`)

  const {status, stdout, stderr} = await tryGit(context, ['rev-parse', '--is-shallow-repository', '--show-toplevel'])
  if (status !== 0) {
    const {cause, fix} = refusalOf(stderr, 'Run this in a git repository, or leave out --changed to scan every file.')
    throw new CliError('program_failed', `Git cannot compare branches here: ${cause}.`, [fix])
  }
  const isShallow = decodeText(stdout).startsWith('true')
  if (!(await commitOf('HEAD'))) {
    throw new CliError('not_found', 'This branch has no commit yet.', ['Leave out --changed to scan every file.'])
  }
  const tip = await commitOf(ref)
  // rev-parse also answers a range or an exclusion, with more than a bare id.
  if (!/^\w+$/.test(tip)) {
    const meant = (await commitOf(`origin/${ref}`)) && `Did you mean origin/${ref}?`
    throw new CliError('not_found', `This repository has no commit named ${ref}.`, [
      meant || 'Give --changed one branch, tag or commit, such as origin/main, and fetch it first.',
      ...(isShallow ? [DEEPEN] : []),
    ])
  }
  const base = await ask('merge-base', 'HEAD', tip)
  if (base) return {tip, base}
  throw isShallow
    ? new CliError('not_found', `This shallow clone does not reach the merge base with ${ref}.`, [DEEPEN])
    : new CliError('not_found', `HEAD and ${ref} have no commit in common.`, ['Name the branch that this one left.'])
}
