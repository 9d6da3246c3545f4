export interface CommandLine {
  bin: string
  args: string[]
  env: Record<string, string | undefined>
  cwd: string
  input?: string | Uint8Array
}

export interface Outcome {
  /** Null if a signal ended it. */
  code: number | null
  stdout: string
  stderr: string
  /** Stdout, undecoded. */
  bytes: Buffer
}

export const outcomeOf = (code: number | null, bytes: Buffer, errors: Buffer): Outcome => ({
  code,
  stdout: bytes.toString(),
  stderr: errors.toString(),
  bytes,
})
