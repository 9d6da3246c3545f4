import {
  type AnyMessage,
  type AuthMethod,
  type ClientConnection,
  MessageTooLargeError,
  type PromptResponse,
  PROTOCOL_VERSION,
  RequestError,
  type StopReason,
} from '@agentclientprotocol/sdk'
import {
  CliError,
  isCliError,
  type RunContext,
  type RuntimeGates,
  type RuntimePrompt,
  type RuntimeReply,
  type RuntimeSession,
} from '@terminal221b/contracts'
import {fieldsOf, textOf} from '../../import/fields.ts'
import {recordFiring} from '../../listing/firings.ts'
import {AUTH_REQUIRED} from '../wire.ts'
import {AgentProcess} from './agent-process.ts'
import type {Definition} from './definition.ts'
import {Recorder} from './recorder.ts'
import {clientFor} from './requests.ts'

/** Long enough for `npx` to fetch an agent. */
const START_MS = 120_000
/** How long an agent has to heed an interruption. */
const CANCEL_MS = 2000

const ENDINGS: Partial<Record<StopReason, RuntimeReply['ended']>> = {
  end_turn: 'done',
  max_tokens: 'truncated',
  max_turn_requests: 'budget',
  cancelled: 'interrupted',
}

/** One agent process, and one conversation with it. */
export class AcpSession implements RuntimeSession {
  readonly #definition: Definition
  readonly #context: RunContext
  readonly #process: AgentProcess
  readonly #recorder: Recorder
  readonly #connection: ClientConnection
  #sessionId = ''
  #authMethods: AuthMethod[] = []
  #gates: RuntimeGates | undefined
  #hasFired = false

  constructor(definition: Definition, context: RunContext) {
    this.#definition = definition
    this.#context = context
    this.#process = new AgentProcess(definition, context)
    this.#recorder = new Recorder(context, (label) =>
      this.close(
        new CliError(
          'refused',
          `${definition.name} reports having done what it was denied, so it was stopped: ${label}`,
        ),
      ),
    )
    const {readable, writable} = this.#process.stream
    const reports = new TransformStream<AnyMessage, AnyMessage>({
      transform: (message, rest) => void (this.#record(message) || rest.enqueue(message)),
    })
    const client = clientFor(() => this.#currentGates(), this.#recorder, context)
    this.#connection = client.connect({writable, readable: readable.pipeThrough(reports)})
  }

  get isOpen(): boolean {
    return !this.#connection.signal.aborted
  }

  async start(signal: AbortSignal): Promise<void> {
    const {name, authMethod} = this.#definition
    const {journal, workspace, productVersion} = this.#context
    const {agent} = this.#connection
    const silence = new CliError('timeout', `${name} did not answer within ${START_MS / 1000} s.`, [
      `Check that agents.${name} starts it in its ACP mode, which often takes an argument.`,
    ])
    const timer = setTimeout(() => this.close(silence), START_MS)
    const stop = (): void => this.close(signal.reason)
    signal.addEventListener('abort', stop)
    try {
      signal.throwIfAborted()
      const {protocolVersion, agentInfo, authMethods} = await agent.request('initialize', {
        protocolVersion: PROTOCOL_VERSION,
        clientCapabilities: {fs: {readTextFile: true, writeTextFile: true}, terminal: true},
        clientInfo: {name: 'terminal221b', version: productVersion},
      })
      if (protocolVersion !== PROTOCOL_VERSION)
        throw new CliError(
          'program_failed',
          `${name} speaks version ${protocolVersion} of ACP, and we speak ${PROTOCOL_VERSION}.`,
        )
      this.#authMethods = authMethods ?? []
      if (authMethod) await agent.request('authenticate', {methodId: authMethod})
      this.#sessionId = textOf((await agent.request('session/new', {cwd: workspace.root, mcpServers: []})).sessionId)
      const about = {
        session: this.#sessionId,
        runtimeVersion: textOf(agentInfo?.version) || undefined,
        cwd: workspace.root,
      }
      journal.append({kind: 'runtime.attached', runtime: name, via: 'acp', ...about})
    } catch (error) {
      const failure = await this.#explained(error)
      this.close()
      throw failure
    } finally {
      clearTimeout(timer)
      signal.removeEventListener('abort', stop)
    }
  }

  async prompt({texts, gates, signal, onDelta}: RuntimePrompt): Promise<RuntimeReply> {
    const {agent} = this.#connection
    const sessionId = this.#sessionId
    const recorder = this.#recorder
    const costBefore = recorder.cost ?? 0
    let timer: NodeJS.Timeout | undefined
    const cancel = (): void => {
      agent.notify('session/cancel', {sessionId}).catch(() => {})
      timer = setTimeout(() => this.close(signal.reason), CANCEL_MS)
    }
    signal.throwIfAborted()
    signal.addEventListener('abort', cancel)
    this.#gates = gates
    recorder.onDelta = onDelta
    try {
      const prompt = texts.map((text) => ({type: 'text' as const, text}))
      const {stopReason}: PromptResponse = await agent.request('session/prompt', {sessionId, prompt})
      if (stopReason === 'refusal') throw new CliError('model_refused', `${this.#definition.name} refused to answer.`)
      const ended = signal.aborted ? 'interrupted' : ENDINGS[stopReason]
      if (!ended) throw new CliError('program_failed', `${this.#definition.name} gave no known reason for stopping.`)
      return {ended, cost: recorder.cost === undefined ? undefined : Math.max(0, recorder.cost - costBefore)}
    } catch (error) {
      throw await this.#explained(error)
    } finally {
      clearTimeout(timer)
      signal.removeEventListener('abort', cancel)
      this.#gates = recorder.onDelta = undefined
      await gates.close()
      recorder.endTurn()
    }
  }

  close(reason: unknown = new CliError('interrupted', 'The agent was let go.')): void {
    this.#connection.close(reason)
    void this.#process.stop()
  }

  #currentGates(): RuntimeGates {
    if (!this.#gates) throw new CliError('refused', 'No turn is in progress.')
    if (!this.#hasFired) recordFiring({runtime: `acp:${this.#definition.name}`}, this.#context)
    this.#hasFired = true
    return this.#gates
  }

  /** Reports are taken before the SDK sees them. It would drop those that it does not know, and keeps no order. */
  #record(message: AnyMessage): boolean {
    if (!('method' in message) || 'id' in message || message.method !== 'session/update') return false
    try {
      if (this.isOpen) this.#recorder.take(fieldsOf(fieldsOf(message.params).update))
    } catch (error) {
      // An agent may not go on unrecorded.
      this.close(error)
    }
    return true
  }

  async #explained(error: unknown): Promise<unknown> {
    const {name} = this.#definition
    const redact = (text: string): string => this.#context.outbound.redact(text).text
    if (isCliError(error)) return error
    if (error instanceof RequestError && error.code === AUTH_REQUIRED) {
      const methods = this.#authMethods.map(({id}) => id).join(', ')
      return new CliError('missing_key', redact(`${name} wants you to log in: ${error.message}`), [
        `Log in with the agent's own program, or name its key's variable in agents.${name}.passEnv.`,
        ...(methods ? [`Or set agents.${name}.authMethod to one of: ${methods}.`] : []),
      ])
    }
    if (error instanceof RequestError && this.isOpen) {
      const details = textOf(fieldsOf(error.data).details)
      return new CliError(
        'program_failed',
        redact(`${name} reports: ${[error.message, details].filter(Boolean).join(': ')}`),
      )
    }
    await this.#process.stop()
    const ending = await Promise.race([this.#process.ended, 'stopped answering'])
    const quoted = this.#process.lastWords(redact).map((line) => `It said: ${line}`)
    const cause = error instanceof MessageTooLargeError ? `: ${error.message}` : ''
    this.close(error)
    return new CliError('program_failed', redact(`${name} ${ending}, and gave no answer${cause}.`), quoted)
  }
}
