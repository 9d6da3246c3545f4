// Git, with a project's hooks and filters and the network off.
export {indexEnvironment, parseRawDiff, RAW_DIFF} from '../private/git/changes.ts'
export {
  git,
  GIT_SAFETY_ARGS,
  gitEnvironment,
  type GitOptions,
  tryGit,
  withoutFilters,
} from '../private/git/invocation.ts'
export {refusalOf} from '../private/git/ownership.ts'
export {withHeadWorktree, withWorktree, type Worktree} from '../private/git/worktree.ts'
