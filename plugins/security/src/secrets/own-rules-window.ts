import type {ReportedFinding} from '@terminal221b/contracts'
import {Lines} from '../code/findings.ts'
import type {SecretRules} from '../user-rules/secret-rules.ts'
import type {WindowRange} from './content-scan.ts'
import {Cursor, type Position} from './cursor.ts'
import {type Fragment, fragmentsAround} from './fragments.ts'

export interface OwnMatch {
  readonly finding: ReportedFinding
  readonly fragments: readonly Fragment[]
}

const isBefore = (a: Position, b: Position): boolean => a.line < b.line || (a.line === b.line && a.column < b.column)

/** What users' rules find in one window of a stream, at its place in the whole. */
export function ownMatchesIn(range: WindowRange, rules: Pick<SecretRules, 'scan'>, path: string): OwnMatch[] {
  const {window, start, end, position} = range
  const text = window.toString()
  const findings = rules.scan(text, path).map(({finding}) => finding)
  if (findings.length === 0) return []

  const cursor = new Cursor()
  const first = cursor.advance(window.toString('latin1', 0, start))
  const last = cursor.advance(window.toString('latin1', start, end))
  const inWhole = ({line, column}: Position): Position => ({
    line: line - first.line + position.line,
    column: line === first.line ? column - first.column + position.column : column,
  })
  const lines = new Lines(text)
  // Encoded anew, since offsets in the text say nothing of bytes that were not UTF-8.
  const bytes = Buffer.from(text)
  const placed = findings.filter(({line}) => line).map((finding) => ({finding, span: lines.spanOf(finding)}))
  const matches = findings
    .filter(({line}) => !line && start === 0)
    .map((finding): OwnMatch => ({finding, fragments: []}))
  let counted = 0
  let offset = 0
  for (const {finding, span} of placed.sort((a, b) => a.span.start - b.span.start)) {
    const here = lines.positionOf(span.start)
    if (isBefore(here, first) || !isBefore(here, last)) continue
    offset += Buffer.byteLength(text.slice(counted, span.start))
    counted = span.start
    const from = inWhole(here)
    const to = inWhole(lines.positionOf(span.end))
    matches.push({
      finding: {...finding, ...from, endLine: to.line, endColumn: to.column},
      fragments: fragmentsAround(bytes, offset, offset + Buffer.byteLength(text.slice(span.start, span.end)), from),
    })
  }
  return matches
}
