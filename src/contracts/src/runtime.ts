import type {CommandRequest, CommandResult} from './command-gate.ts'
import type {ToolStarted, TurnEnding} from './generated/events/agent.ts'
import type {RuntimeAction} from './generated/events/runtime.ts'
import type {ModelDelta} from './outbound-gate.ts'
import type {Proposal} from './patcher.ts'
import type {RunContext} from './run-context.ts'

/** A call that another vendor's agent asks leave to carry out itself. Its `tool.started` is already in the journal. */
export interface PermitRequest extends Pick<ToolStarted, 'callId' | 'name' | 'label' | 'input'> {
  readonly action: RuntimeAction
  /** Where a command would start. */
  readonly cwd?: string
  /** What an edit would change, as far as the agent says. An empty `old` stands for the whole file. */
  readonly edits?: readonly Omit<Extract<Proposal, {kind: 'edit'}>, 'kind'>[]
}

export interface RuntimeCommand extends Pick<CommandRequest, 'cwd' | 'onOutput' | 'signal'> {
  readonly command: string
  /** It has been approved. */
  readonly onStart?: () => void
}

/** The session's gates, for one turn. Each applies the mode, asks whom it must and journals. A refusal is thrown. */
export interface RuntimeGates {
  /** Aborts when the turn is interrupted or ends. */
  readonly signal: AbortSignal
  /** A file's whole text, redacted. */
  read(path: string): Promise<string>
  write(path: string, content: string): Promise<void>
  /** In the sandbox. Its output is not redacted. It is stopped when the turn ends. */
  run(command: RuntimeCommand): Promise<CommandResult>
  /** Decides, and carries nothing out. False is a denial. */
  permit(request: PermitRequest): Promise<boolean>
  /** Stops whatever is still running or waiting for an answer, and refuses all from here on. */
  close(): Promise<void>
}

export interface RuntimePrompt {
  /** Redacted, in order. The user's own words come last. */
  readonly texts: readonly string[]
  readonly gates: RuntimeGates
  readonly signal: AbortSignal
  readonly onDelta: (delta: ModelDelta) => void
}

export interface RuntimeReply {
  readonly ended: Exclude<TurnEnding, 'failed'>
  /** In US dollars, if the agent says. */
  readonly cost?: number
}

/** One conversation with another vendor's agent. It journals what the agent reports. */
export interface RuntimeSession {
  /** False once the agent has gone, and with it all that it was told. */
  readonly isOpen: boolean
  prompt(prompt: RuntimePrompt): Promise<RuntimeReply>
  close(): void
}

/** Takes the place of our own loop while a session's model is `ID:NAME`, where ID is the contribution's. */
export interface Runtime {
  /** Throws if there is no such agent. Starts nothing. */
  check(name: string, context: RunContext): void
  /** Starts the agent and journals `runtime.attached`. `signal` stops only the starting. */
  open(name: string, signal: AbortSignal, context: RunContext): Promise<RuntimeSession>
}
