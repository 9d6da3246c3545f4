import {CliError, type RunContext} from '@terminal221b/contracts'
import type {RunInput} from '@terminal221b/contracts/commands/run'
import {formatAddress} from '@terminal221b/kit/remote'
import {startRun} from './own-run.ts'

type RemoteFlags = Pick<RunInput, 'ssh' | 'sshPort' | 'remoteDir' | 'mode' | 'lite'>

function addressOf({ssh: host, sshPort: port, remoteDir, mode, lite}: RemoteFlags): string | undefined {
  if (host === undefined) {
    if (port === undefined && remoteDir === undefined) return undefined
    throw new CliError('usage', '--ssh-port and --remote-dir need --ssh.', ['Name the machine: --ssh USER@HOST'])
  }
  const address = formatAddress({host, port, folder: remoteDir ?? '~'})
  if (remoteDir !== undefined || lite || mode === 'lite') return address
  throw new CliError('usage', '--ssh needs --remote-dir, the project on that machine.', [
    'Or pass --lite to work from the remote home, with no project.',
  ])
}

/**
 * Connects while the terminal is still free for ssh's own questions, and keeps the link up for as long as `work` takes.
 * `work` gets the workspace to open, or nothing without --ssh.
 */
export async function withRemote<Result>(
  flags: RemoteFlags,
  context: RunContext,
  work: (workspace: string | undefined) => Promise<Result>,
): Promise<Result> {
  const workspace = addressOf(flags)
  if (workspace === undefined) return work(undefined)
  const run = await startRun({command: 'ssh', workspace, signal: context.signal, terminal: context.terminal}, context)
  try {
    return await work(run.context.workspace.root)
  } finally {
    run.finish(0)
  }
}
