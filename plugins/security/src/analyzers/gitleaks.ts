import {readFile} from 'node:fs/promises'
import {join} from 'node:path'
import type {ScanReport} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'
import {scannerFor} from './analyzer.ts'
import {COPIES} from './copies.ts'
import {HARD_CODED_CREDENTIALS, reportIn, titleFromName} from './reports.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface Leak {
  readonly RuleID: string
  readonly File: string
  /** 0 from a rule about the file's name. */
  readonly StartLine: number
}

const REPORT = 'report.json'
const FLAGS = ['--redact', '--no-banner', '--exit-code=0', '--report-format=json', `--report-path=${REPORT}`]

async function findLeaks(scratch: ScratchFolder): Promise<Leak[]> {
  let result = await scratch.run(['dir', COPIES, '--ignore-gitleaks-allow', ...FLAGS])
  // Versions before 8.19, which distributions still ship, have no `dir`.
  if (decodeText(result.stderr).includes('unknown command')) {
    result = await scratch.run(['detect', '--no-git', `--source=${COPIES}`, ...FLAGS])
  }
  // It writes a report of what it has seen even when an error ends the scan.
  const written = result.status === 0 && (await readFile(join(scratch.folder, REPORT)).catch(() => undefined))
  return (written && reportIn<Leak[]>(written, 'length')) || scratch.noReport(result)
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const copies = await scratch.copyTree(scratch.request.files)
  if (copies.size === 0) return {findings: []}
  const findings = (await findLeaks(scratch)).flatMap(({RuleID, File, StartLine}) =>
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
