// Generated from schemas/commands/agents-install-hook.json by `npm run generate`.

export interface AgentsInstallHookInput {
  /**
   * user: ~/.claude/settings.json, for every project. project: .claude/settings.json, to commit. local: .claude/settings.local.json.
   */
  scope: 'user' | 'project' | 'local'
  /**
   * Take the hook out instead.
   */
  remove: boolean
  /**
   * Approve the change without a prompt.
   */
  yes: boolean
  /**
   * Show the diff, write nothing and exit 0.
   */
  dryRun: boolean
  /**
   * The project to work in. It need not be a git repository.
   */
  workspace: string
}

export interface AgentsInstallHookResult {
  /**
   * The settings file's absolute path.
   */
  path: string
  status: 'applied' | 'previewed' | 'unchanged' | 'declined' | 'unapproved'
  /**
   * Redacted.
   */
  diff: string
}
