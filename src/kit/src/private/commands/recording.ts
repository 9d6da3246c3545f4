import {CliError, type CommandRequest, type CommandResult, type RunContext} from '@terminal221b/contracts'
import type {CommandEvent} from '@terminal221b/contracts/events/command'
import type {Backend} from '../sandbox/backend.ts'
import type {Job} from '../sandbox/contain.ts'
import {OutputBuffer} from './output-buffer.ts'
import type {Ending} from './supervise.ts'

type Started = Extract<CommandEvent, {kind: 'command.started'}>

/** A command that has been approved. */
export interface Approved {
  readonly job: Job
  /** Absent if it is to run without a sandbox. */
  readonly backend: Backend | undefined
  readonly record: Pick<Started, 'id' | 'command' | 'risk' | 'approvedBy' | 'savedRules'>
}

export interface CommandEffects extends Pick<CommandResult, 'changed' | 'warnings'> {
  /** No files could be compared. */
  readonly unwatched?: true
}

export interface Recording {
  /** The run's and the request's together. */
  readonly signal: AbortSignal
  readonly onOutput: NonNullable<CommandRequest['onOutput']>
  /** Stops the clock. What it returns journals the end, and throws if the command was interrupted or never ran. */
  ended(ending: Ending): (effects: CommandEffects) => CommandResult
}

const DEFAULT_OUTPUT_BYTES = 64 * 1024
const MAX_JOURNALLED_CHANGES = 1000
const FORCED_STATUS = {exited: undefined, timeout: 124, interrupted: 130, disconnected: 255}

/** Only what is enforced. */
function boundsOf({
  job,
  backend,
}: Approved): Pick<Started, 'sandboxed' | 'sandbox' | 'profile' | 'network' | 'readOnly'> {
  if (!backend) return {sandboxed: false, network: true, readOnly: false}
  return {sandboxed: true, sandbox: backend.name, profile: job.profile, network: job.network, readOnly: job.readOnly}
}

/** Journals the start of a command, and keeps its output. */
export function startRecording(approved: Approved, request: CommandRequest, context: RunContext): Recording {
  const {job, backend, record} = approved
  const buffer = (): OutputBuffer => new OutputBuffer(request.maxOutputBytes ?? DEFAULT_OUTPUT_BYTES)
  const kept = {stdout: buffer(), stderr: buffer(), output: buffer()}
  const signal = AbortSignal.any([context.signal, ...(request.signal ? [request.signal] : [])])
  signal.throwIfAborted()
  context.journal.append({kind: 'command.started', ...record, cwd: job.cwd, ...boundsOf(approved)})
  const startedAt = performance.now()

  function finish(ending: Ending, durationMs: number, {changed, warnings, unwatched}: CommandEffects): CommandResult {
    const status = FORCED_STATUS[ending.ended] ?? ending.status
    context.journal.append({
      kind: 'command.finished',
      id: record.id,
      status,
      ended: ending.neverRan ? 'unstarted' : ending.ended,
      durationMs,
      observed: changed.slice(0, MAX_JOURNALLED_CHANGES),
      observedCount: changed.length,
      unwatched,
      warnings,
    })
    if (ending.ended === 'interrupted') throw new CliError('interrupted', ['Interrupted.', ...warnings].join(' '))
    if (ending.ended === 'disconnected') {
      const message = 'The link dropped while the command ran. It may have done all, part or none of its work.'
      throw new CliError('offline', [message, ...warnings].join(' '), ['Check before repeating it.'])
    }
    if (ending.neverRan) {
      const what = backend ? 'The sandbox could not be set up.' : 'The command could not be started.'
      throw new CliError(backend ? 'sandbox_unavailable' : 'io_error', `${what} ${kept.stderr.text}`.trim())
    }
    return {
      status,
      timedOut: ending.ended === 'timeout',
      stdout: kept.stdout.text,
      stderr: kept.stderr.text,
      output: kept.output.text,
      truncated: kept.output.truncated,
      durationMs,
      approvedBy: record.approvedBy,
      sandboxed: backend !== undefined,
      changed,
      warnings,
    }
  }

  return {
    signal,
    onOutput(text, stream) {
      kept[stream].add(text)
      kept.output.add(text)
      request.onOutput?.(text, stream)
    },
    ended(ending) {
      const durationMs = Math.round(performance.now() - startedAt)
      return (effects) => finish(ending, durationMs, effects)
    },
  }
}
