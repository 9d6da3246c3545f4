// A commit message for a reviewer who has not seen the run. Findings hold no source text, so neither does this.
import {type CheckResult, counted, escapeControls, grouped, oneLine} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {placeOf, wrapped} from '../../review/notes.ts'
import {stopsOf} from '../../review/route.ts'
import type {FixReport} from '../report.ts'
import {type Step, weaknessOf} from './series.ts'

const WIDTH = 72
const MAX_PLACES = 50

export interface Evidence {
  readonly report: FixReport
  readonly checks: readonly CheckResult[]
  readonly model?: string
}

const distinct = (values: readonly (string | undefined)[]): string[] => [
  ...new Set(values.flatMap((value) => value ?? [])),
]
const prose = (text: string, indent = ''): string[] => wrapped(text, WIDTH, indent)
const item = (text: string): string[] => prose(`- ${text}`, '  ')
const under = (text: string): string[] => wrapped(text, WIDTH - 2).map((row) => `  ${row}`)

function subjectOf(findings: readonly Finding[], summaries: readonly string[]): string {
  const cwes = distinct(findings.map(({cwe, kind}) => (kind === 'dependency' ? undefined : cwe)))
  const [summary = ''] = summaries
  const subjects = [
    ...(summaries.length === 1 ? [cwes.length === 1 ? `${summary} (${cwes.join('')})` : summary, summary] : []),
    `Fix ${distinct(findings.map(({rule, package: dependency}) => dependency?.name ?? rule)).join(', ')}${cwes.length === 1 ? ` (${cwes.join('')})` : ''}`,
    `Fix ${counted(findings.length, 'finding')} of ${distinct(findings.map(weaknessOf)).join(', ')}`,
  ]
  if (findings.length === 0) return 'Apply a part of the security fixes'
  return subjects.find((subject) => subject.length <= WIDTH) ?? `Fix ${counted(findings.length, 'finding')}`
}

function placeRows(finding: Finding): string[] {
  const {severity, rule, origin, package: dependency} = finding
  const stops = stopsOf(finding)
  return [
    ...item(
      `${placeOf(finding)}: ${dependency ? `${dependency.name} ${dependency.version}, ` : ''}${rule} (${severity})`,
    ),
    ...(origin ? under(`From ${origin}.`) : []),
    ...(stops.length > 0 ? under(`Trace: ${stops.join(' -> ')}`) : []),
  ]
}

function evidenceRows(findings: readonly Finding[], {report, checks}: Evidence): string[] {
  const reported = new Set(report.unconfirmed)
  const unconfirmed = findings.filter((finding) => reported.has(finding)).length
  const confirmed = findings.length - unconfirmed
  return [
    confirmed > 0 &&
      `A rescan no longer finds ${confirmed === 1 ? 'this finding' : `these ${counted(confirmed, 'finding')}`}.`,
    unconfirmed > 0 && `No rescan could confirm ${counted(unconfirmed, 'finding')} from another tool's report.`,
    ...checks.map(({command}) => `Passed: ${command}`),
    checks.length === 0 && 'No test was run, and a rescan does not show that the program still works.',
  ].flatMap((row) => (row ? item(row) : []))
}

export function messageOf({findings}: Step, evidence: Evidence): string {
  const {report, model} = evidence
  const own = new Set(findings)
  const fixes = report.fixes.filter((fix) => fix.findings.some((finding) => own.has(finding)))
  const byRules = new Set(fixes.flatMap((fix) => fix.findings))
  const byModel = model !== undefined && findings.some((finding) => !byRules.has(finding))
  const summaries = distinct(fixes.map(({summary}) => summary))
  const weaknesses = distinct(findings.map(({cwe, message, rule}) => [cwe, message ?? rule].filter(Boolean).join(': ')))
  const more = findings.length > MAX_PLACES ? [`- and ${grouped(findings.length - MAX_PLACES)} more`] : []
  const titled = (title: string, rows: readonly string[]): string[] => (rows.length > 0 ? [title, ...rows] : [])
  const paragraphs = [
    [oneLine(subjectOf(findings, byModel ? [] : summaries))],
    weaknesses.slice(0, MAX_PLACES).flatMap((weakness) => prose(weakness)),
    titled('Where, before this branch:', [...findings.slice(0, MAX_PLACES).flatMap(placeRows), ...more]),
    titled(
      'The fix:',
      [...summaries.slice(0, MAX_PLACES), ...(byModel ? [`Written by the model ${model}.`] : [])].flatMap(item),
    ),
    titled('Before you rely on it:', distinct(fixes.map(({caveat}) => caveat)).flatMap(item)),
    titled("Verified with all of this branch's fixes together:", evidenceRows(findings, evidence)),
  ]
  return escapeControls(paragraphs.flatMap((rows) => (rows.length > 0 ? `${rows.join('\n')}\n` : [])).join('\n'))
}
