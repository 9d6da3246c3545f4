import {CliError, type RunContext} from '@terminal221b/contracts'
import type {SecurityShowInput, SecurityShowResult} from '@terminal221b/contracts/commands/security-show'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {type ObservedFinding, wholeText} from '@terminal221b/kit/findings'
import {formatBytes, MB} from '@terminal221b/kit/text'
import {ruleCatalogue} from '../rulebook/catalogue.ts'
import {recordScans} from '../scan/record.ts'
import {runScan} from '../scan/run-scan.ts'
import {maskedLines} from './masking.ts'
import {placesOf, type Source, stepsOf} from './steps.ts'

const MAX_FILE_BYTES = 16 * MB
const MAX_NAMED = 5

const versionOf = ({commit = ''}: Finding, path: string): string => `${commit}:${path}`

function chosen(scan: ScanResult, given: string): Finding {
  const all = [...scan.findings, ...scan.suppressed.map(({finding}) => finding)]
  const exact = all.find(({fingerprint}) => fingerprint === given)
  const matches = exact ? [exact] : all.filter(({fingerprint}) => fingerprint.startsWith(given))
  const [match] = matches
  if (match && matches.every(({fingerprint}) => fingerprint === match.fingerprint)) return match
  if (match) {
    const named = matches
      .slice(0, MAX_NAMED)
      .map(({fingerprint, path, line = 1}) => `${fingerprint} is at ${path}:${line}`)
    throw new CliError('invalid_input', `More than one finding's fingerprint starts with ${given}.`, named)
  }
  throw new CliError('not_found', `No finding has the fingerprint ${given}.`, [
    ...scan.scanners.flatMap(({id, status, reason}) => (status === 'ran' ? [] : `${id} did not finish: ${reason}`)),
    'Give the paths and flags of the scan that reported it, such as --staged, --history or --with NAME.',
    'Editing its line changes a fingerprint. List the present ones with: terminal221b security scan',
  ])
}

/** Scans, and keeps the files of the finding as the scan read them: they may be in git's index or in an old commit. */
export async function showFinding(input: SecurityShowInput, context: RunContext): Promise<SecurityShowResult> {
  const texts = new Map<string, string | undefined>()
  const secrets = new Map<Finding, string>()
  const observe = async ({finding, excerpt, open}: ObservedFinding): Promise<void> => {
    if (finding.kind === 'secret') secrets.set(finding, excerpt.rest.length === 0 ? excerpt.match : '')
    if (!finding.fingerprint.startsWith(input.fingerprint)) return
    for (const {path} of placesOf(finding)) {
      const version = versionOf(finding, path)
      if (!texts.has(version)) texts.set(version, await wholeText(open(finding, path), MAX_FILE_BYTES))
    }
  }
  const scan = await runScan({...input, observe}, context)
  const recorded = recordScans([scan], context)
  const finding = chosen(scan, input.fingerprint)

  const sourceOf = (path: string): Source => {
    const version = versionOf(finding, path)
    const text = texts.get(version)
    if (text === undefined) return `The file is larger than ${formatBytes(MAX_FILE_BYTES)}.`
    const reported = [...secrets.keys()].filter((secret) => versionOf(secret, secret.path) === version)
    // The outbound gate also knows the keys in the environment.
    return maskedLines(text, path, reported, [...secrets.values(), ...context.outbound.secretsIn(text, path).values()])
  }
  const sources = new Map([...new Set(placesOf(finding).map(({path}) => path))].map((path) => [path, sourceOf(path)]))
  return {
    finding,
    suppressedBy: scan.suppressed.find((hidden) => hidden.finding === finding)?.by,
    help: ruleCatalogue(context.config.security?.rules).get(finding.rule)?.help,
    steps: stepsOf(finding, sources, input.context),
    ...recorded,
  }
}
