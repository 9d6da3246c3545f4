import type {Environment} from './environment.ts'

export interface ProcessOptions {
  readonly cwd: string
  /** The whole environment: nothing is inherited. */
  readonly env: Environment
  readonly timeoutMs: number
  /** For stdout and stderr each. */
  readonly maxOutputBytes: number
  readonly input?: string | Uint8Array
  readonly signal?: AbortSignal
}

export interface ProcessResult {
  /** Null if a signal ended it. */
  readonly status: number | null
  readonly stdout: Uint8Array
  readonly stderr: Uint8Array
}

/** Runs programs that our own code chose, such as an analyzer. What a model or a project names takes the command gate. */
export interface Processes {
  /** The first executable of that name on PATH. */
  find(program: string): string | undefined
  /** No shell. Throws `program_missing`, `timeout` or `limit_exceeded`, and leaves no process behind. */
  run(program: string, args: readonly string[], options: ProcessOptions): Promise<ProcessResult>
}
