// The sentences that the reports share.
import {counted, type Severity, styled, type Text} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult, Suppressor} from '@terminal221b/contracts/records/scan-result'
import {atLeast, groupBy, SEVERITIES} from '@terminal221b/kit/findings'
import {GIT_IGNORED} from '@terminal221b/kit/scanning'
import {formatBytes} from '@terminal221b/kit/text'
import {isSecretFile} from '@terminal221b/kit/workspace'
import {isHistoryScan} from '../scan/run-scan.ts'

export const SEVERITY_WIDTH = 'critical'.length
export const SEVERITY_STYLES: Readonly<Record<Severity, (label: string) => Text>> = {
  critical: (label) => styled('bold', styled('red', label)),
  high: (label) => styled('red', label),
  medium: (label) => styled('yellow', label),
  low: (label) => styled('blue', label),
}

export const SUPPRESSORS: Readonly<Record<Suppressor, string>> = {
  comment: 'allow comments',
  baseline: 'the baseline',
  gitleaksignore: '.gitleaksignore',
  'gitleaks-config': '.gitleaks.toml',
}

export function failing({findings}: ScanResult, failOn: SecurityScanInput['failOn']): Finding[] {
  return failOn === 'none' ? [] : findings.filter(({severity}) => atLeast(severity, failOn))
}

/** The first of the most severe, of at least one. */
export function worstOf(findings: readonly Finding[]): Finding {
  return findings.reduce((worst, next) => (atLeast(worst.severity, next.severity) ? worst : next))
}

export function verdictOf(result: ScanResult, {failOn}: SecurityScanInput): string {
  const {findings, suppressed, complete} = result
  if (result.stats.files === 0 && !result.branch && findings.length === 0) return 'There was nothing to scan.'
  if (findings.length === 0)
    return `No ${suppressed.length > 0 || result.branch ? 'new ' : ''}findings${complete ? '' : ' in what was scanned'}.`
  const bySeverity = groupBy(findings, ({severity}) => severity)
  const counts = SEVERITIES.flatMap((severity) => {
    const count = bySeverity.get(severity)?.length
    return count ? `${count} ${severity}` : []
  })
  const files = new Set(findings.map(({path}) => path)).size
  const passes = failOn !== 'none' && failing(result, failOn).length === 0 ? ` None is at or above ${failOn}.` : ''
  return `${counted(findings.length, result.branch ? 'new finding' : 'finding')} in ${counted(files, 'file')}: ${counts.join(', ')}.${passes}`
}

export function coverageOf({stats, scanners}: ScanResult, input: SecurityScanInput): string {
  const noun = isHistoryScan(input) ? 'file version' : input.staged ? 'staged file' : 'file'
  const ran = scanners.filter(({status}) => status === 'ran').map(({id}) => id)
  const shard = input.shard ? `, shard ${input.shard}` : ''
  return `Scanned ${counted(stats.files, noun)} (${formatBytes(stats.bytes)}${shard}).${ran.length > 0 ? ` Scanners: ${ran.join(', ')}.` : ''}`
}

export function comparisonOf({branch}: ScanResult, {changed}: SecurityScanInput): string | undefined {
  if (!branch) return undefined
  const older = branch.olderFindings > 0 ? ` Left out: ${counted(branch.olderFindings, 'older finding')}.` : ''
  return `${counted(branch.changedFiles, 'file')} changed since ${branch.base.slice(0, 10)}, the merge base with ${changed}.${older}`
}

/** What a clean result says nothing about. */
export function limitsOf({uncoveredLanguages = [], notes = []}: ScanResult): string[] {
  const languages = uncoveredLanguages.map(({language, files}) => `${language} (${counted(files, 'file')})`)
  return [...(languages.length > 0 ? [`No built-in code rule ran for ${languages.join(', ')}.`] : []), ...notes]
}

export function suppressionOf({suppressed}: ScanResult): string | undefined {
  const counts = Array.from(
    groupBy(suppressed, ({by}) => by),
    ([by, rows]) => `${rows.length} by ${SUPPRESSORS[by]}`,
  )
  return counts.length > 0 ? `Hidden: ${counts.join(', ')}. --no-suppress shows them.` : undefined
}

/** Env and key files come first in each list: that one went unscanned is what a user would least expect. */
export function skippedByReason({skipped}: ScanResult): [reason: string, paths: string[]][] {
  return Array.from(
    groupBy(skipped, ({reason}) => reason),
    ([reason, rows]) => {
      const bySecrecy = groupBy(
        rows.map(({path}) => path),
        isSecretFile,
      )
      return [
        reason === GIT_IGNORED ? 'ignored by git' : reason,
        [...(bySecrecy.get(true) ?? []), ...(bySecrecy.get(false) ?? [])],
      ]
    },
  )
}

export function placeOf({line, column}: Finding): string {
  return line ? `${line}${column ? `:${column}` : ''}` : '-'
}

export function titleOf({message, rule, cwe, package: dependency}: Finding): string {
  return [dependency && `${dependency.name} ${dependency.version}`, message ?? (cwe ? `${rule} (${cwe})` : rule)]
    .filter(Boolean)
    .join(': ')
}

/** Of a finding in the history: who brought it in, when, and whether it is still there. */
export function historyOf({author, date, inTree}: Finding): string | undefined {
  if (inTree === undefined) return undefined
  const added = [author && `by ${author}`, date && `on ${date.replace(/T.*/, '')}`].filter(Boolean).join(' ')
  return `${added && `Added ${added}. `}${inTree ? 'Still' : 'No longer'} in the working tree.`
}

export function scannersOf({scanner, alsoFoundBy = []}: Finding): string[] {
  return [scanner, ...alsoFoundBy.map((other) => other.scanner)]
}

/** What identifies a finding, for a view with room for all of it. */
export function factsOf(finding: Finding): string[] {
  const {rule, cwe, commit, fingerprint, fixable} = finding
  const facts = [rule, cwe, commit && `commit ${commit.slice(0, 10)}`, `by ${scannersOf(finding).join(' + ')}`]
  return [...facts, fingerprint, fixable && 'fixable', historyOf(finding)].flatMap((fact) => fact || [])
}
