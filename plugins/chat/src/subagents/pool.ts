import {CliError, counted, type ToolResult} from '@terminal221b/contracts'
import {parseModel} from '@terminal221b/kit/config'
import {clipped} from '../text/clip.ts'
import type {GatedCall} from '../tools/gated-call.ts'
import {MODE_RULES} from '../tools/modes.ts'
import {Condition, interruptible} from '../waiting.ts'
import type {ParentSession} from './interfaces.ts'
import {eventsOfKind} from '../history/events.ts'
import {ROLES} from './roles.ts'
import {type Owner, Subagent} from './subagent.ts'
import type {Assignment, Delegate, Direction} from './tools.ts'
import {ENDINGS, progressOf} from '../text/subagent-lines.ts'

const USUAL_MAX_RUNNING = 8
const MAX_ENDED_LISTED = 20
const NO_ANSWER = 'No answer will come. Decide for yourself, and say in your report what you assumed.'

/** What its parent is told: how it ended, or what it asks. */
function newsOf({spec: {name}, outcome, supervisor: {question}, status}: Subagent): ToolResult | undefined {
  if (outcome) {
    const {ended, text, remarks = [], refused, isWithheld} = outcome
    const ending = `${name} ${status ? progressOf(status) : ENDINGS[ended]}`
    const refusals = refused.length > 0 ? [`Refused along the way: ${counted(refused.length, 'call')}.`] : []
    const output = `[${[`${ending}.`, ...refusals, ...remarks].join('\n')}]\n${text || '(It made no report.)'}`
    return {
      output,
      summary: isWithheld ? `${ending}, diff not applied` : ending,
      failed: ended !== 'done' || isWithheld,
    }
  }
  if (question === undefined) return undefined
  return {
    output: `[${name} waits for your answer. Give it with subagent, as tell.]\n${question}`,
    summary: `${name} asks: ${question}`,
  }
}

/** The subagents of one session. */
export class SubagentPool implements Delegate, Owner {
  readonly parent: ParentSession
  #members: Subagent[] = []
  /** The news of each that the parent's model has had last. */
  readonly #told = new WeakMap<Subagent, string | undefined>()
  readonly #change = new Condition()
  /** The question of each that the user has been shown. */
  readonly #shown = new WeakMap<Subagent, string | undefined>()
  #count: number
  #listed = ''
  #review: Promise<unknown> = Promise.resolve()

  constructor(parent: ParentSession) {
    this.parent = parent
    const path = parent.journalPath()
    this.#count = path ? [...eventsOfKind(path, 'subagent.started')].length : 0
    parent.context.journal.subscribe((event) => {
      if (event.kind === 'session.configured') for (const member of this.#atWork) member.follow(event.settings)
    })
  }

  get isAtWork(): boolean {
    return this.#atWork.length > 0
  }

  get hasNews(): boolean {
    return this.#withNews.length > 0
  }

  get #atWork(): Subagent[] {
    return this.#members.filter(({outcome}) => !outcome)
  }

  get #withNews(): Subagent[] {
    return this.#members.filter((member) => {
      const news = newsOf(member)
      return news && news.output !== this.#told.get(member)
    })
  }

  find(name: string): Subagent {
    const member = this.#members.find(({spec}) => spec.name === name)
    if (member) return member
    const names = this.#atWork.map(({spec}) => spec.name)
    throw new CliError('not_found', `There is no subagent named "${name}".`, [
      names.length > 0 ? `At work: ${names.join(', ')}.` : 'None is at work. They end when the session is closed.',
    ])
  }

  async delegate(assignment: Assignment, {id: callId, context, permissions}: GatedCall): Promise<ToolResult> {
    const {role, tier = ROLES[role].tier, background = false, worktree = false} = assignment
    const {config, outbound, signal} = context
    const {model} = parseModel(config.subagents?.models?.[tier] ?? this.parent.status().settings.model)
    await outbound.check(model)
    signal.throwIfAborted()
    this.#admit(assignment)
    const name = `${role}-${++this.#count}`
    const task = outbound.redact(assignment.task).text
    const member = new Subagent({name, role, task, model, callId, background, worktree, permissions}, this)
    this.#members.push(member)
    if (!background) return this.#await(member, signal)
    return {output: `${name} is at work. Its report will reach you; go on, or wait for it.`, summary: `${name} started`}
  }

  async direct({name, action, message = ''}: Direction, signal: AbortSignal): Promise<ToolResult> {
    const member = this.find(name)
    if (action === 'stop') void member.stop()
    if (action === 'tell') await member.obey({kind: 'steer', text: message}, 'parent')
    if (action === 'tell' && member.spec.background) return {output: `${name} has been told.`, summary: 'told'}
    return this.#await(member, signal, action === 'stop')
  }

  /** Before a turn, the model learns how far each has come. */
  reportProgress(): void {
    this.deliver()
    for (const {status} of this.#atWork) if (status) this.#add(status.name, `[${status.name} ${progressOf(status)}.]`)
  }

  deliver(): void {
    for (const member of this.#withNews) this.#add(member.spec.name, this.#take(member).output)
  }

  /** Waits until one has news or none is at work. Nobody is there to answer a question, so it is declined. */
  async untilNews(signal: AbortSignal): Promise<void> {
    if (this.hasNews) return
    for (const {supervisor} of this.#atWork) if (supervisor.question !== undefined) supervisor.tell('parent', NO_ANSWER)
    await this.#change.until(() => !this.isAtWork || this.#atWork.some(newsOf), signal)
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.#atWork.map((member) => member.stop()))
  }

  /** After a rewind, no news comes from the turns that have gone. */
  forgetFrom(turn: number): void {
    this.#members = this.#members.filter((member) => member.turn < turn)
    this.changed()
  }

  changed(): void {
    const ended = this.#members.filter(({outcome}) => outcome).slice(0, -MAX_ENDED_LISTED)
    this.#members = this.#members.filter((member) => !ended.includes(member) || this.#withNews.includes(member))
    for (const member of this.#atWork) this.#noteQuestion(member)
    const subagents = this.#members.flatMap(({status}) => status ?? [])
    const listed = JSON.stringify(subagents)
    this.#change.wake()
    if (listed === this.#listed) return
    this.#listed = listed
    this.parent.showSubagents(subagents)
  }

  async reviewAlone<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const before = this.#review
    const result = interruptible(before, signal).then(work)
    this.#review = Promise.allSettled([before, result])
    return result
  }

  #admit({role, worktree}: Assignment): void {
    const {mode} = this.parent.status().settings
    const rules = MODE_RULES[mode]
    const {maxRunning = USUAL_MAX_RUNNING} = this.parent.context.config.subagents ?? {}
    if (role === 'worker' && !rules.allows.includes('write'))
      throw new CliError('refused', `No worker can start: ${mode} mode ${rules.otherwise}.`, ['Use an explorer.'])
    if (worktree && role !== 'worker') throw new CliError('invalid_input', 'Only a worker can have a worktree.')
    if (this.#atWork.length >= maxRunning) {
      throw new CliError(
        'limit_exceeded',
        `The limit is ${counted(maxRunning, 'subagent')} at work at once (subagents.maxRunning).`,
        ['Wait for one first.'],
      )
    }
  }

  async #await(member: Subagent, signal: AbortSignal, toItsEnd = false): Promise<ToolResult> {
    member.waiters++
    try {
      await this.#change.until(() => (toItsEnd ? member.outcome : newsOf(member)) !== undefined, signal)
      const news = this.#take(member)
      return toItsEnd ? {...news, failed: false} : news
    } finally {
      member.waiters--
    }
  }

  #take(member: Subagent): ToolResult {
    const news = newsOf(member) ?? {output: `${member.spec.name} is at work.`}
    this.#told.set(member, news.output)
    return news
  }

  #noteQuestion(member: Subagent): void {
    const {question} = member.supervisor
    if (question === this.#shown.get(member)) return
    this.#shown.set(member, question)
    // It may ask the same again.
    this.#told.delete(member)
    if (question !== undefined && member.waiters === 0)
      this.parent.broadcast.notify('info', `${member.spec.name} asks: ${question}`)
  }

  #add(name: string, news: string): void {
    const {context} = this.parent
    const text = clipped(context.outbound.redact(news).text, this.parent.maxOutputBytes())
    context.journal.append({kind: 'context.added', source: 'subagent', name, text})
  }
}
