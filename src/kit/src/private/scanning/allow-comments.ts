import type {Finding} from '@terminal221b/contracts/records/finding'
import {type Excerpt, firstLineOf} from './excerpts.ts'
import {formerRulesOf} from './fingerprint.ts'

const ALLOW = /t221b:allow(?![\w-])(\[[^\]]*)?/g
const COMMENT_LINE = /^\s*(?:#|\/\/|\/\*|\{\/\*|<!--|--|;)\s*t221b:allow/

function allows(line: string, rules: readonly string[]): boolean {
  return [...line.matchAll(ALLOW)].some(
    ([, named]) => named === undefined || named.split(/[[,\s]+/).some((rule) => rules.includes(rule)),
  )
}

/**
 * `t221b:allow` or `t221b:allow[rule, …]` on a finding's first or last line, or opening a comment line just above it.
 * `gitleaks:allow` means what it does to Gitleaks: any secret that touches its line.
 */
export function isAllowedByComment(finding: Finding, excerpt: Excerpt): boolean {
  const first = firstLineOf(excerpt)
  if (finding.kind === 'secret' && [first, ...excerpt.rest].some((line) => line.includes('gitleaks:allow'))) return true
  const rules = [finding, ...(finding.alsoFoundBy ?? [])].map(({rule}) => rule).concat(formerRulesOf(finding))
  const above = COMMENT_LINE.test(excerpt.above) ? excerpt.above : ''
  return [above, first, excerpt.rest.at(-1) ?? ''].some((line) => allows(line, rules))
}
