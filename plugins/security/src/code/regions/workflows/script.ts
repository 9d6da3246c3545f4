import type {Span} from '../../rule.ts'

/** Stands for an outsider's text, in a script and in the words that are made from it. */
export const MARK = '\u{E000}'

/** What a script is given. */
export interface ScriptEnvironment {
  /** Whether this environment variable holds an outsider's text. */
  readonly isTainted: (variable: string) => boolean
  /** The same for a field of the event, written as `.issue.title`. */
  readonly isTaintedField: (path: string) => boolean
}

/** What a script does with an outsider's text. */
export interface Effects {
  /** Where it runs it as code. */
  readonly runs: Span[]
  /** What it sets for later steps, and whether to such text. */
  readonly env: Map<string, boolean>
  readonly outputs: Map<string, boolean>
}

export function noEffects(): Effects {
  return {runs: [], env: new Map(), outputs: new Map()}
}
