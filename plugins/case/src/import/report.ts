import type {Severity} from '@terminal221b/contracts'

export interface ReportedFinding {
  readonly scanner: string
  readonly rule: string
  readonly severity: Severity
  readonly message?: string
  readonly path?: string
  readonly line?: number
  readonly column?: number
  readonly fingerprint?: string
}

export interface Report {
  /** Those that the scanner did not suppress. */
  readonly findings: readonly ReportedFinding[]
  readonly complete: boolean
}
