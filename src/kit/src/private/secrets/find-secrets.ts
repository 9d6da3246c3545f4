import type {Severity} from '@terminal221b/contracts'
import {valueContextIn} from './context/value-context.ts'
import {detect} from './detect.ts'
import type {Detection} from './rule.ts'
import {rate, type Rating} from './severity.ts'

export interface SecretMatch {
  readonly rule: string
  readonly severity: Severity
  /** UTF-16 offsets of the secret's value. */
  readonly start: number
  readonly end: number
}

function detectIn(text: string, path: string, forRedaction: boolean): Detection[] {
  // One byte for each code unit, none of which may pass for an ASCII character.
  const narrow = text.replace(/[\u0100-\uffff]/g, '\xff')
  return detect(Buffer.from(narrow, 'latin1'), narrow, path, forRedaction)
}

/** The secrets that a scan reports in a text, in order and never overlapping. Allow comments have no effect here. */
export function findSecrets(text: string, path = ''): (SecretMatch & Rating)[] {
  const around = valueContextIn(text, path)
  return detectIn(text, path, false).flatMap((detection) => {
    const {rule, start, end} = detection
    const rating = rate({...detection, ...around(detection), value: text.slice(start, end)}, path)
    return rating ? {rule: rule.id, start, end, ...rating} : []
  })
}

/** All that `findSecrets` gives, and the values with too little evidence for a report, wherever they stand. */
export function findSecretsToRedact(text: string, path = ''): SecretMatch[] {
  return detectIn(text, path, true).map(({rule, start, end}) => ({rule: rule.id, severity: rule.severity, start, end}))
}
