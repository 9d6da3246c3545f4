// Generated from schemas/events/runtime.json by `npm run generate`.
import type {ObservedChange} from './command.ts'

export type RuntimeEvent =
  RuntimeAttached | RuntimeSaid | RuntimePrompted | RuntimeObserved | RuntimePlanned | ActionDecided | Unclassified

/**
 * The turns and tool calls from here on are those of another vendor's agent, as it reported them. What it sent to its model did not pass the outbound gate.
 */
export interface RuntimeAttached {
  kind: 'runtime.attached'
  /**
   * claude-code, codex, or the name of a configured agent.
   */
  runtime: string
  via: 'import' | 'acp' | 'hook'
  /**
   * The runtime's own id for the session.
   */
  session?: string
  runtimeVersion?: string
  model?: string
  /**
   * Where the runtime says that it worked.
   */
  cwd?: string
  /**
   * The file that was imported.
   */
  file?: string
}
/**
 * A reply, the reasoning before it, or a notice of the runtime's own.
 */
export interface RuntimeSaid {
  kind: 'runtime.said'
  type: 'reply' | 'reasoning' | 'notice' | 'error'
  text: string
}
/**
 * What another vendor's agent was given before the turn's prompt: the mode, attachments, and the part of the conversation that it had not seen.
 */
export interface RuntimePrompted {
  kind: 'runtime.prompted'
  text: string
}
/**
 * Files that changed during another vendor's agent's turn, other than through the write and command gates. Who changed them is not known.
 */
export interface RuntimeObserved {
  kind: 'runtime.observed'
  /**
   * The first 1,000.
   */
  observed: ObservedChange[]
  observedCount: number
  /**
   * The files could not be compared, so what changed is unknown.
   */
  unwatched?: true
}
/**
 * The whole plan, in place of any before it.
 */
export interface RuntimePlanned {
  kind: 'runtime.planned'
  steps: PlanStep[]
}
/**
 * What terminal221b did about a call that has an action. A call with no such event was only observed.
 */
export interface ActionDecided {
  kind: 'action.decided'
  callId: string
  decision: ActionDecision
  /**
   * The user answered a prompt; the user's rule; the built-in policy; the session's mode; or there was nobody to ask.
   */
  by?: 'prompt' | 'rule' | 'policy' | 'mode' | 'unattended'
  /**
   * The runtime was told to ask its user, whose answer is not known.
   */
  asked?: true
  risk?: 'low' | 'medium' | 'high'
  reasons: string[]
}
/**
 * Something that a runtime reported and this release has no event for.
 */
export interface Unclassified {
  kind: 'unclassified'
  /**
   * The runtime's word for it, or empty.
   */
  type: string
  /**
   * As it came, redacted. The middle of a long one is left out.
   */
  text: string
}

/**
 * approved and denied: a gate of ours decided, before the call took effect. observed: it was only seen.
 */
export type ActionDecision = 'approved' | 'denied' | 'observed'

/**
 * What a call of another vendor's agent is meant to do. The runtime carries it out.
 */
export interface RuntimeAction {
  type: 'command' | 'edit' | 'read' | 'search' | 'fetch' | 'other'
  command?: string
  /**
   * Relative to the workspace if they are inside it.
   */
  paths?: string[]
}

export interface PlanStep {
  text: string
  status: 'pending' | 'started' | 'done'
}

export interface ReportedChange {
  path: string
  /**
   * written: added or modified, and the runtime did not say which.
   */
  status: 'added' | 'modified' | 'deleted' | 'written'
}
