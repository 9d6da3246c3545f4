import {type CheckResult, counted, lines, oneLine, styled, type Text} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'
import type {Candidate} from '../gate/candidate.ts'
import {checkRows, findingRows, placeOf, section, wrapped} from '../review/notes.ts'
import {stopsOf} from '../review/route.ts'
import type {FixReport} from './report.ts'
import {type Fix, worstFirst} from './fix.ts'

const MAX_FIXED = 20
const MAX_TRACED = 5
const MAX_LEFT = 10
const MAX_OUTPUTS = 5

export interface Layout {
  readonly columns: number
  readonly hasModel: boolean
  /** The project's own test commands, where no check ran. */
  readonly suggestedChecks: readonly string[]
}

/** A row for each of the worst findings, with its details under it. */
function listing(
  heading: string,
  findings: readonly Finding[],
  limit: number,
  columns: number,
  detailsOf: (finding: Finding) => (string | false | undefined)[] = () => [],
  footer: readonly string[] = [],
): Text {
  const shown = findings.toSorted(worstFirst).slice(0, limit)
  const rows = findingRows(shown, columns).flatMap((row, at) => {
    const details = shown[at] ? detailsOf(shown[at]) : []
    return [
      row,
      ...details.flatMap((text) => (text ? wrapped(text, columns - 4) : [])).map((line) => ['  ', styled('dim', line)]),
    ]
  })
  const more = findings.length > limit ? [`and ${findings.length - limit} more (--json lists them all)`] : []
  const ending = [...more, ...footer].map((line) => styled('dim', line))
  return section(styled('bold', heading), rows, Infinity, ending)
}

function fixedText({fixed, fixes}: FixReport, columns: number): Text {
  const fixOf = new Map(fixes.flatMap((fix) => fix.findings.map((finding) => [finding, fix])))
  let traced = 0
  const heading = `Fixes ${counted(fixed.length, 'finding')}, which a rescan no longer finds`
  return listing(heading, fixed, MAX_FIXED, columns, (finding) => {
    const isTraced = finding.trace !== undefined && traced++ < MAX_TRACED
    const summary = fixOf.get(finding)?.summary
    return [
      isTraced && finding.origin && `From ${finding.origin}.`,
      isTraced && stopsOf(finding).join(' → '),
      summary !== `Fix ${finding.rule}` && summary && `Fix: ${summary}`,
    ]
  })
}

function placesOf(findings: readonly Finding[]): string {
  const [first] = findings
  return `${first ? placeOf(first) : ''}${findings.length > 1 ? ` and ${findings.length - 1} more` : ''}`
}

/** Every one is shown: the program may not start until it is heeded. */
function caveatsText(fixes: readonly Fix[], columns: number): Text {
  const rows = [...groupBy(fixes, ({caveat}) => caveat)].flatMap(([caveat, alike]) =>
    caveat ? wrapped(`${placesOf(alike.flatMap(({findings}) => findings))}: ${caveat}`, columns - 2, '  ') : [],
  )
  return section(styled('yellow', styled('bold', 'Before you rely on these fixes')), rows, Infinity)
}

export function failuresText({left}: Pick<FixReport, 'left'>, columns: number): Text {
  const failures = [...groupBy(left, ([, rejection]) => rejection)].filter(([{checks}]) => checks)
  const rows = failures.flatMap(([{reason, checks = []}, entries], at) => {
    const brief = (check: CheckResult): CheckResult => (at < MAX_OUTPUTS ? check : {...check, output: ''})
    const heading = wrapped(`${placesOf(entries.map(([finding]) => finding))}: ${reason}`, columns - 2, '  ')
    return [
      ...heading,
      ...checks
        .map(brief)
        .flatMap(checkRows)
        .map((row) => ['  ', row]),
    ]
  })
  return section(
    styled('yellow', styled('bold', `Leaves out ${counted(failures.length, 'fix', 'fixes')}`)),
    rows,
    Infinity,
  )
}

export function remainingText(findings: readonly Finding[], {left}: Pick<FixReport, 'left'>, layout: Layout): Text {
  const advice = [
    !layout.hasModel &&
      findings.some(({fixable, kind}) => !fixable && kind !== 'dependency') &&
      'Where no rule has a safe fix, a model can try: add --model NAME.',
    findings.some(({kind}) => kind === 'secret') &&
      'Revoke each secret that is real: taking it out of the code is not enough.',
  ].filter((hint) => hint !== false)
  // A finding that has a reason is shown even where milder ones are only counted.
  const explained = findings.filter((finding) => left.has(finding)).slice(0, MAX_FIXED)
  const shown = new Set([...findings.toSorted(worstFirst).slice(0, MAX_LEFT), ...explained])
  const more = findings.length > shown.size ? [`and ${findings.length - shown.size} more (--json lists them all)`] : []
  const heading = `Leaves ${counted(findings.length, 'finding')}`
  const why = (finding: Finding): (string | undefined)[] => [left.get(finding)?.reason]
  return listing(heading, [...shown], Infinity, layout.columns, why, [...more, ...advice])
}

export function brokenCheckText({review}: Candidate): Text {
  if (!review.checks.some(({failsUnchanged}) => failsUnchanged)) return ''
  return lines([
    styled('yellow', 'A check failed before any fix was made, so it cannot tell good fixes from bad.'),
    'Mend it first, or give --check a command that passes now.',
    '',
  ])
}

function untestedText({suggestedChecks}: Layout): Text {
  const flags = suggestedChecks.map((command) => `--check '${oneLine(command)}'`).join(' ')
  return lines([
    styled('yellow', 'The fixes are untested: a rescan does not show that the program still works.'),
    flags
      ? ["To run the project's tests on the fixes, add ", styled('bold', flags)]
      : 'To test the fixes, add --check CMD.',
    '',
  ])
}

/** What goes between the diff and the question. */
export function reportText(report: FixReport, {review, rescan}: Candidate, layout: Layout): Text {
  const {fixes, unconfirmed, open} = report
  const {columns} = layout
  const changed = `Changes the code of ${counted(unconfirmed.length, 'finding')} that no rescan can confirm`
  const lingering = `An analyzer reports ${counted(rescan.lingering.length, 'finding')} in the fixed code`
  return [
    fixedText(report, columns),
    listing(changed, unconfirmed, MAX_FIXED, columns, undefined, ['Run the tool that reported them again.']),
    listing(lingering, rescan.lingering, MAX_LEFT, columns),
    caveatsText(fixes, columns),
    failuresText(report, columns),
    remainingText([...open.keys()], report, layout),
    review.checks.length === 0 ? untestedText(layout) : '',
  ]
}
