// Generated from schemas/events/subagent.json by `npm run generate`.
import type {CommandUndo} from './command.ts'
import type {TurnEnding} from './agent.ts'
import type {Usage} from '../common.ts'

export type SubagentEvent = SessionDelegated | SubagentStarted | SubagentChanged | SubagentFinished

/**
 * The first event of a subagent's own journal. Its prompt was written by the model of its parent, not by the user.
 */
export interface SessionDelegated {
  kind: 'session.delegated'
  /**
   * Names the run's journal.
   */
  parent: string
  name: string
  role: SubagentRole
  /**
   * Its reads, edits and commands are in a throw-away copy.
   */
  worktree: boolean
}
/**
 * Written before the subagent does anything. What it sends, runs and writes is in its own journal.
 */
export interface SubagentStarted {
  kind: 'subagent.started'
  /**
   * Names the run's journal.
   */
  sessionId: string
  name: string
  callId: string
  role: SubagentRole
  model: string
  task: string
  background: boolean
  worktree: boolean
}
/**
 * A subagent has changed something that outlasts it. Its own journal has the details.
 */
export interface SubagentChanged {
  kind: 'subagent.changed'
  /**
   * Names the run's journal.
   */
  sessionId: string
  name: string
  /**
   * write: the write gate. command: only observed. memory: the paths are names of notes.
   */
  through: 'write' | 'command' | 'memory'
  paths: string[]
  /**
   * How many more files a command changed.
   */
  unlisted?: number
  /**
   * Names a change in the journal and to patch undo.
   */
  changeId?: string
  undo?: CommandUndo
}
/**
 * A subagent that a kill cut short has none.
 */
export interface SubagentFinished {
  kind: 'subagent.finished'
  /**
   * Names the run's journal.
   */
  sessionId: string
  name: string
  ended: TurnEnding
  /**
   * No call was waiting for it.
   */
  background: boolean
  report: string
  /**
   * Of the last line of its journal.
   */
  head?: string
  models: {
    model: string
    requests: number
    usage: Usage
    costUsd?: number
  }[]
  refused: {
    tool: string
    label: string
    reason: string
    needsApproval: boolean
  }[]
}

export type SubagentRole = 'explorer' | 'worker' | 'mentor' | 'librarian'
