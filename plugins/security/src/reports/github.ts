// Annotations for GitHub Actions, whose runner reads commands from what a step prints.
import {counted, escapeControls, oneLine, type RunContext, type Severity} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {SEVERITIES} from '@terminal221b/kit/findings'
import {tryGit} from '@terminal221b/kit/git'
import {inert, paint} from '@terminal221b/kit/terminal'
import {decodeText} from '@terminal221b/kit/text'
import {factsOf, titleOf} from './summary.ts'
import {textReport} from './text.ts'
import {originOf, routeOf} from './trace.ts'

type Level = 'error' | 'warning' | 'notice'

interface Annotation {
  readonly level: Level
  readonly properties: Readonly<Record<string, string | number | undefined>>
  readonly rows: readonly (string | undefined)[]
}

const LEVELS: Readonly<Record<Severity, Level>> = {critical: 'error', high: 'error', medium: 'warning', low: 'notice'}
/** The runner keeps this many of each level from one step, and drops the rest without a word. */
const MAX_PER_LEVEL = 10

function commandOf({level, properties, rows}: Annotation): string {
  const given = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  )
  const message = rows.flatMap((row) => (row ? escapeControls(oneLine(row)) : [])).join('\n')
  return `::${level} ${given.join(',')}::${message.replace(/[%\n]/g, encodeURIComponent)}`
}

function placeOf({path, line, column, endLine = line, endColumn}: Finding, folder: string): Annotation['properties'] {
  // GitHub takes columns only within one line, and counts the last one in.
  const columns = column && endLine === line && {col: column, endColumn: Math.max(column, (endColumn ?? 0) - 1)}
  return {file: folder + path, line, endLine, ...columns}
}

function annotationOf(finding: Finding, folder: string): Annotation {
  const {severity, rule, commit, path, line} = finding
  // The lines of an earlier commit are not those that GitHub shows.
  const place = commit ? {} : placeOf(finding, folder)
  return {
    level: LEVELS[severity],
    properties: {...place, title: escapeControls(`${rule} (${severity})`)},
    rows: [
      titleOf(finding),
      commit && `It is at ${folder}${path}:${line} in an earlier commit, which every clone has.`,
      originOf(finding),
      routeOf(finding).join(' → '),
      finding.lowered,
      finding.reopened,
      factsOf(finding).join(', '),
    ],
  }
}

const aboutScan = (level: Level, rows: readonly string[]): Annotation => ({
  level,
  properties: {title: 'terminal221b'},
  rows,
})

function incompleteness({complete, scanners}: ScanResult): Annotation[] {
  const troubles = scanners.flatMap(({id, status, reason}) => (status === 'ran' ? [] : `${id} ${status}: ${reason}`))
  return complete ? [] : [aboutScan('error', ['The scan is incomplete.', ...troubles])]
}

function withinCap(annotations: readonly Annotation[]): Annotation[] {
  const first = (level: Level, most = MAX_PER_LEVEL): Annotation[] =>
    annotations.filter((annotation) => annotation.level === level).slice(0, most)
  const serious = [...first('error'), ...first('warning')]
  if (serious.length + first('notice').length === annotations.length) return [...annotations]
  const shown = [...serious, ...first('notice', MAX_PER_LEVEL - 1)]
  const left = counted(annotations.length - shown.length, 'more finding')
  return [...shown, aboutScan('notice', [`GitHub has no room to annotate ${left}. This step's log lists them all.`])]
}

/** GitHub names files from the repository's root. */
async function folderInRepository(context: RunContext): Promise<string> {
  if (!context.processes.find('git')) return ''
  return decodeText((await tryGit(context, ['rev-parse', '--show-prefix'])).stdout).replace(/\n$/, '')
}

/** The worst findings as annotations, and then the text report for the log. */
export async function githubReport(result: ScanResult, input: SecurityScanInput, context: RunContext): Promise<string> {
  const folder = await folderInRepository(context)
  const worstFirst = SEVERITIES.flatMap((severity) => result.findings.filter((one) => one.severity === severity))
  const annotations = withinCap([...incompleteness(result), ...worstFirst.map((one) => annotationOf(one, folder))])
  return [...annotations.map(commandOf), inert(paint(textReport(result, input, context), false))].join('\n')
}
