import {CliError, type RunContext, type SlashHost} from '@terminal221b/contracts'
import {Broadcast} from '../../broadcast.ts'
import {startRun} from '../../session/own-run.ts'

/** Services for the session's workspace, which after /open is not the interface's. Nothing that they print is shown. */
export async function inSessionWorkspace<Result>(
  {session, context}: SlashHost,
  work: (context: RunContext) => Promise<Result> | Result,
): Promise<Result> {
  const ended = new AbortController()
  const signal = AbortSignal.any([context.signal, ended.signal])
  const run = await startRun(
    {command: 'chat', workspace: session.status.workspace, signal, terminal: new Broadcast().terminal},
    context,
  )
  try {
    return await work(run.context)
  } finally {
    ended.abort(new CliError('interrupted', 'The command has ended.'))
    run.finish(0)
  }
}
