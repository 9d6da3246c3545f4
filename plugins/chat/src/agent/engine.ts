import {existsSync} from 'node:fs'
import type {OpenOptions, RateLimit, Run, RunContext, SessionSettings, SessionStatus} from '@terminal221b/contracts'
import type {JournalEvent} from '@terminal221b/contracts/records/event'
import {journalPath} from '@terminal221b/kit/journal'
import {KB} from '@terminal221b/kit/text'
import {Conversation, tokensIn} from '../sessions/conversation.ts'
import {latest} from '../sessions/history.ts'
import {Transcriber} from '../sessions/transcript.ts'
import type {Crew} from '../subagents/crew.ts'
import {Approvals} from './approvals.ts'
import type {Broadcast} from './broadcast.ts'
import {interruptible} from './interruptible.ts'
import {MODE_RULES, type ModeRules} from './modes.ts'
import type {Mail, Oversight} from './oversight.ts'
import {SYSTEM_PROMPT} from './prompts.ts'
import {sessionToolbox} from './session-tools.ts'
import type {Toolbox} from './toolbox.ts'

/** Where neither the config nor the provider says. If it is too large, the provider's refusal starts a compaction. */
const ASSUMED_WINDOW = 128_000
const MAX_RESULT_BYTES = 64 * KB

/** The state of one open session, kept in step with its journal. The loop, the tool calls and the rest work on it. */
export class Engine {
  readonly context: RunContext
  readonly broadcast: Broadcast
  /** Under `serve`, those of the client that it acts for. */
  options: OpenOptions
  readonly approvals = new Approvals(this)
  readonly system: string
  readonly branch: Run['branch']
  /** Set if this session is a subagent's. */
  readonly oversight: Oversight | undefined
  /** Its subagents, once it has had one. */
  crew: Crew | undefined
  /** The list of skills that the model is given, if there are any. */
  skills: string | undefined
  conversation = new Conversation()
  status: SessionStatus
  rateLimits: RateLimit[] = []
  readonly #transcriber = new Transcriber()
  readonly #windows = new Map<string, number | undefined>()
  #toolbox: Promise<Toolbox> | undefined
  #preambleTokens = 0
  #isConfigured = false

  constructor(
    {context, branch}: Pick<Run, 'context' | 'branch'>,
    broadcast: Broadcast,
    options: OpenOptions,
    start: Pick<SessionStatus, 'settings' | 'name'>,
    oversight?: Oversight,
  ) {
    this.context = context
    this.broadcast = broadcast
    this.options = options
    this.branch = branch
    this.oversight = oversight
    this.system = oversight?.system ?? SYSTEM_PROMPT
    const identity = {id: context.journal.sessionId, workspace: context.workspace.root}
    this.status = {
      ...identity,
      ...start,
      activity: 'idle',
      turns: 0,
      contextShare: 0,
      running: [],
      queue: [],
      subagents: [],
    }
    context.journal.subscribe((event) => this.#follow(event))
  }

  get settings(): SessionSettings {
    return this.status.settings
  }

  get rules(): ModeRules {
    const rules = MODE_RULES[this.settings.mode]
    return this.oversight?.narrow(rules) ?? rules
  }

  get mail(): Mail | undefined {
    return this.oversight ?? this.crew
  }

  get toolbox(): Promise<Toolbox> {
    return (this.#toolbox ??= this.oversight?.toolbox() ?? sessionToolbox(this))
  }

  /** Undefined until something has been said: a session that is only opened leaves nothing behind. */
  get journalPath(): string | undefined {
    const path = journalPath(this.context.directories.state, this.status.id)
    return existsSync(path) ? path : undefined
  }

  get tokens(): number {
    return this.conversation.tokens(this.#preambleTokens)
  }

  get window(): number {
    return this.context.config.agent?.contextWindow ?? this.#windows.get(this.settings.model) ?? ASSUMED_WINDOW
  }

  /** For one result or attached file. A byte for each token of a small window fills about a quarter of it. */
  get maxResultBytes(): number {
    return Math.min(MAX_RESULT_BYTES, this.window)
  }

  /** Asks the provider how large the model's window is, once. */
  async learnWindow(signal = this.context.signal): Promise<void> {
    const {model} = this.settings
    if (this.context.config.agent?.contextWindow || this.#windows.get(model)) return
    this.#windows.set(model, (await interruptible(this.context.outbound.describe(model), signal)).contextWindow)
  }

  /** A command reports whatever is wrong with the sandbox, so a failure here can pass. */
  learnSandbox(): void {
    this.context.commands.sandbox().then(
      (sandbox) => this.update({sandbox}),
      () => {},
    )
  }

  update(change: Partial<SessionStatus>): void {
    this.status = {...this.status, ...change}
    this.status = {...this.status, contextShare: Math.min(1, this.tokens / this.window)}
    this.broadcast.emit({type: 'status', status: this.status})
  }

  /** Settings are journalled with the first step that they govern. */
  configure(settings: SessionSettings): void {
    if (this.#isConfigured) this.context.journal.append({kind: 'session.configured', settings})
    this.update({settings})
  }

  recordSettings(): void {
    this.#isConfigured = true
    this.configure(this.settings)
  }

  /** Readies the session for a turn or a job. */
  async begin(signal: AbortSignal): Promise<Toolbox> {
    const toolbox = (await interruptible(this.toolbox, signal)).current
    if (this.#preambleTokens === 0) {
      const tools = toolbox.specs.map(({inputSchema: input, ...spec}) => ({...spec, input}))
      this.context.journal.append({kind: 'session.opened', system: this.system, tools})
      this.#preambleTokens = tokensIn(this.system + JSON.stringify(tools))
      this.recordSettings()
    }
    this.closeOpenCalls()
    return toolbox
  }

  /** A provider refuses a call that has no result, and an interruption or a kill can leave some. */
  closeOpenCalls(): void {
    for (const {id: callId, name} of this.conversation.openCalls) {
      const output =
        'The call was interrupted. It may have done all, part or none of its work: check before repeating it.'
      this.context.journal.append({kind: 'tool.finished', callId, name, status: 'interrupted', output})
    }
  }

  /** Takes the conversation from the journal, on resuming and after a rewind. */
  async reload(): Promise<void> {
    const path = this.journalPath
    if (!path) return
    this.conversation = Conversation.read(path)
    await this.context.outbound.restore(this.conversation.answered)
    this.closeOpenCalls()
    this.update({turns: latest(path, 'turn.started')?.turn ?? 0})
  }

  #follow(event: JournalEvent): void {
    this.conversation.add(event)
    this.broadcast.emit({type: 'journal', event})
    if (event.kind === 'model.replied' || event.kind === 'model.failed' || event.kind === 'runtime.said')
      this.broadcast.emit({type: 'settled'})
    const {running} = this.status
    if (event.kind === 'tool.started') {
      const {callId, name, label, input, by} = event
      this.update({running: [...running, {callId, name, label, input, by}]})
    } else if (event.kind === 'tool.finished')
      this.update({running: running.filter(({callId}) => callId !== event.callId)})
    else if (event.kind === 'turn.started') this.update({turns: event.turn})
    else if (event.kind === 'session.named') this.update({name: event.name})
    for (const entry of this.#transcriber.entriesFor(event)) this.broadcast.emit({type: 'entry', entry})
  }
}
