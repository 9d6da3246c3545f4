// Generated from schemas/config/policy.json by `npm run generate`.

/**
 * Each rule is one shell command, in which an unquoted * matches anything. Deny wins over ask, and ask over allow.
 */
export interface PolicyConfig {
  /**
   * Commands that run without asking, such as npm run *.
   */
  allow?: string[]
  /**
   * Commands that need approval, though they would otherwise be allowed.
   */
  ask?: string[]
  /**
   * Commands that are refused, whatever the approval setting.
   */
  deny?: string[]
  /**
   * Allow rules that hold in one workspace, by its absolute path. Answering "always" adds to them.
   */
  workspaces?: {
    /**
     * The allow rules of the workspace at this path.
     */
    [k: string]: string[]
  }
}
