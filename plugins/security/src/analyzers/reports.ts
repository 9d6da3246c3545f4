import type {Severity} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'

export const HARD_CODED_CREDENTIALS = 'CWE-798'

const SEVERITIES: readonly Severity[] = ['low', 'medium', 'high', 'critical']

/** Exit statuses do not tell findings from failure, so a run has succeeded if it gave JSON with this field. */
export function reportIn<Report>(output: Uint8Array, field: keyof Report & string): Report | undefined {
  try {
    const report = JSON.parse(decodeText(output))
    return field in report ? report : undefined
  } catch {
    return undefined
  }
}

const ACRONYMS = /\b(?:api|aws|gcp|id|jwt|pat|pkcs12|sql|ssh|tls|url)\b/g

/** A title for a rule that has only a name, such as `aws-access-token`. */
export function titleFromName(name: string): string {
  const words = name.replace(/[-_.]+/g, ' ').replace(ACRONYMS, (word) => word.toUpperCase())
  return words.charAt(0).toUpperCase() + words.slice(1)
}

/** What a program has not rated counts as high, so that it fails a scan until someone has looked. */
export function severityNamed(name: string): Severity {
  return SEVERITIES.find((severity) => severity === name.toLowerCase()) ?? 'high'
}
