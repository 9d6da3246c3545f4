import type {RunContext} from './run-context.ts'
import type {Text} from './text.ts'

/** How a command that did not throw ended. The host turns it into an exit code. */
export type Outcome = 'done' | 'refused' | 'found' | {readonly passThrough: number}

/** The default export of a command's module. Flags, help and validation come from its schema. */
export interface Command<Input = unknown, Result = unknown> {
  /** Returns what `--json` prints. */
  run(input: Input, context: RunContext): Promise<Result> | Result
  /** What stdout gets without `--json`. A command that streams its output needs none. */
  render?(result: Result, input: Input, context: RunContext): Text
  /** `done` if absent. */
  outcome?(result: Result, input: Input): Outcome
}
