import {counted, type RunContext, type Severity} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {RuleEntry} from '@terminal221b/contracts/records/rule'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {groupBy} from '@terminal221b/kit/findings'
import type {CodeFlow, Location, Log, Notification, ReportingDescriptor, Result} from 'sarif'
import {ruleCatalogue} from '../rulebook/catalogue.ts'
import {historyOf, limitsOf, scannersOf, skippedByReason, titleOf, worstOf} from './summary.ts'
import {originOf} from './trace.ts'

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json'
const LEVELS: Readonly<Record<Severity, Result.level>> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
}
/** Inside the bands by which GitHub names a severity. */
const SCORES: Readonly<Record<Severity, string>> = {critical: '9.5', high: '8.0', medium: '5.5', low: '2.0'}

/** `primaryLocationLineHash` is GitHub's own: its upload action works that out, and warns of any other value. */
const FINGERPRINT_KEY = 'terminal221b/v1'

function locationOf(path: string, region?: object): Location {
  const uri = path.toWellFormed().split('/').map(encodeURIComponent).join('/')
  return {physicalLocation: {artifactLocation: {uri, uriBaseId: '%SRCROOT%'}, region}}
}

/** Another tool's rule is known only from its findings. */
function ruleOf(id: string, findings: readonly Finding[], entry: RuleEntry | undefined): ReportingDescriptor {
  const {severity, message, cwe, kind, scanner} = worstOf(findings)
  // GitHub gives a rule's score to all of its results. Without one it goes by each result's own level.
  const isUniform = findings.every((finding) => finding.severity === severity)
  const title = entry?.title ?? message ?? id
  return {
    id,
    shortDescription: {text: title},
    fullDescription: {text: entry?.description ?? title},
    help: {text: entry?.help ?? `See what ${scanner} says about ${id}.`},
    defaultConfiguration: {level: LEVELS[severity]},
    properties: {
      'security-severity': isUniform ? SCORES[severity] : undefined,
      tags: ['security', kind, ...(cwe ? [`external/cwe/${cwe.toLowerCase()}`] : [])],
    },
  }
}

function codeFlowOf({trace = [], origin}: Finding): CodeFlow {
  const locations = trace.map(({path, line, note}, index) => {
    const text = note ?? (index === 0 ? origin : undefined) ?? `Step ${index + 1}`
    return {location: {...locationOf(path, {startLine: line}), message: {text}}}
  })
  return {threadFlows: [{locations}]}
}

function resultOf(finding: Finding, ruleIndex: number | undefined): Result {
  // GitHub shows no result that lacks a line.
  const {rule, severity, path, line = 1, column, endLine = line, endColumn, commit, fingerprint, fixable} = finding
  const {author, authorEmail, date, inTree} = finding
  const title = titleOf(finding) + (commit ? ` (in commit ${commit})` : '')
  return {
    ruleId: rule,
    ruleIndex,
    level: LEVELS[severity],
    message: {
      text: [title, originOf(finding), finding.lowered, finding.reopened, historyOf(finding)]
        .filter(Boolean)
        .join('\n'),
    },
    locations: [locationOf(path, {startLine: line, startColumn: column, endLine, endColumn})],
    codeFlows: finding.trace && [codeFlowOf(finding)],
    partialFingerprints: {[FINGERPRINT_KEY]: fingerprint},
    properties: {severity, fixable, commit, author, authorEmail, date, inTree, scanners: scannersOf(finding)},
  }
}

function notificationsOf(result: ScanResult): Notification[] {
  const troubled = result.scanners.filter(({status}) => status !== 'ran')
  return [
    ...troubled.map(({id, status, reason}): Notification => ({
      level: 'warning',
      message: {text: `${id} ${status}: ${reason}`},
    })),
    ...limitsOf(result).map((text): Notification => ({level: 'note', message: {text}})),
    ...skippedByReason(result).map(([reason, paths]): Notification => ({
      level: 'note',
      message: {text: `Skipped ${counted(paths.length, 'path')}: ${reason}`},
      locations: paths.map((path) => locationOf(path)),
    })),
  ]
}

export function sarifReport(result: ScanResult, {shard, changed}: SecurityScanInput, context: RunContext): Log {
  const catalogue = ruleCatalogue(context.config.security?.rules)
  const byRule = groupBy(result.findings, ({rule}) => rule)
  const rules = Array.from(byRule, ([id, findings]) => ruleOf(id, findings, catalogue.get(id)))
  const indexOf = new Map(rules.map(({id}, index) => [id, index]))
  const category = [changed && 'changed', shard && `shard-${shard.replace('/', '-of-')}`].filter(Boolean).join('-')
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: {driver: {name: 'terminal221b', semanticVersion: context.productVersion, rules}},
        // Without a category of its own, the upload of a part of the findings would replace the one before.
        automationDetails: category ? {id: `terminal221b/${category}/`} : undefined,
        columnKind: 'utf16CodeUnits',
        // GitHub discards every result of a run that says it failed, and a run that failed outright writes no report.
        invocations: [
          {
            executionSuccessful: true,
            toolExecutionNotifications: notificationsOf(result),
            properties: {complete: result.complete},
          },
        ],
        results: result.findings.map((finding) => resultOf(finding, indexOf.get(finding.rule))),
      },
    ],
  }
}
