import {CliError, type Severity, validated} from '@terminal221b/contracts'
import validateScan from '@terminal221b/contracts/validators/scan-result'
import {readJsonFile} from '@terminal221b/kit/json'
import {isObject} from '../bundle/parse.ts'
import {readSarif} from './sarif.ts'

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

export function readReport(path: string): Report {
  const value = readJsonFile(path)
  if (isObject(value) && 'runs' in value) return readSarif(value, path)
  if (isObject(value) && 'findings' in value) {
    const {findings, complete} = validated(validateScan, value, {name: path, code: 'invalid_input'})
    return {findings: findings.map((finding) => ({...finding, scanner: `terminal221b (${finding.scanner})`})), complete}
  }
  throw new CliError('invalid_input', `${path} is neither SARIF nor the JSON of a scan.`, [
    'Make one with: terminal221b security scan --json > scan.json',
  ])
}
