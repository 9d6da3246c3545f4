import type {Severity} from '@terminal221b/contracts'

/** Worst first. */
export const SEVERITIES: readonly Severity[] = ['critical', 'high', 'medium', 'low']

export function atLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor)
}

export const ONE_LOWER: Readonly<Record<Severity, Severity>> = {
  critical: 'high',
  high: 'medium',
  medium: 'low',
  low: 'low',
}

/** One level lower, and never at a level that fails a scan by default. */
export const belowHigh = (severity: Severity): Severity => ONE_LOWER[severity === 'critical' ? 'high' : severity]
