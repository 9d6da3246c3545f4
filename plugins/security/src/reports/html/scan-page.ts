import {basename} from 'node:path'
import {counted, grouped, type RunContext} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult, Suppressor} from '@terminal221b/contracts/records/scan-result'
import {byText, groupBy, SEVERITIES} from '@terminal221b/kit/findings'
import {ruleCatalogue} from '../../rulebook/catalogue.ts'
import {showCommand} from '../next-steps.ts'
import {comparisonOf, coverageOf, limitsOf, skippedByReason, SUPPRESSORS, titleOf, verdictOf} from '../summary.ts'
import {originOf} from '../trace.ts'
import {type Markup, markup, type Part} from './markup.ts'
import {page} from './page.ts'
import {advice, badge, facts, place, trace} from './parts.ts'
import {TRIAGE_SCRIPT} from './triage-script.ts'

interface Row {
  readonly finding: Finding
  readonly by?: Suppressor
}

/** The JSON report has the whole list. */
const SKIPPED_NAMED = 200

function findingCard({finding, by}: Row, help: string | undefined, input: SecurityScanInput): Markup {
  const {severity, rule, lowered, reopened} = finding
  const accepted = by && markup` <span class="tag">accepted by ${SUPPRESSORS[by]}</span>`
  return markup`<details class="finding card" data-severity="${severity}" data-rule="${rule}"${by && markup` data-accepted hidden`}>
<summary>${badge(finding)} <span class="what"><b>${titleOf(finding)}</b>${accepted} <span class="soft">${place(finding)} ${originOf(finding)}</span></span></summary>
<div class="body">${lowered && markup`<p>${lowered}</p>`}${reopened && markup`<p class="notice">${reopened}</p>`}${trace(finding.trace ?? [])}${advice(help)}
<p class="soft">See its code: <code class="command">${showCommand(finding, input)}</code></p>${facts(finding)}</div>
</details>
`
}

/** Hidden until the script, without which it would do nothing, has run. */
function filters(rows: readonly Row[], {findings, suppressed}: ScanResult): Markup {
  const severities = SEVERITIES.filter((severity) => rows.some(({finding}) => finding.severity === severity)).map(
    (severity) => {
      const count = grouped(findings.filter((finding) => finding.severity === severity).length)
      return markup`<label class="chip ${severity}"><input type="checkbox" name="severity" value="${severity}" checked> ${severity} <b>${count}</b></label>`
    },
  )
  const rules = [...groupBy(rows, ({finding}) => finding.rule).keys()].sort(byText)
  const accepted =
    suppressed.length > 0 &&
    markup`<label class="chip"><input type="checkbox" id="accepted"> accepted <b>${grouped(suppressed.length)}</b></label>`
  return markup`<div id="filters" role="search" hidden>
<div role="group" aria-label="Severity">${severities}${accepted}</div>
<div><input type="search" id="words" aria-label="Search" placeholder="Search paths, rules and notes">
<select id="rule" aria-label="Rule"><option value="">All rules</option>${rules.map((rule) => markup`<option value="${rule}">${rule}</option>`)}</select>
<button type="button" id="toggle">Open all</button></div>
<p class="soft"><span id="count" role="status"></span><span class="keys"><kbd>/</kbd> search <kbd>j</kbd> <kbd>k</kbd> move <kbd>Enter</kbd> open</span></p>
</div>`
}

function incompleteness({complete, scanners}: ScanResult): Part {
  const troubles = scanners
    .filter(({status}) => status !== 'ran')
    .map(({id, status, reason}) => ` ${id} ${status}: ${reason}`)
  const cause = troubles.length > 0 ? troubles : ' Some paths could not be read.'
  return !complete && markup`<p class="notice grave" role="alert"><b>The scan is incomplete.</b>${cause}</p>`
}

function skippedList([reason, paths]: [string, string[]]): Markup {
  const items = paths.slice(0, SKIPPED_NAMED).map((path) => markup`<li>${place({path})}</li>`)
  const more = paths.length > SKIPPED_NAMED && markup`<li>and ${grouped(paths.length - SKIPPED_NAMED)} more</li>`
  return markup`<details><summary>Skipped ${counted(paths.length, 'path')}: ${reason}</summary><ul>${items}${more}</ul></details>`
}

/** Worst first. Like every report of a scan, it holds no source text. */
export function scanPage(result: ScanResult, input: SecurityScanInput, context: RunContext): string {
  const catalogue = ruleCatalogue(context.config.security?.rules)
  const rank = ({finding}: Row): number => SEVERITIES.indexOf(finding.severity)
  const rows: Row[] = [...result.findings.map((finding) => ({finding})), ...result.suppressed]
  const cards = rows
    .toSorted((a, b) => rank(a) - rank(b))
    .map((row) => findingCard(row, catalogue.get(row.finding.rule)?.help, input))
  const title = `Security scan of ${basename(context.workspace.root)}`
  const body = markup`<header>
<h1>${title}</h1>
<p class="verdict">${verdictOf(result, input)}</p>
<p class="soft">${coverageOf(result, input)} ${comparisonOf(result, input)}</p>
${incompleteness(result)}${limitsOf(result).map((limit) => markup`<p class="notice">${limit}</p>`)}
</header>
${rows.length > 0 && filters(rows, result)}
<section aria-label="Findings">${cards}</section>
<footer class="soft">${skippedByReason(result).map(skippedList)}<p>terminal221b ${context.productVersion}. This page holds no source text.</p></footer>`
  return page(title, body, rows.length > 0 ? TRIAGE_SCRIPT : undefined)
}
