import {escapeControls, oneLine} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {groupBy} from '@terminal221b/kit/findings'
import {codeSpan} from '@terminal221b/kit/text'
import {
  comparisonOf,
  coverageOf,
  historyOf,
  limitsOf,
  placeOf,
  scannersOf,
  skippedByReason,
  suppressionOf,
  titleOf,
  verdictOf,
} from './summary.ts'
import {GAP, originOf, routeOf} from './trace.ts'

/** A pull request comment has a size limit, and the JSON report has the whole list. */
const SKIPPED_NAMED = 20

/** A code span is the one place where GitHub makes no link, mention or emoji of text. */
export const code = (text: string): string => codeSpan(escapeControls(oneLine(text)))

/** Plain words as they are, and anything that could be markup as a code span. */
export function prose(text: string): string {
  // After a letter, as in C#, a # starts nothing.
  return /^(?!.*(?:www\.|:\S))[\p{L}\p{N} ,.:;'"()/=+-]*$/u.test(text.replace(/\b([CF])#(?= )/g, '$1'))
    ? text
    : code(text)
}

/** A list and not a table, since a `|` in a file's name would end a cell even inside a code span. */
function findingItem(finding: Finding): string {
  const details = [
    code(finding.rule),
    finding.cwe,
    finding.commit && `commit ${finding.commit.slice(0, 10)}`,
    `found by ${scannersOf(finding).map(prose).join(' and ')}`,
    finding.fixable && 'fixable',
  ]
  const place = finding.line ? `, line ${placeOf(finding)}` : ''
  const origin = originOf(finding)
  const story = [
    origin && prose(origin),
    routeOf(finding)
      .map((stop) => (stop === GAP ? stop : code(stop)))
      .join(' → '),
    finding.lowered && prose(finding.lowered),
    finding.reopened && prose(finding.reopened),
    prose(historyOf(finding) ?? ''),
  ]
  return [
    `- **${finding.severity}**${place}: ${prose(titleOf(finding))} (${details.filter(Boolean).join(', ')})`,
    ...story.filter(Boolean).map((row) => `  - ${row}`),
  ].join('\n')
}

function skippedItem([reason, paths]: [string, string[]]): string {
  const more = paths.length - SKIPPED_NAMED
  return `- **${prose(reason)}**: ${paths.slice(0, SKIPPED_NAMED).map(code).join(', ')}${more > 0 ? ` and ${more} more` : ''}`
}

export function markdownReport(result: ScanResult, input: SecurityScanInput): string {
  const troubled = result.scanners.filter(({status}) => status !== 'ran')
  const skipped = skippedByReason(result)
  const blocks = [
    '## Security scan',
    `**${verdictOf(result, input)}** ${prose(coverageOf(result, input))}`,
    prose(comparisonOf(result, input) ?? ''),
    suppressionOf(result),
    ...limitsOf(result).map(prose),
    !result.complete && '**The scan is incomplete.**',
    troubled.map(({id, status, reason = ''}) => `- ${code(id)} ${status}: ${prose(reason)}`).join('\n'),
    ...Array.from(
      groupBy(result.findings, ({path}) => path),
      ([path, findings]) => `### ${code(path)}\n\n${findings.map(findingItem).join('\n')}`,
    ),
    skipped.length > 0 && `### Skipped\n\n${skipped.map(skippedItem).join('\n')}`,
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
