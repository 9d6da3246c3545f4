import {
  type ApprovalReply,
  CliError,
  type Entry,
  type Job,
  type RewindPlan,
  type Run,
  type Session,
  type SessionEvent,
  type SessionStatus,
  type SettingsChange,
  type SubagentOrder,
  type ToolEntry,
  type TurnResult,
  type TurnSummary,
  type UsageReport,
} from '@terminal221b/contracts'
import {SESSION_NAME} from '@terminal221b/kit/journal'
import {readTranscript} from '../sessions/transcript.ts'
import {usageByModel} from '../sessions/usage.ts'
import type {Subagent} from '../subagents/subagent.ts'
import {compact} from './compaction.ts'
import type {Engine} from './engine.ts'
import {performJob} from './jobs.ts'
import {planRewind, rewind, turnsOf} from './rewind.ts'
import {reconfigured} from './settings.ts'
import {WorkQueue} from './work-queue.ts'

/** The face that an engine shows to interfaces. */
export class LiveSession implements Session {
  readonly #engine: Engine
  readonly #work: WorkQueue
  readonly #finish: Run['finish']

  constructor(engine: Engine, finish: Run['finish']) {
    this.#engine = engine
    this.#work = new WorkQueue(engine)
    this.#finish = finish
    if (!engine.options.unattended) setImmediate(() => engine.learnSandbox())
  }

  /** For the server. It is no method, since clients can call all of those. */
  static engineOf(session: Session): Engine {
    return (session as LiveSession).#engine
  }

  get status(): SessionStatus {
    return this.#engine.status
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    return this.#engine.broadcast.subscribe(listener)
  }

  async transcript(limit?: number): Promise<Entry[]> {
    const path = this.#engine.journalPath
    return path ? readTranscript(path, limit) : []
  }

  async send(prompt: string): Promise<TurnResult> {
    if (!prompt.trim()) throw new CliError('usage', 'The prompt is empty.')
    return this.#work.send(prompt)
  }

  async requeue(id: string, text?: string): Promise<void> {
    this.#work.requeue(id, text)
  }

  async interrupt(): Promise<string[]> {
    const [queued] = await Promise.all([this.#work.interrupt(), this.#engine.crew?.stopAll()])
    return queued
  }

  async answer(approvalId: string, reply: ApprovalReply): Promise<void> {
    this.#engine.approvals.answer(approvalId, reply)
  }

  async configure(change: SettingsChange): Promise<void> {
    const {settings, context} = this.#engine
    this.#engine.configure(reconfigured(settings, change, context.config))
  }

  perform(job: Job): Promise<ToolEntry> {
    return this.#work.alone('tools', (signal) => performJob(job, this.#engine, signal))
  }

  compact(focus?: string): Promise<void> {
    return this.#work.alone('compacting', async (signal) => {
      if (await compact({reason: 'asked', focus}, this.#engine, signal)) return
      throw new CliError('invalid_input', 'There is nothing to compact yet.')
    })
  }

  async usage(): Promise<UsageReport> {
    const engine = this.#engine
    if (engine.conversation.items.length > 0) await engine.learnWindow()
    const {journalPath, conversation, tokens, window, rateLimits} = engine
    return {
      models: journalPath ? usageByModel(journalPath) : [],
      context: {tokens, window, messages: conversation.items.length},
      files: [...conversation.seen.keys()],
      rateLimits,
    }
  }

  async turns(): Promise<TurnSummary[]> {
    return turnsOf(this.#engine)
  }

  planRewind(turn: number): Promise<RewindPlan> {
    return this.#work.alone('tools', () => planRewind(turn, this.#engine))
  }

  rewind(turn: number): Promise<RewindPlan> {
    return this.#work.alone('tools', () => rewind(turn, this.#engine))
  }

  async name(name: string): Promise<void> {
    if (name === 'last')
      throw new CliError('usage', '"last" always means the latest session.', ['Choose another name.'])
    if (!SESSION_NAME.test(name)) throw new CliError('usage', 'A name is 1 to 48 of a-z, 0-9, - and _.')
    this.#engine.recordSettings()
    this.#engine.context.journal.append({kind: 'session.named', name})
  }

  async watchSubagent(name: string, limit?: number): Promise<Entry[]> {
    return this.#subagent(name).transcript(limit)
  }

  async directSubagent(name: string, order: SubagentOrder): Promise<void> {
    await this.#subagent(name).obey(order, 'user')
  }

  async close(ending?: Parameters<Session['close']>[0]): Promise<void> {
    await this.interrupt()
    try {
      // On resuming, the model must know how they ended.
      this.#engine.crew?.deliver()
    } finally {
      this.#finish(ending?.exitCode ?? 0, ending?.error)
    }
  }

  #subagent(name: string): Subagent {
    const {crew} = this.#engine
    if (crew) return crew.find(name)
    throw new CliError('not_found', 'This session has no subagents.')
  }
}
