import {CliError, validated} from '@terminal221b/contracts'
import {readJsonFile} from '@terminal221b/kit/json'
import {isObject} from '../bundle/parse.ts'
import type {Report} from './report.ts'
import {readSarif} from './sarif.ts'
import validateScan from '@terminal221b/contracts/validators/scan-result'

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
