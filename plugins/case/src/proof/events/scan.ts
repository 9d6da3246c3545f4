import {counted} from '@terminal221b/contracts'
import type {Readers} from '../draft.ts'
import {code, table} from '../markdown.ts'

export const SCAN_READERS: Readers = {
  'scan.finished'({findings, scanners = []}, draft, line) {
    draft.summary.scans.push({line, findings: findings.length, scanners})
    if (scanners.some(({status}) => status !== 'ran')) draft.caveat('A scan was incomplete', line)
    const rows = findings.map(({severity, rule, path, line}) => [
      severity,
      code(rule),
      code(line ? `${path}:${line}` : path),
    ])
    return [`Scan finished with ${counted(findings.length, 'finding')}`, table(['Severity', 'Rule', 'Place'], rows)]
  },
}
