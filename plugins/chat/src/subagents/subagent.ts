import {closeSync, existsSync, openSync} from 'node:fs'
import {
  CliError,
  counted,
  type Entry,
  type Journal,
  reportOf,
  type Run,
  type SessionEvent,
  type SessionSettings,
  type SubagentOrder,
  type SubagentStatus,
  type TurnResult,
} from '@terminal221b/contracts'
import type {SubagentChanged} from '@terminal221b/contracts/events/subagent'
import {digestOf} from '@terminal221b/kit/digest'
import {journalPath, linesBackwards, SUBAGENT_COMMAND} from '@terminal221b/kit/journal'
import {Broadcast} from '../agent/broadcast.ts'
import {Engine} from '../agent/engine.ts'
import {Turn} from '../agent/loop.ts'
import {pathsOf} from '../agent/rewind.ts'
import {shortened} from '../sessions/display.ts'
import {readTranscript} from '../sessions/transcript.ts'
import {usageByModel} from '../sessions/usage.ts'
import type {Copy} from './copy.ts'
import {handBack, keep} from './hand-back.ts'
import {inheritedSettings, isTighter} from './roles.ts'
import {type Sender, Supervisor} from './supervisor.ts'
import type {Assignment} from './tools.ts'

const USUAL_MAX_STEPS = 50
const LINE_LENGTH = 200
const EXIT_CODES = {done: 0, truncated: 1, budget: 1, failed: 1, interrupted: 130} as const

export interface Brief extends Required<Omit<Assignment, 'tier'>> {
  readonly name: string
  readonly model: string
  readonly callId: string
}

export interface Outcome extends Pick<TurnResult, 'ended' | 'text' | 'refused' | 'error'> {
  /** What we know, beside what its model says. */
  readonly remarks?: readonly string[]
  readonly isWithheld?: boolean
}

export interface Team {
  readonly parent: Engine
  /** Its status has changed. */
  changed(): void
  /** Runs `work` once no other diff is in review, so that one being applied does not make the next stale. */
  inTurn<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result>
}

function headOf(path: string): string | undefined {
  const descriptor = openSync(path, 'r')
  try {
    const [last] = linesBackwards(descriptor)
    return last && digestOf(last.line)
  } finally {
    closeSync(descriptor)
  }
}

/** One delegated task: a session of one turn, in a run that branches from its parent's. */
export class Subagent {
  readonly brief: Brief
  /** The parent's turn in which it started. */
  readonly turn: number
  /** Never rejects. */
  readonly finished: Promise<void>
  readonly supervisor: Supervisor
  outcome: Outcome | undefined
  /** How many of its parent's calls are waiting for it. */
  waiters = 0
  readonly #team: Team
  readonly #stop = new AbortController()
  #engine: Engine | undefined
  #sessionId = ''
  #steps = 0

  constructor(brief: Brief, team: Team) {
    const {name, role, worktree} = brief
    this.brief = brief
    this.#team = team
    this.turn = team.parent.status.turns
    this.supervisor = new Supervisor({
      parent: team.parent,
      agent: {name, role, worktree},
      onChange: () => team.changed(),
      onNote: (note) => this.#mirror({through: 'memory', paths: [note]}),
      onMessage: ({from, text}) =>
        this.#engine?.context.journal.append({kind: 'context.added', source: 'message', name: from, text}),
    })
    this.finished = this.#live()
      .catch((error: unknown) => this.#failure(error))
      .then((outcome) => {
        this.outcome = outcome
        this.#engine = undefined
        team.changed()
      })
  }

  /** Undefined for the moment before it has a session. */
  get status(): SubagentStatus | undefined {
    if (!this.#sessionId) return undefined
    const {name, role, model, task, worktree} = this.brief
    const {outcome, supervisor} = this
    const [call] = this.#engine?.status.running ?? []
    return {
      ...{name, role, sessionId: this.#sessionId, model, task: shortened(task, LINE_LENGTH), worktree},
      state: outcome ? 'ended' : supervisor.state,
      ended: outcome?.ended,
      steps: this.#steps,
      doing: call && `${call.name} ${call.label}`.trim(),
      question: supervisor.question,
    }
  }

  transcript(limit?: number): Entry[] {
    const path = journalPath(this.#team.parent.context.directories.state, this.#sessionId)
    return existsSync(path) ? readTranscript(path, limit) : []
  }

  async obey(order: SubagentOrder, sender: Sender): Promise<void> {
    if (this.outcome) throw new CliError('stale', `${this.brief.name} has ended.`)
    if (order.kind === 'stop') return this.stop()
    if (order.kind === 'pause' || order.kind === 'resume') return this.supervisor.pause(order.kind === 'pause')
    if (order.kind !== 'steer' || !order.text?.trim())
      throw new CliError('usage', 'A subagent can be paused, resumed, stopped, or steered with a message.')
    this.supervisor.tell(sender, order.text)
  }

  stop(): Promise<void> {
    this.#stop.abort(new CliError('interrupted', 'Interrupted.'))
    return this.finished
  }

  /** Takes its parent's new settings, for the calls that it is in too. */
  follow(parent: SessionSettings): void {
    const engine = this.#engine
    if (!engine) return
    const before = engine.settings
    const now = inheritedSettings(parent, this.brief.model, this.brief.worktree)
    if (isTighter(now, before)) this.supervisor.tighten()
    try {
      if (JSON.stringify(now) !== JSON.stringify(before)) engine.configure(now)
    } catch {
      // It must not go on with the old rights.
      void this.stop()
    }
  }

  async #live(): Promise<Outcome> {
    const {parent} = this.#team
    const {name, role, task, model, callId, background, worktree} = this.brief
    const broadcast = new Broadcast()
    broadcast.subscribe((event) => this.#observe(event))
    // The run outlasts an interruption of its turn, so that a worker's diff can still be saved.
    const ended = new AbortController()
    const run = await parent.branch({command: SUBAGENT_COMMAND, signal: ended.signal, terminal: broadcast.terminal})
    const {journal} = run.context
    let outcome: Outcome | undefined
    try {
      await journal.claim()
      const {sessionId} = journal
      parent.context.journal.append({
        kind: 'subagent.started',
        sessionId,
        name,
        callId,
        role,
        model,
        task,
        background,
        worktree,
      })
      this.#sessionId = sessionId
      journal.append({kind: 'session.delegated', parent: parent.status.id, name, role, worktree})
      this.#team.changed()
      outcome = await this.#work(run, broadcast)
    } catch (error) {
      outcome = this.#failure(error)
    } finally {
      this.#engine = undefined
      ended.abort(new CliError('interrupted', 'The subagent has ended.'))
      run.finish(EXIT_CODES[outcome?.ended ?? 'failed'], outcome?.error)
    }
    if (this.#sessionId) this.#recordEnd(outcome, parent.context.journal)
    return outcome
  }

  async #work(run: Run, broadcast: Broadcast): Promise<Outcome> {
    const signal = AbortSignal.any([this.#stop.signal, this.#team.parent.context.signal])
    if (!this.brief.worktree) return this.#turn(this.#open(run, broadcast), signal)
    const {Copy} = await import('./copy.ts')
    return Copy.lend(run.context, signal, async (copy) => {
      this.supervisor.patcher = copy.patcher
      const engine = this.#open({...run, context: copy.context}, broadcast)
      return this.#withDiff(await this.#turn(engine, signal), copy, {engine, real: run.context}, signal)
    })
  }

  #open(run: Run, broadcast: Broadcast): Engine {
    const {settings, options, context, skills} = this.#team.parent
    const {model, worktree} = this.brief
    const {config} = context
    const parentSteps = options.maxSteps ?? config.agent?.maxSteps ?? Infinity
    const maxSteps = config.subagents?.maxSteps ?? Math.min(USUAL_MAX_STEPS, parentSteps)
    const {unattended, allowUnsandboxed} = options
    const own = {command: SUBAGENT_COMMAND, unattended, allowUnsandboxed, maxSteps}
    this.#engine = new Engine(
      run,
      broadcast,
      own,
      {settings: inheritedSettings(settings, model, worktree)},
      this.supervisor,
    )
    if (this.#engine.rules.allows.includes('command')) this.#engine.skills = skills
    return this.#engine
  }

  async #turn(engine: Engine, signal: AbortSignal): Promise<Outcome> {
    const {ended, text, refused, error} = await new Turn(engine, signal).run(this.brief.task)
    const isSpent = ended === 'budget' && this.#steps >= (engine.options.maxSteps ?? 0)
    const remark = isSpent
      ? `It used its budget of ${counted(this.#steps, 'step')} (subagents.maxSteps).`
      : error?.message
    return {ended, text, refused, error, remarks: remark ? [remark] : []}
  }

  /** Unfinished work is kept and not applied. */
  async #withDiff(
    outcome: Outcome,
    copy: Copy,
    {engine, real}: {engine: Engine; real: Run['context']},
    signal: AbortSignal,
  ): Promise<Outcome> {
    const {refused} = outcome
    const changes = await copy.changes()
    const lost = changes.unreadable ? [`Not all of its copy is in the diff: ${changes.unreadable}`] : []
    const remarks = [...(outcome.remarks ?? []), ...lost]
    if (changes.whole.length === 0) return {...outcome, remarks: [...remarks, 'It changed nothing in its copy.']}
    const {name} = this.brief
    const back =
      outcome.ended === 'done'
        ? await this.#team.inTurn(() => handBack(changes, {name, engine, real}, signal), signal).catch(() => undefined)
        : undefined
    return {
      ...outcome,
      ended: signal.aborted && (back?.isWithheld ?? true) ? 'interrupted' : outcome.ended,
      refused: back?.refusal ? [...refused, back.refusal] : refused,
      remarks: [...remarks, ...(back?.remarks ?? ['Its diff was NOT applied.', keep(changes, real)])],
      isWithheld: back?.isWithheld ?? true,
    }
  }

  #failure(thrown: unknown): Outcome {
    if (this.#stop.signal.aborted) return {ended: 'interrupted', text: '', refused: []}
    const error = reportOf(thrown)
    return {ended: 'failed', text: '', refused: [], error, remarks: [error.message]}
  }

  #recordEnd({ended, text, remarks = [], refused}: Outcome, journal: Journal): void {
    const {name} = this.brief
    const path = journalPath(this.#team.parent.context.directories.state, this.#sessionId)
    journal.append({
      ...{kind: 'subagent.finished', sessionId: this.#sessionId, name, ended, background: this.waiters === 0},
      report: [...remarks, text].filter(Boolean).join('\n'),
      head: headOf(path),
      models: usageByModel(path),
      refused: refused.map((refusal) => ({...refusal, label: `${refusal.label} (${name})`})),
    })
  }

  #observe(message: SessionEvent): void {
    const {broadcast} = this.#team.parent
    const {name} = this.brief
    if (message.type === 'entry') broadcast.emit({type: 'subagent', name, entry: message.entry})
    if (message.type === 'status') this.#team.changed()
    if (message.type !== 'journal') return
    const {event} = message
    if (event.kind === 'model.replied' && event.purpose === 'turn') this.#steps++
    if (event.kind === 'write.applied')
      this.#mirror({through: 'write', paths: pathsOf(event), changeId: event.changeId})
    if (event.kind !== 'command.finished') return
    for (const warning of event.warnings) broadcast.notify('warning', `${name}: ${warning}`)
    const paths = event.observed.map(({path}) => path)
    if (paths.length > 0)
      this.#mirror({through: 'command', paths, unlisted: event.observedCount - paths.length || undefined})
  }

  /** At once, so that a rewind of the parent knows of the change even after a kill. */
  #mirror(change: Omit<SubagentChanged, 'kind' | 'sessionId' | 'name'>): void {
    const {journal} = this.#team.parent.context
    journal.append({kind: 'subagent.changed', sessionId: this.#sessionId, name: this.brief.name, ...change})
  }
}
