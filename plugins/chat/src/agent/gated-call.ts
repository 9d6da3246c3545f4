import {
  type ApplyOptions,
  type Approval,
  type ApprovalReply,
  type ApprovalSubject,
  CliError,
  type CommandRequest,
  type CommandResult,
  hasCode,
  messageOf,
  type PatchOutcome,
  type Proposal,
  type Review,
  type RunContext,
  type Tool,
  type ToolCall,
  type ToolUse,
} from '@terminal221b/contracts'
import type {ToolFinished} from '@terminal221b/contracts/events/agent'
import {MB} from '@terminal221b/kit/text'
import {visibleFiles} from '../tools/visible-files.ts'
import type {Engine} from './engine.ts'
import type {ModeRules} from './modes.ts'
import {OutputTail} from './output-tail.ts'

/** These decide what a model may see, what a scan reports and what other agents may do, so `auto` does not cover them. */
export const GUARDS_THE_AGENT =
  /(^|\/)(\.terminal221b[^/]*(\/|$)|\.(claude|codex|gemini)\/|\.git(leaks)?ignore$|\.gitleaks\.toml$)/i

/** Holds one call to the session's mode and approval setting. Every effect of a tool comes through here. */
export class GatedCall implements ToolCall {
  readonly id: string
  readonly context: RunContext
  readonly maxOutputBytes: number
  /** The files whose whole content the model knows because of this call. */
  readonly seen: Record<string, string> = {}
  readonly written: string[] = []
  /** Set if the user would have been asked, and was not there. */
  needsApproval = false
  /** Set while a question waits, and left so if the turn ends there. */
  isUnanswered = false
  approvedBy: ToolFinished['approvedBy']
  readonly #engine: Engine
  readonly #use: ToolUse
  /** The user wrote this very call. Rerunning one of the model's does not make it theirs. */
  readonly #isOwn: boolean
  #feedback: string | undefined

  constructor(engine: Engine, use: ToolUse, isOwn: boolean, signal: AbortSignal) {
    this.id = use.callId
    this.context = {...engine.context, signal: engine.oversight?.whileRightsLast(signal) ?? signal}
    this.maxOutputBytes = engine.maxResultBytes
    this.#engine = engine
    this.#use = use
    this.#isOwn = isOwn
  }

  get #rules(): ModeRules {
    return this.#engine.rules
  }

  /** Throws `refused` unless the tool may start. */
  async authorise(tool: Tool, input: Record<string, unknown>): Promise<void> {
    const {access = 'external'} = tool
    if (!(this.#isOwn && access === 'read')) this.#requireAccess(access)
    if (access !== 'external') return
    if (this.#isOwn) this.approvedBy = 'own'
    else if (tool.isAllowed?.(input) === true) this.approvedBy = 'rule'
    else if (this.#engine.settings.approve === 'always') this.approvedBy = 'mode'
    else if ((await this.#ask({kind: 'tool', name: this.#use.name, input})).answer === 'deny')
      throw this.#refusal('call')
    else this.approvedBy = 'prompt'
  }

  // Arrow functions, since a tool may take them apart from the call.
  readonly apply = async (proposal: Proposal): Promise<PatchOutcome> => {
    const options = this.writeOptions()
    const {workspace, extensions} = this.context
    const known = this.#engine.conversation.seen
    const path = 'path' in proposal ? await workspace.locate(proposal.path) : undefined
    if (path && (await workspace.ignoredAmong([path])).size > 0) {
      throw new CliError('path_refused', `${path} is excluded by .terminal221bignore.`)
    }
    // An edit that misses is answered with the nearest text, so what may not be read may not be edited either.
    if (path && proposal.kind === 'edit' && proposal.old !== '' && !known.has(path))
      await visibleFiles(path, this.context)
    const stamped = proposal.kind === 'write' ? {...proposal, replaces: path && known.get(path)} : proposal
    const patcher = this.#engine.oversight?.patcher ?? (await extensions.load('patcher'))
    const outcome = this.settled(await patcher.apply(stamped, options, this.context))
    for (const {path, before, after} of outcome.applied ? outcome.files : []) {
      if (after && before === known.get(path)) this.seen[path] = after
    }
    return outcome
  }

  readonly run = async ({
    command,
    cwd,
    timeoutMs,
    onOutput,
  }: Pick<CommandRequest, 'command' | 'cwd' | 'timeoutMs' | 'onOutput'>): Promise<CommandResult> => {
    this.#requireAccess('command')
    const {settings, options} = this.#engine
    const {commands, signal} = this.context
    const {readOnly} = this.#rules
    const sandboxed = (await commands.sandbox()).state === 'ready'
    const ask: CommandRequest['ask'] = async (question) =>
      (await this.#ask({kind: 'command', sandboxed, ...question})).answer
    const bounds = {readOnly, profile: settings.sandbox, network: settings.network, maxOutputBytes: MB}
    const allowUnsandboxed = options.allowUnsandboxed && !readOnly
    const tail = this.#outputTail()
    try {
      return await commands.run({
        onOutput(text, stream) {
          tail.add(text)
          onOutput?.(text, stream)
        },
        ...{command, cwd, timeoutMs, signal, allowUnsandboxed, ...bounds},
        approval: this.#commandApproval(sandboxed),
        ask: options.unattended ? undefined : ask,
      })
    } catch (error) {
      if (!hasCode(error, 'refused')) throw error
      this.needsApproval = options.unattended === true
      throw this.needsApproval ? new CliError('refused', messageOf(error)) : this.#refusal('command')
    } finally {
      tail.stop()
    }
  }

  /** With `alwaysAsk` the user reviews the change whatever the approval setting. */
  writeOptions(alwaysAsk = false): ApplyOptions {
    this.#requireAccess('write')
    const approval = async (review: Review): Promise<Approval | undefined> => {
      const {approve} = this.#engine.settings
      const isGuarded = review.files.some(
        ({path, from = ''}) => GUARDS_THE_AGENT.test(path) || GUARDS_THE_AGENT.test(from),
      )
      const goesAhead = !alwaysAsk && (approve === 'always' || (approve === 'auto' && !isGuarded))
      if (!goesAhead && (await this.#ask({kind: 'write', ...review})).answer === 'deny') return undefined
      this.context.signal.throwIfAborted()
      return goesAhead ? {how: 'mode', detail: approve} : {how: 'dialog'}
    }
    return {approval, summary: `${this.#use.name} ${this.#use.label}`, refuse: this.#rules.refusePath}
  }

  /** Throws `refused` for a change that was not approved. */
  settled(outcome: PatchOutcome): PatchOutcome {
    if (outcome.status === 'declined') throw this.#refusal('change')
    this.written.push(...outcome.files.map(({path}) => path))
    return outcome
  }

  #outputTail(): OutputTail {
    const engine = this.#engine
    return new OutputTail(
      (text) => this.context.outbound.redact(text).text,
      (lastLines) =>
        engine.update({
          running: engine.status.running.map((use) => (use.callId === this.id ? {...use, lastLines} : use)),
        }),
    )
  }

  #commandApproval(sandboxed: boolean): CommandRequest['approval'] {
    const {approve} = this.#engine.settings
    if (this.#isOwn) return 'own'
    if (approve === 'always') return 'always'
    return approve === 'auto' && sandboxed && !this.#rules.withoutContext ? 'auto' : 'ask'
  }

  #requireAccess(access: NonNullable<Tool['access']>): void {
    const {allows, otherwise, subject = `${this.#engine.settings.mode} mode`} = this.#rules
    if (allows.includes(access)) return
    throw new CliError('refused', `${this.#use.name} is not available: ${subject} ${otherwise}.`)
  }

  /** Puts a question to the user, and throws `refused` unless they agree. */
  async confirm(subject: ApprovalSubject): Promise<void> {
    const what = {write: 'change', command: 'command', tool: 'call'}[subject.kind]
    if ((await this.#ask(subject)).answer === 'deny') throw this.#refusal(what)
  }

  async #ask(subject: ApprovalSubject): Promise<ApprovalReply> {
    this.needsApproval = this.#engine.options.unattended === true
    if (this.needsApproval) return {answer: 'deny'}
    this.isUnanswered = true
    const {oversight, approvals} = this.#engine
    const {answer, feedback} = await (oversight ?? approvals).ask(subject, this.id, this.context.signal)
    this.isUnanswered = false
    this.#feedback = feedback
    return {answer: answer === 'once' || answer === 'always' ? answer : 'deny'}
  }

  #refusal(what: string): CliError {
    if (this.needsApproval) return new CliError('refused', `The ${what} needs approval, and nobody is there to ask.`)
    return new CliError(
      'refused',
      `The user declined the ${what}.`,
      this.#feedback ? [`They said: ${this.#feedback}`] : [],
    )
  }
}
