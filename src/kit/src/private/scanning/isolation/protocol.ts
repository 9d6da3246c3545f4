import {deserialize, serialize} from 'node:v8'
import {
  CliError,
  type ErrorCode,
  messageOf,
  reportOf,
  isCliError,
  type Scanner,
  type ScanRequest,
} from '@terminal221b/contracts'

/** The descriptor on which the child asks and the parent answers, one line each way, in turn. */
export const CHANNEL = 3

/** Reads a member of the run's context or of the job, or with `args` calls it. */
export interface Question {
  readonly path: readonly string[]
  readonly args?: unknown[]
}

export interface Failure {
  readonly code: string
  readonly message: string
  readonly suggestions: readonly string[]
}

export interface Answer {
  readonly value?: unknown
  readonly failure?: Failure
  /** The member stays in the parent, to be asked for by its path. */
  readonly remote?: 'method' | 'service'
  readonly wasPromised?: boolean
}

export interface ScannerTraits extends Pick<Scanner, 'runsByDefault' | 'kinds'> {
  readonly canFix: boolean
}

/** The part of a request that is plain data. */
export type Target = Omit<ScanRequest, 'signal' | 'progress'>

/** What the child is told, and tells, about its own work. */
export interface Job {
  /** Undefined if a scanner like this is not wanted. */
  begin(traits: ScannerTraits): Target | undefined
  progress(filesDone: number): void
  finish(report: unknown): void
  fail(failure: Failure): void
}

export const encode = (message: Question | Answer): string => `${serialize(message).toString('base64')}\n`
export const decode = <Message extends Question | Answer>(line: string): Message =>
  deserialize(Buffer.from(line, 'base64'))

export function failureOf(error: unknown): Failure {
  const code = error instanceof Error && 'code' in error ? String(error.code) : 'plugin_broken'
  return isCliError(error) ? reportOf(error) : {code, message: messageOf(error), suggestions: []}
}

export function errorOf({code, message, suggestions}: Failure): CliError {
  return new CliError(code as ErrorCode, message, suggestions)
}
