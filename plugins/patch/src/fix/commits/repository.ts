// Whether fixes can be committed here, and to which files. All of it is asked before any work is done.
import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, type Environment, type RunContext} from '@terminal221b/contracts'
import {anyGit, refusalOf, tryAnyGit, withoutFilters} from '@terminal221b/kit/git'
import {localOnly} from '@terminal221b/kit/remote'
import {decodeText} from '@terminal221b/kit/text'

export interface Repository {
  readonly gitFolder: string
  /** The workspace's path in the repository: empty, or ending in `/`. */
  readonly prefix: string
  /** The user's identity, and no filters. */
  readonly env: Environment
  /** Why a commit cannot take a change to this path. */
  readonly refuse: (path: string) => string | undefined
}

const IDENTITY = /^(GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)|EMAIL|TZ)$/
const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}
const WITHOUT = 'Or leave out --commit.'

async function requireIdentity(env: Environment, context: RunContext): Promise<void> {
  for (const role of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT']) {
    if ((await tryAnyGit(context, ['var', role], {env})).status === 0) continue
    throw new CliError('not_found', 'Git does not know who you are, so it cannot commit.', [
      'Tell it with: git config user.name NAME && git config user.email ADDRESS',
    ])
  }
}

/** A commit must hold the fix and nothing of the user's, so only a file that is as the last commit has it will do. */
async function refusalsIn(prefix: string, env: Environment, context: RunContext): Promise<Repository['refuse']> {
  const list = async (...args: string[]): Promise<string[]> =>
    decodeText(await anyGit(context, args, {env}))
      .split('\0')
      .filter(Boolean)
  // The tag is H unless git was told to overlook the file's changes.
  const tags = new Map((await list('ls-files', '-z', '-v')).map((row) => [row.slice(2), row.charAt(0)]))
  const unfiltered = new Set(await list('ls-files', '-z', '--', ':(attr:!filter)', ':(attr:-filter)'))
  const status = await list('status', '--porcelain', '-z', '--no-renames', '-uno', '--ignore-submodules=all', '.')
  const changed = new Set(status.map((row) => row.slice(3 + prefix.length)))
  return (path) => {
    const tag = tags.get(path)
    if (tag && !unfiltered.has(path)) return 'git stores it through a filter, which --commit does not run'
    if (changed.has(path)) return 'it has changes that are not committed. Commit or stash them, or leave out --commit'
    if (tag === 'H' || (!tag && !existsSync(join(context.workspace.root, path)))) return undefined
    return 'this repository does not track its changes. Commit it, or leave out --commit'
  }
}

export async function openRepository(context: RunContext): Promise<Repository> {
  const {root, remote} = context.workspace
  if (remote) throw localOnly('--commit', remote)
  const found = await tryAnyGit(context, ['rev-parse', '--absolute-git-dir', '--show-prefix', '--show-toplevel'])
  if (found.status !== 0) {
    const {cause, fix} = refusalOf(found.stderr, 'Make it one with git init, and commit the project.')
    throw new CliError('not_found', `--commit needs ${root} to be in a git repository. Git says: ${cause}.`, [
      fix,
      WITHOUT,
    ])
  }
  const [gitFolder = '', prefix = ''] = decodeText(found.stdout).split('\n')
  if ((await tryAnyGit(context, ['rev-parse', '--verify', '--quiet', 'HEAD'])).status !== 0) {
    throw new CliError('not_found', 'The repository has no commit to branch from.', [
      'Commit the project first.',
      WITHOUT,
    ])
  }
  const [, operation] = Object.entries(UNDER_WAY).find(([name]) => existsSync(join(gitFolder, name))) ?? []
  if (operation) {
    throw new CliError('refused', `A ${operation} is under way, so no branch can be made.`, [
      'Finish or abort it.',
      WITHOUT,
    ])
  }
  const identity = Object.entries(context.env).filter(([name]) => IDENTITY.test(name))
  const env = {...Object.fromEntries(identity), ...(await withoutFilters(context))}
  await requireIdentity(env, context)
  return {gitFolder, prefix, env, refuse: await refusalsIn(prefix, env, context)}
}
