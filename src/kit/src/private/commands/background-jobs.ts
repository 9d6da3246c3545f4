import {setTimeout as sleep} from 'node:timers/promises'
import {
  type BackgroundJob,
  CliError,
  type CommandRequest,
  type CommandResult,
  hasCode,
  type JobOutput,
  messageOf,
} from '@terminal221b/contracts'
import {KB} from '../text/sizes.ts'
import {portsOf} from './listening-ports.ts'
import {OutputBuffer} from './output-buffer.ts'
import type {Approved, Running} from './recording.ts'

/** Long enough to see a command that fails at once. */
const START_MS = 1500
const MAX_RUNNING = 16
const MAX_UNREAD_BYTES = 256 * KB
/** A line may end later, and half a secret would not be recognised. A prompt or a progress bar may never end. */
const MAX_HELD_LENGTH = 4 * KB
const STOPPED_STATUS = 130

type Execute = (approved: Approved, request: CommandRequest) => Promise<CommandResult>

class Job {
  readonly id: number
  readonly approved: Approved
  readonly stopping = new AbortController()
  readonly result: Promise<CommandResult>
  /** Never rejects. */
  readonly ended: Promise<void>
  status: number | undefined
  #running: Running | undefined
  #unread = new OutputBuffer(MAX_UNREAD_BYTES)
  #unfinishedLine = ''
  readonly #warned = new Set<string>()
  #lastWarnings: readonly string[] = []
  readonly started: Promise<void>

  constructor(id: number, approved: Approved, request: CommandRequest, execute: Execute) {
    this.id = id
    this.approved = approved
    let onStart = (): void => {}
    this.started = new Promise((resolve) => (onStart = resolve))
    const watched = {...approved, onStart: (running: Running) => ((this.#running = running), onStart())}
    const onOutput = (text: string): void => this.#add(text)
    this.result = execute(watched, {...request, signal: this.stopping.signal, timeoutMs: undefined, onOutput})
    this.ended = this.result.then(
      ({status, warnings}) => this.#end(status, warnings),
      (error: unknown) => {
        // The message of an interruption goes on with the command's warnings.
        const warning = messageOf(error).replace(/^Interrupted\. ?/, '')
        this.#end(hasCode(error, 'interrupted') ? STOPPED_STATUS : 1, warning ? [warning] : [])
      },
    )
  }

  get summary(): BackgroundJob {
    const pid = this.status === undefined ? this.#running?.pid() : undefined
    return {id: this.id, command: this.approved.record.command, status: this.status, ports: pid ? portsOf(pid) : []}
  }

  async read(): Promise<JobOutput> {
    const output = this.#unread.text
    this.#unread = new OutputBuffer(MAX_UNREAD_BYTES)
    const all = this.status === undefined ? ((await this.#running?.warnings(output)) ?? []) : this.#lastWarnings
    const warnings = all.filter((warning) => !this.#warned.has(warning))
    for (const warning of warnings) this.#warned.add(warning)
    return {...this.summary, output, warnings}
  }

  #add(text: string): void {
    const all = this.#unfinishedLine + text
    const end = Math.max(all.lastIndexOf('\n'), all.lastIndexOf('\r')) + 1
    const taken = all.length - end > MAX_HELD_LENGTH ? all.length : end
    this.#unread.add(all.slice(0, taken))
    this.#unfinishedLine = all.slice(taken)
  }

  #end(status: number, warnings: readonly string[]): void {
    this.#unread.add(this.#unfinishedLine)
    this.#lastWarnings = warnings
    this.status = status
  }
}

/** Waits until the job has ended, or for `ms`. Throws the signal's reason. */
async function atMost(ms: number, {ended}: Job, signal?: AbortSignal): Promise<void> {
  const done = new AbortController()
  const either = AbortSignal.any([done.signal, ...(signal ? [signal] : [])])
  await Promise.race([ended, sleep(ms, undefined, {signal: either}).catch(() => {})])
  done.abort()
  signal?.throwIfAborted()
}

/** The commands of one run that go on beside its later ones. */
export class JobTable {
  readonly #jobs: Job[] = []
  #count = 0

  get #running(): Job[] {
    return this.#jobs.filter(({status}) => status === undefined)
  }

  /** A command that ends at once gives an ordinary result. Until this returns, the request's signal stops it. */
  async start(approved: Approved, request: CommandRequest, execute: Execute): Promise<CommandResult> {
    if (this.#running.length >= MAX_RUNNING)
      throw new CliError('limit_exceeded', `The limit is ${MAX_RUNNING} background jobs at once.`, ['Stop one first.'])
    const job = new Job(++this.#count, approved, request, execute)
    this.#jobs.push(job)
    await Promise.race([job.started, job.ended])
    await atMost(START_MS, job, request.signal).catch(() => this.#stop([job]))
    if (job.status !== undefined) {
      this.#jobs.splice(this.#jobs.indexOf(job), 1)
      return job.result
    }
    const {output, warnings} = await job.read()
    return {
      ...{job: job.id, status: 0, timedOut: false, stdout: output, stderr: '', output, truncated: false},
      ...{durationMs: START_MS, approvedBy: approved.record.approvedBy, sandboxed: approved.backend !== undefined},
      changed: [],
      warnings,
    }
  }

  listeningOn(port: number): Approved | undefined {
    return this.#running.find(({summary}) => summary.ports.includes(port))?.approved
  }

  list(): BackgroundJob[] {
    return this.#jobs.map(({summary}) => summary)
  }

  async read(id: number, waitMs = 0, signal?: AbortSignal): Promise<JobOutput> {
    const job = this.#find(id)
    if (waitMs > 0) await atMost(waitMs, job, signal)
    return job.read()
  }

  stop(id?: number): Promise<void> {
    return this.#stop(id === undefined ? this.#jobs : [this.#find(id)])
  }

  async #stop(jobs: readonly Job[]): Promise<void> {
    for (const {stopping} of jobs) stopping.abort(new CliError('interrupted', 'Interrupted.'))
    await Promise.all(jobs.map(({ended}) => ended))
  }

  #find(id: number): Job {
    const job = this.#jobs.find((each) => each.id === id)
    if (job) return job
    const ids = this.#running.map((each) => each.id)
    throw new CliError('not_found', `There is no job ${id}.`, [
      ids.length > 0 ? `Running: ${ids.join(', ')}.` : 'None is running.',
    ])
  }
}
