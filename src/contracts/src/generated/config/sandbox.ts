// Generated from schemas/config/sandbox.json by `npm run generate`.

export interface SandboxConfig {
  profile?: SandboxProfile
  /**
   * Let commands use the network.
   */
  network?: boolean
  /**
   * Hosts that commands may reach without the whole network: HOST (ports 80 and 443), HOST:PORT or *.DOMAIN. A private or loopback address must be listed itself.
   */
  hosts?: string[]
  /**
   * More files or folders that commands may write, absolute or starting with ~/.
   */
  writable?: string[]
  /**
   * Grants that hold in one workspace, by its absolute path. Read only from the user's own config. Allowing access for the project adds to them.
   */
  workspaces?: {
    /**
     * The grants of the workspace at this path.
     */
    [k: string]: {
      /**
       * As sandbox.hosts.
       */
      hosts?: string[]
      /**
       * As sandbox.writable.
       */
      writable?: string[]
    }
  }
  /**
   * More files or folders that commands may read, absolute or starting with ~/. They may be in the workspace, as a test's key is.
   */
  readable?: string[]
  /**
   * More files or folders to hide, absolute or starting with ~/.
   */
  hidden?: string[]
  /**
   * Names of more environment variables to pass to commands.
   */
  env?: string[]
}

/**
 * standard hides credentials; strict shows only the workspace and the toolchain.
 */
export type SandboxProfile = 'standard' | 'strict'
