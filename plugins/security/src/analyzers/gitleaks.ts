import {readFile} from 'node:fs/promises'
import {join} from 'node:path'
import type {ScanReport} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'
import {scannerFor} from './analyzer.ts'
import {COPIES} from './copies.ts'
import {HARD_CODED_CREDENTIALS, reportIn, titleFromName} from './reports.ts'
import type {Workbench} from './workbench.ts'

interface Leak {
  readonly RuleID: string
  readonly File: string
  /** 0 from a rule about the file's name. */
  readonly StartLine: number
}

const REPORT = 'report.json'
const FLAGS = ['--redact', '--no-banner', '--exit-code=0', '--report-format=json', `--report-path=${REPORT}`]

async function findLeaks(bench: Workbench): Promise<Leak[]> {
  let result = await bench.run(['dir', COPIES, '--ignore-gitleaks-allow', ...FLAGS])
  // Versions before 8.19, which distributions still ship, have no `dir`.
  if (decodeText(result.stderr).includes('unknown command')) {
    result = await bench.run(['detect', '--no-git', `--source=${COPIES}`, ...FLAGS])
  }
  // It writes a report of what it has seen even when an error ends the scan.
  const written = result.status === 0 && (await readFile(join(bench.folder, REPORT)).catch(() => undefined))
  return (written && reportIn<Leak[]>(written, 'length')) || bench.noReport(result)
}

async function analyze(bench: Workbench): Promise<ScanReport> {
  const copies = await bench.copyTree(bench.request.files)
  if (copies.size === 0) return {findings: []}
  const findings = (await findLeaks(bench)).flatMap(({RuleID, File, StartLine}) =>
    copies.about(File, {
      rule: RuleID,
      kind: 'secret',
      // Gitleaks rates nothing. Its generic rule guesses from a name; the others know a format.
      severity: RuleID.startsWith('generic-') ? 'medium' : 'high',
      message: titleFromName(RuleID),
      cwe: HARD_CODED_CREDENTIALS,
      ...(StartLine > 0 && {line: StartLine}),
    }),
  )
  return {findings}
}

export default scannerFor({
  program: 'gitleaks',
  install: 'your package manager, or `go install github.com/zricethezav/gitleaks/v8@latest`',
  kinds: ['secret'],
  analyze,
})
