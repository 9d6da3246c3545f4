import type {RunContext} from '@terminal221b/contracts'
import type {Finding, TraceStep} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'
import {decodeText, MB} from '@terminal221b/kit/text'
import {readIfPossible} from '@terminal221b/kit/workspace'
import {weaknessKeys} from './weaknesses.ts'

/** Stands for the tool behind a report, which cannot be run again. */
export const SARIF_SCANNER = 'sarif'

/** Of a longer stretch, only the first lines are compared. */
const MAX_SPAN = 40
const MAX_FILE_BYTES = 4 * MB
const ASSIGNED = /^\s*(?:[\w<>[\].]+\s+){0,2}([A-Za-z_$][\w$]*)\s*(?::\s*[\w[\]]+\s*)?[:+]?=(?![=>])/
const DEFINITION = /^\s*(?:export |async |pub )*(?:def|func|function|fn|class)\b/

/** Another tool's finding, with what helps to recognise it. */
export interface ExternalFinding {
  readonly finding: Finding
  readonly tool: string
  readonly cwes: readonly string[]
  /** Where its flows take the data, after their sources. */
  readonly steps: readonly TraceStep[]
}

const keyOf = ({path, line}: TraceStep): string => `${line} ${path}`

function linesOf({path, line = 0, endLine = line}: Finding): TraceStep[] {
  return Array.from({length: Math.min(MAX_SPAN, endLine - line + 1)}, (_, offset) => ({path, line: line + offset}))
}

function indexBy(
  findings: readonly Finding[],
  placesOf: (finding: Finding) => readonly TraceStep[],
): (places: readonly TraceStep[]) => Finding[] {
  const entries = findings.flatMap((finding) => placesOf(finding).map((place) => ({key: keyOf(place), finding})))
  const index = groupBy(entries, ({key}) => key)
  return (places) => [...new Set(places.flatMap((place) => index.get(keyOf(place)) ?? []).map(({finding}) => finding))]
}

function sharesColumns(a: Finding, b: Finding): boolean {
  const endsBefore = (first: Finding, second: Finding): boolean =>
    (first.endLine ?? first.line) === second.line && (first.endColumn ?? Infinity) <= (second.column ?? 0)
  return !endsBefore(a, b) && !endsBefore(b, a)
}

/** If a line assigns a variable, the lines below that use that value. */
function usesOf({path, line = 0}: Finding, lines: readonly string[]): TraceStep[] {
  const name = ASSIGNED.exec(lines[line - 1]?.slice(0, 200) ?? '')?.[1]
  const uses: TraceStep[] = []
  for (const [offset, text] of name ? lines.slice(line, line + MAX_SPAN).entries() : []) {
    const mentions = text.split(/[^\w$]+/).filter((word) => word === name).length
    const assignment = ASSIGNED.exec(text.slice(0, 200))
    const isReplaced = assignment?.[1] === name && mentions === 1 && !assignment?.[0].endsWith('+=')
    if (isReplaced || DEFINITION.test(text)) break
    if (mentions > 0) uses.push({path, line: line + offset + 1})
  }
  return uses
}

/**
 * Gives the findings of ours that are the same flaw as each foreign one. Ours are at the call that does the harm.
 * Other tools point at its argument, at the line that builds the argument, or into a wrapper that the call leads to.
 */
export async function findDuplicates(
  foreign: readonly ExternalFinding[],
  ours: readonly Finding[],
  {workspace}: RunContext,
): Promise<Map<ExternalFinding, Finding[]>> {
  const at = indexBy(ours, linesOf)
  const tracedThrough = indexBy(ours, ({trace = []}) => trace)
  const inFile = groupBy(ours, ({path}) => path)
  const keys = new Map(Array.from(new Set(ours.map(({cwe}) => cwe)), (cwe) => [cwe, weaknessKeys(cwe ? [cwe] : [])]))
  const duplicates = new Map<ExternalFinding, Finding[]>()

  for (const [path, group] of groupBy(foreign, ({finding}) => finding.path)) {
    const bytes = inFile.has(path) ? await readIfPossible(workspace, path, MAX_FILE_BYTES) : undefined
    const lines = bytes ? decodeText(bytes).split('\n') : []
    for (const other of group) {
      const {finding, cwes, steps} = other
      const wanted = weaknessKeys(cwes, `${finding.rule.split('.').at(-1)} ${finding.message ?? ''}`)
      const isAlike = ({kind, rule, cwe, aliases}: Finding): boolean =>
        kind === finding.kind &&
        (kind === 'secret' ||
          [rule, ...(aliases ?? [])].includes(finding.rule) ||
          (kind === 'code' && (keys.get(cwe) ?? []).some((key) => wanted.includes(key))))
      const own = linesOf(finding)
      const closestFirst: (() => Finding[])[] = [
        () => (finding.kind === 'dependency' ? (inFile.get(path) ?? []) : []),
        () => at(own).filter((one) => sharesColumns(one, finding)),
        () => at(own),
        () => tracedThrough(own),
        () => at(steps),
        () => (finding.kind === 'code' ? at(usesOf(finding, lines)) : []),
      ]
      for (const candidates of closestFirst) {
        const alike = candidates().filter(isAlike)
        if (alike.length === 0) continue
        duplicates.set(other, alike)
        break
      }
    }
  }
  return duplicates
}
