import {
  CliError,
  type OpenOptions,
  reportOf,
  type Run,
  type Session,
  type SessionSummary,
} from '@terminal221b/contracts'
import {journalPath} from '@terminal221b/kit/journal'
import {isRemoteAddress, remoteFlags} from '@terminal221b/kit/remote'
import {findContinuable} from '../sessions/catalogue.ts'
import {copyConversation} from '../sessions/fork.ts'
import {latest} from '../sessions/history.ts'
import {Broadcast} from './broadcast.ts'
import {Engine} from './engine.ts'
import {type Caller, startRun} from './own-run.ts'
import {LiveSession} from './session.ts'
import {openingSettings} from './settings.ts'

function requireResumable({id, workspace, command, turns, model, parent}: SessionSummary, root: string): void {
  if (parent) {
    throw new CliError('usage', `Session ${id} is a subagent's, and has ended with its report.`, [
      `Resume its parent, ${parent}, or go on with a copy of it with --fork.`,
    ])
  }
  if (turns === 0 && !model) throw new CliError('invalid_input', `Session ${id} (${command}) holds no conversation.`)
  if (workspace === root) return
  throw new CliError('usage', `Session ${id} belongs to ${workspace}.`, [
    isRemoteAddress(workspace)
      ? `Resume it with:${remoteFlags(workspace)}`
      : 'Resume it in that folder, or name the folder with --workspace.',
    'To go on with a copy of it here, use --fork.',
  ])
}

async function prepare(options: OpenOptions, run: Run, broadcast: Broadcast): Promise<Engine> {
  const {context} = run
  const {journal, config, workspace} = context
  const {state} = context.directories
  const reference = options.resume ?? options.fork
  const source = reference === undefined ? undefined : findContinuable(state, reference, workspace.root)
  const resumed = options.resume === undefined ? undefined : source
  if (resumed) requireResumable(resumed, workspace.root)
  await journal.claim(resumed?.id)
  const earlier = source && latest(journalPath(state, source.id), 'session.configured')?.settings
  const settings = openingSettings(config, earlier, options.settings)
  if (source && !resumed) copyConversation(state, source.id, journal)

  const engine = new Engine(run, broadcast, options, {settings, name: resumed?.name})
  if (source) await engine.reload()
  const sandbox = workspace.remote && (await context.commands.sandbox())
  if (sandbox && sandbox.state !== 'ready') {
    const consequence = options.unattended
      ? 'Every command needs approval, so none can run.'
      : 'Every command is asked for.'
    broadcast.notify('warning', `${sandbox.reason.replace(/\.?$/, '.')} ${consequence}`)
  }
  return engine
}

export async function openSession(options: OpenOptions, caller: Caller, warning?: string): Promise<Session> {
  const broadcast = new Broadcast()
  if (warning) broadcast.notify('warning', warning)
  const ended = new AbortController()
  const {command, workspace = caller.workspace.root} = options
  const signal = AbortSignal.any([caller.signal, ended.signal])
  const run = await startRun({command, workspace, signal, terminal: broadcast.terminal}, caller)
  try {
    return new LiveSession(await prepare(options, run, broadcast), (exitCode, error) => {
      ended.abort(new CliError('interrupted', 'The session has ended.'))
      run.finish(exitCode, error)
    })
  } catch (error) {
    run.finish(1, reportOf(error))
    throw error
  }
}
