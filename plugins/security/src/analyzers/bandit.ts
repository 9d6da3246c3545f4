import type {ScanReport} from '@terminal221b/contracts'
import {scannerFor} from './analyzer.ts'
import {BANDIT_TITLES} from './bandit-titles.ts'
import {COPIES} from './copies.ts'
import {HARD_CODED_CREDENTIALS, severityNamed, titleFromName} from './reports.ts'
import type {ScratchFolder} from './scratch-folder.ts'

interface BanditReport {
  readonly results: {
    filename: string
    line_number: number
    test_id: string
    test_name: string
    issue_severity: string
    issue_cwe?: {id?: number}
  }[]
  readonly errors: {filename: string}[]
}

/** Where Bandit files a test under a broader weakness than our own rules do, which would keep the two from merging. */
const NARROWER_CWE: Readonly<Record<string, string>> = {
  B102: 'CWE-95',
  B105: HARD_CODED_CREDENTIALS,
  B106: HARD_CODED_CREDENTIALS,
  B107: HARD_CODED_CREDENTIALS,
  B201: 'CWE-489',
  B202: 'CWE-22',
  B307: 'CWE-95',
  B311: 'CWE-338',
  B324: 'CWE-328',
  B506: 'CWE-502',
  B507: 'CWE-322',
  B701: 'CWE-79',
}

async function analyze(scratch: ScratchFolder): Promise<ScanReport> {
  const copies = await scratch.copyNumbered(scratch.request.files.filter((path) => /\.pyw?$/.test(path)))
  if (copies.size === 0) return {findings: []}
  const args = ['--quiet', '--format=json', '--ignore-nosec', '--recursive', COPIES]
  const {results, errors} = await scratch.report<BanditReport>('results', args)
  const findings = results.flatMap(({filename, line_number, test_id, test_name, issue_severity, issue_cwe}) => {
    const cwe = NARROWER_CWE[test_id] ?? (issue_cwe?.id ? `CWE-${issue_cwe.id}` : undefined)
    return copies.about(filename, {
      rule: test_id,
      kind: cwe === HARD_CODED_CREDENTIALS ? 'secret' : 'code',
      severity: severityNamed(issue_severity),
      message: BANDIT_TITLES[test_id] ?? titleFromName(test_name),
      line: line_number,
      ...(cwe && {cwe}),
    })
  })
  return {
    findings,
    failed: errors.flatMap(({filename}) => copies.about(filename, {reason: 'does not parse as Python'})),
  }
}

export default scannerFor({program: 'bandit', install: '`pipx install bandit`', kinds: ['code', 'secret'], analyze})
