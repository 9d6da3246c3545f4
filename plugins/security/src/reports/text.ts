import {lines, oneLine, type RunContext, styled, type Text} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {groupBy} from '@terminal221b/kit/findings'
import {GIT_IGNORED} from '@terminal221b/kit/scanning'
import {isSecretFile} from '@terminal221b/kit/workspace'
import {dependencyRows} from '../dependencies/wording.ts'
import {nextSteps} from './next-steps.ts'
import {repeatRows, withRepeats} from './repeats.ts'
import {
  comparisonOf,
  coverageOf,
  failing,
  historyOf,
  limitsOf,
  placeOf,
  scannersOf,
  SEVERITY_STYLES,
  SEVERITY_WIDTH,
  skippedByReason,
  suppressionOf,
  titleOf,
  verdictOf,
} from './summary.ts'
import {originOf, routeOf} from './trace.ts'

const SKIPPED_WIDTH = 48

function findingRows(finding: Finding, repeats: readonly Finding[], placeWidth: number): Text[] {
  const {severity, rule, commit, fingerprint, fixable, kind} = finding
  const scanners = scannersOf(finding).join(' + ')
  const details = [
    rule,
    commit && `commit ${commit.slice(0, 10)}`,
    scanners !== (kind === 'secret' ? 'secrets' : 'code') && `by ${scanners}`,
    fingerprint,
  ]
  const label = SEVERITY_STYLES[severity](severity.padEnd(SEVERITY_WIDTH))
  const indent = ' '.repeat(placeWidth + SEVERITY_WIDTH + 6)
  const story = [
    originOf(finding),
    routeOf(finding).join(' → '),
    ...dependencyRows(finding),
    finding.lowered,
    finding.reopened,
    historyOf(finding),
  ]
  return [
    ['  ', placeOf(finding).padEnd(placeWidth), '  ', label, '  ', oneLine(titleOf(finding))],
    ...story.flatMap((row) => (row ? [[indent, oneLine(row)]] : [])),
    [indent, styled('dim', oneLine(details.filter(Boolean).join('  '))), fixable ? styled('green', '  fixable') : ''],
    ...repeatRows(finding, repeats).map((row) => [indent, oneLine(row)]),
  ]
}

function fileRows({findings}: ScanResult): Text[] {
  const placeWidth = findings.reduce((width, finding) => Math.max(width, placeOf(finding).length), 0)
  return [...groupBy(withRepeats(findings), ([{path}]) => path)].flatMap(([path, inFile]) => [
    styled('bold', oneLine(path)),
    ...inFile.flatMap(([finding, repeats]) => findingRows(finding, repeats, placeWidth)),
    '',
  ])
}

function skippedRows(result: ScanResult, {showSkipped}: SecurityScanInput): Text[] {
  return skippedByReason(result).flatMap(([reason, paths]) => {
    const heading = `Skipped (${oneLine(reason)}):`
    if (showSkipped) return [heading, ...paths.map((path) => `  ${oneLine(path)}`)]
    // As many as fit on a line, and always one.
    let width = 0
    const named = paths.filter((path, index) => (width += path.length + 2) <= SKIPPED_WIDTH || index === 0)
    const more = paths.length - named.length
    return `${heading} ${oneLine(named.join(', '))}${more > 0 ? ` and ${more} more (--show-skipped)` : ''}`
  })
}

function ignoredEnvHint({skipped}: ScanResult): Text[] {
  const isLeftOut = skipped.some(({path, reason}) => reason === GIT_IGNORED && isSecretFile(path))
  return isLeftOut ? ['To scan an env or key file that git ignores, name it or add --no-gitignore.'] : []
}

function incompleteRows({complete, scanners}: ScanResult): Text[] {
  if (complete) return []
  const troubled = scanners.filter(({status}) => status !== 'ran')
  return [
    '',
    styled('red', `The scan is incomplete${troubled.length > 0 ? '.' : ': some paths could not be read.'}`),
    ...troubled.map(({id, status, reason}) =>
      oneLine(`  ${id} ${status === 'failed' ? 'failed' : 'did not run'}: ${reason}`),
    ),
  ]
}

export function textReport(result: ScanResult, input: SecurityScanInput, context: RunContext): Text {
  const isClean = result.complete && (result.stats.files > 0 || result.branch) && result.findings.length === 0
  const colour = isClean ? 'green' : failing(result, input.failOn).length > 0 ? 'red' : 'yellow'
  const notes = [
    oneLine(coverageOf(result, input)),
    oneLine(comparisonOf(result, input) ?? '') || [],
    suppressionOf(result) ?? [],
    skippedRows(result, input),
    ignoredEnvHint(result),
  ].flat()
  return lines([
    ...fileRows(result),
    styled('bold', styled(colour, verdictOf(result, input))),
    ...notes.map((note) => styled('dim', note)),
    ...limitsOf(result).map((limit) => styled('yellow', oneLine(limit))),
    ...incompleteRows(result),
    ...nextSteps(result, input, context),
  ])
}
