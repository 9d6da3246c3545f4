import {lines, oneLine, styled, type Text} from '@terminal221b/contracts'
import type {SecurityShowResult, ShownStep} from '@terminal221b/contracts/commands/security-show'
import {factsOf, SEVERITY_STYLES, SUPPRESSORS, titleOf} from '../reports/summary.ts'
import {originOf} from '../reports/trace.ts'

function stepRows({path, line, endLine, note, code, omitted}: ShownStep, label: string, width: number): Text[] {
  const rows = code.map((row): Text => {
    const text = oneLine(row.text)
    const gutter = `${String(row.line).padStart(width)} │${text && ' '}`
    const isMarked = row.line >= line && row.line <= endLine
    return isMarked ? [styled('red', '  > '), gutter, styled('bold', text)] : ['    ', styled('dim', gutter, text)]
  })
  return [
    '',
    [label, styled('cyan', oneLine(`${path}:${line}`)), note ? `  ${oneLine(note)}` : ''],
    ...rows,
    ...(omitted ? [styled('dim', `    ${omitted}`)] : []),
  ]
}

export function shownText({finding, suppressedBy, help, steps}: SecurityShowResult): Text {
  const {severity, path, lowered, reopened} = finding
  const width = steps.reduce((widest, {code}) => Math.max(widest, String(code.at(-1)?.line ?? '').length), 0)
  const story = [
    originOf(finding),
    lowered,
    reopened,
    suppressedBy && `Scans hide it, because of ${SUPPRESSORS[suppressedBy]}.`,
  ]
  return lines([
    [SEVERITY_STYLES[severity](severity), '  ', styled('bold', oneLine(titleOf(finding)))],
    styled('dim', oneLine(factsOf(finding).join('  '))),
    ...story.flatMap((row) => (row ? [oneLine(row)] : [])),
    ...steps.flatMap((step, index) => stepRows(step, steps.length > 1 ? `${index + 1}. ` : '', width)),
    ...(steps.length === 0 ? ['', `It is about ${oneLine(path)} as a whole.`] : []),
    ...(help ? ['', [styled('bold', 'What to do: '), oneLine(help)]] : []),
  ])
}
