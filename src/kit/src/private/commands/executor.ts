import {existsSync} from 'node:fs'
import {CliError, type CommandRequest, type CommandResult, type RunContext} from '@terminal221b/contracts'
import {findBackend, type FoundBackend} from '../sandbox/find-backend.ts'
import {localHost, type CommandHost} from '../sandbox/command-host.ts'
import type {Backend} from '../sandbox/backend.ts'
import type {SandboxSession} from '../sandbox/session/sandbox-session.ts'
import type {Approved} from './recording.ts'

/** Where the gate's commands run. */
export interface Executor {
  /** The machine as it is now. */
  host(): CommandHost
  findBackend(): Promise<FoundBackend>
  execute(approved: Approved, request: CommandRequest): Promise<CommandResult>
  /** The port of this machine's loopback that leads to `port` in the sandbox of the commands under `root`. */
  forward(port: number, root: string): Promise<number>
  close(): void
}

export function localExecutor(context: RunContext): Executor {
  /** A throw-away copy has its own, so that its tests and the workspace's do not meet on a port. */
  const sessions = new Map<string, Promise<SandboxSession>>()

  function close(root: string): void {
    sessions
      .get(root)
      ?.then((session) => session.close())
      .catch(() => {})
    sessions.delete(root)
  }

  async function sessionFor(root: string, backend: Backend): Promise<SandboxSession> {
    const {SandboxSession} = await import('../sandbox/session/sandbox-session.ts')
    for (const other of sessions.keys()) if (!existsSync(other)) close(other)
    const known = sessions.get(root)
    // Its namespaces can be killed from outside.
    if (known && (await known.catch(() => undefined))?.namespaces?.isOpen === false && sessions.get(root) === known)
      close(root)
    const session = sessions.get(root) ?? SandboxSession.open(context.directories.state, backend)
    sessions.set(root, session)
    return session
  }

  return {
    host: () => localHost(context),
    findBackend: () => findBackend(localHost(context)),
    // A chat asks whether there is a sandbox as it starts, and must not wait for all of this to load.
    async execute(approved, request) {
      const {execute} = await import('./execute.ts')
      return execute(approved, request, approved.backend && sessionFor(approved.job.root, approved.backend), context)
    },
    async forward(port, root) {
      const session = await sessions.get(root)
      if (!session || process.platform === 'darwin') return port
      const forwarded = await session.forward(port)
      if (forwarded) return forwarded
      throw new CliError(
        'sandbox_unavailable',
        'Here each command has a localhost of its own, which cannot be opened.',
        ['Install nsenter (util-linux), or start the job with the network.'],
      )
    },
    close: () => [...sessions.keys()].forEach(close),
  }
}
