// Makes commits with git's plumbing, through an index of its own, so that nothing the user has staged can get in.
import {join} from 'node:path'
import {CliError, hasCode, messageOf, type RunContext} from '@terminal221b/contracts'
import {anyGit, type GitOptions, tryAnyGit} from '@terminal221b/kit/git'
import {withPrivateCopy} from '@terminal221b/kit/scanning'
import {decodeText} from '@terminal221b/kit/text'
import {paced} from '../../gate/paced.ts'
import type {FileState, FileUpdate} from '../../plan/plan.ts'
import type {Repository} from './repository.ts'

const BRANCH = 'terminal221b-fixes'
/** The copies have no modes, so each file keeps the one in the index. */
const TURNED_OFF = ['core.fileMode', 'core.safecrlf', 'core.splitIndex', 'core.sparseCheckout', 'index.sparse']
const OWN_INDEX = TURNED_OFF.flatMap((key) => ['-c', `${key}=false`])
const STAGE = ['update-index', '--add', '--remove', '-z', '--stdin']

export interface PlannedCommit {
  readonly updates: readonly FileUpdate[]
  readonly message: string
}

/** Commits that no branch has yet. */
export interface PendingCommits {
  readonly base: string
  readonly ids: readonly string[]
}

const said = async (context: RunContext, args: readonly string[], options?: GitOptions): Promise<string> =>
  decodeText(await anyGit(context, args, options)).trim()

const isExecutable = (state: FileState | undefined): boolean => Boolean(state && state.mode & 0o100)

const nameList = (paths: readonly string[]): string => paths.map((path) => `${path}\0`).join('')

/** Stages one side of the updates from a copy, so that git converts line endings as it would for the real files. */
function treeWith(
  updates: readonly FileUpdate[],
  side: 'before' | 'after',
  index: string,
  {gitFolder, prefix, env}: Repository,
  context: RunContext,
): Promise<string> {
  const contents = updates.flatMap((update) =>
    update[side] ? [[prefix + update.path, update[side].bytes] as const] : [],
  )
  return withPrivateCopy(paced(contents, context.signal), async (root) => {
    const options = {cwd: root, env: {...env, GIT_DIR: gitFolder, GIT_WORK_TREE: root, GIT_INDEX_FILE: index}}
    await anyGit(context, [...OWN_INDEX, ...STAGE], {
      ...options,
      input: nameList(updates.map(({path}) => prefix + path)),
    })
    for (const {path, before, after} of side === 'after' ? updates : []) {
      if (!after || isExecutable(after) === isExecutable(before)) continue
      const mode = `--chmod=${isExecutable(after) ? '+' : '-'}x`
      await anyGit(context, [...OWN_INDEX, 'update-index', mode, '--', prefix + path], options)
    }
    return said(context, [...OWN_INDEX, 'write-tree'], options)
  })
}

/** With its filter off, a file that the repository keeps encrypted would be committed in the clear. */
async function requireUnfiltered(updates: readonly FileUpdate[], context: RunContext): Promise<void> {
  const input = nameList(updates.map(({path}) => path))
  const rows = await said(context, ['check-attr', '-z', '--stdin', 'filter'], {input})
  const filtered = [...rows.matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)].find(
    ([, , value = '']) => !/^un(specified|set)$/.test(value),
  )
  if (!filtered) return
  throw new CliError('refused', `Git stores ${filtered[1]} through a filter, which --commit does not run.`, [
    'Leave out --commit.',
  ])
}

/** Writes only objects, so it may fail or be stopped with nothing to put right. `whole` is all of the change. */
export function writeChain(
  whole: readonly FileUpdate[],
  commits: readonly PlannedCommit[],
  repository: Repository,
  context: RunContext,
): Promise<PendingCommits> {
  const {env} = repository
  return withPrivateCopy([], async (scratch) => {
    const index = join(scratch, 'index')
    await requireUnfiltered(whole, context)
    const [base = '', baseTree] = (await said(context, ['rev-parse', 'HEAD', 'HEAD^{tree}'])).split('\n')
    await anyGit(context, [...OWN_INDEX, 'read-tree', base], {env: {...env, GIT_INDEX_FILE: index}})
    if ((await treeWith(whole, 'before', index, repository, context)) !== baseTree) {
      throw new CliError(
        'stale',
        'The files that were fixed are not as the last commit has them. Nothing was written.',
        ['See how they differ with: git status'],
      )
    }
    const ids: string[] = []
    for (const {updates, message} of commits) {
      const tree = await treeWith(updates, 'after', index, repository, context)
      const args = ['-c', 'i18n.commitEncoding=UTF-8', 'commit-tree', '--no-gpg-sign', '-p', ids.at(-1) ?? base, tree]
      ids.push(await said(context, args, {env, input: message}))
    }
    return {base, ids}
  })
}

/** A name that no branch has, here or on a remote. */
export async function freeBranchName(context: RunContext): Promise<string> {
  const refs = await said(context, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes', 'refs/tags'])
  const taken = new Set(refs.toLowerCase().split(/[\n/]/))
  let name = BRANCH
  for (let count = 2; taken.has(name); count++) name = `${BRANCH}-${count}`
  return name
}

/** Puts the chain on a new branch and switches to it. The files are already as its last commit has them. */
export async function switchTo(
  branch: string,
  {base, ids}: PendingCommits,
  whole: readonly FileUpdate[],
  {env}: Repository,
  context: RunContext,
): Promise<void> {
  const ref = `refs/heads/${branch}`
  let state = `are not committed. Commit ${ids.at(-1)} has them`
  try {
    await anyGit(context, ['update-ref', '-m', 'terminal221b patch fix', ref, ids.at(-1) ?? base, ''], {env})
    state = `are committed on ${branch}, but you are not on that branch`
    await anyGit(context, STAGE, {env, input: nameList(whole.map(({path}) => path))})
    const from = decodeText((await tryAnyGit(context, ['symbolic-ref', '--short', '-q', 'HEAD'])).stdout).trim() || base
    // `git switch -` finds its way back by these words.
    await anyGit(context, ['symbolic-ref', '-m', `checkout: moving from ${from} to ${branch}`, 'HEAD', ref], {env})
  } catch (error) {
    throw new CliError(
      hasCode(error, 'interrupted') ? 'interrupted' : 'program_failed',
      `The fixes were written, and ${state}. ${messageOf(error)}`,
      ['To take back the files: terminal221b patch undo'],
    )
  }
}

export async function wantsSignatures(context: RunContext): Promise<boolean> {
  const {stdout} = await tryAnyGit(context, ['config', '--type=bool', 'commit.gpgSign'])
  return decodeText(stdout).trim() === 'true'
}
