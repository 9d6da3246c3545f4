import type {ReportedFinding, ScanRequest} from '@terminal221b/contracts'
import {byText, groupBy, isTestPath, SEVERITIES} from '@terminal221b/kit/findings'
import {STRONGEST_FIRST} from '../weaknesses.ts'
import type {Candidate} from './candidates.ts'

const strengthRank = ({strength}: Candidate): number =>
  strength ? STRONGEST_FIRST.indexOf(strength) : STRONGEST_FIRST.length - 1.5
const traceKey = ({finding}: Candidate): string => finding.trace?.map(({path, line}) => `${path}:${line}`).join() ?? ''

/** Where it starts, and the first call that it takes. */
function wayOf({trace = []}: ReportedFinding): string {
  const first = trace[0]
  const call = trace.find(({note}) => note?.includes('passed'))
  return JSON.stringify([first?.path, first?.line, call?.path, call?.line])
}

/** What a test gives to the code that it tests says nothing about that code. */
function isFromTest({finding: {trace, path}}: Candidate): boolean {
  return !isTestPath(path) && (trace?.some((step) => isTestPath(step.path)) ?? false)
}

/** One for each weakness at each place: the gravest, with the shortest trace, or one through the lines that changed. */
export function mergeCandidates(
  candidates: readonly Candidate[],
  changedLines: ScanRequest['changedLines'] = {},
): Candidate[] {
  const isChanged = ({finding}: Candidate): boolean =>
    finding.trace?.some(
      ({path, line}) =>
        Object.hasOwn(changedLines, path) && changedLines[path]?.some(([from, to]) => from <= line && line <= to),
    ) ?? false
  const byPlace = groupBy(
    candidates.filter((candidate) => !isFromTest(candidate)),
    ({finding: {path, line, column, endLine, endColumn, cwe}}) =>
      `${path} ${line} ${column} ${endLine} ${endColumn} ${cwe}`,
  )
  return Array.from(byPlace.values(), (group) => {
    const [best] = group.sort(
      (a, b) =>
        SEVERITIES.indexOf(a.finding.severity) - SEVERITIES.indexOf(b.finding.severity) ||
        strengthRank(a) - strengthRank(b) ||
        Number(isChanged(b)) - Number(isChanged(a)) ||
        (a.finding.trace?.length ?? 0) - (b.finding.trace?.length ?? 0) ||
        byText(traceKey(a), traceKey(b)),
    ) as [Candidate]
    const edit = group.find((each) => each.edit && each.finding.rule === best.finding.rule)?.edit
    const ways = new Set(group.filter(({strength}) => strength === best.strength).map(({finding}) => wayOf(finding)))
    return {
      ...best,
      edit,
      facts: best.facts && {...best.facts, reaching: group.flatMap(({facts}) => facts?.reaching ?? [])},
      finding: {...best.finding, fixable: edit !== undefined, ...(best.finding.trace && {traceCount: ways.size})},
    }
  })
}
