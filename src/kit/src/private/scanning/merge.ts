import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from './order.ts'
import {atLeast} from './severity.ts'

export function overlap(a: Finding, b: Finding): boolean {
  const endsBefore = (first: Finding, second: Finding): boolean => {
    const lastLine = first.endLine ?? first.line ?? 0
    if (lastLine !== (second.line ?? 0)) return lastLine < (second.line ?? 0)
    return (first.endColumn ?? Infinity) <= (second.column ?? 0)
  }
  return !endsBefore(a, b) && !endsBefore(b, a)
}

function shareAnId(a: Finding, b: Finding): boolean {
  return [a.rule, ...(a.aliases ?? [])].some((id) => id === b.rule || b.aliases?.includes(id))
}

function isSameProblem(a: Finding, b: Finding): boolean {
  if (a.kind !== b.kind) return false
  switch (a.kind) {
    case 'secret':
      return overlap(a, b)
    case 'code':
      return (a.rule === b.rule || (a.cwe !== undefined && a.cwe === b.cwe)) && overlap(a, b)
    case 'dependency':
      return shareAnId(a, b) && a.package?.name === b.package?.name && a.package?.version === b.package?.version
  }
}

/** A finding that spans more lines is compared with every other. */
const MAX_INDEXED_LINES = 100

/** Two findings of one problem share one of these. Undefined where there would be too many. */
function keysOf({kind, package: dependency, line = 0, endLine = line}: Finding): string[] | undefined {
  if (kind === 'dependency') return [`package ${dependency?.name}`]
  if (endLine < line || endLine - line >= MAX_INDEXED_LINES) return undefined
  return Array.from({length: endLine - line + 1}, (_, offset) => `${kind} ${line + offset}`)
}

/** The earlier scanners' findings, by place, so that a file with thousands is not searched for each. */
class Unmatched {
  readonly #order: Map<Finding, number>
  readonly #byKey: Map<string | undefined, {finding: Finding}[]>

  constructor(findings: readonly Finding[]) {
    this.#order = new Map(findings.map((finding, at) => [finding, at]))
    const entries = findings.flatMap((finding) => (keysOf(finding) ?? [undefined]).map((key) => ({key, finding})))
    this.#byKey = groupBy(entries, ({key}) => key)
  }

  /** The first that is the same problem. */
  takeTwin(finding: Finding): Finding | undefined {
    const keys = keysOf(finding)
    const near = keys
      ? [...keys, undefined].flatMap((key) => this.#byKey.get(key) ?? []).map((entry) => entry.finding)
      : [...this.#order.keys()]
    const [twin] = near
      .filter((other) => this.#order.has(other) && isSameProblem(other, finding))
      .sort((a, b) => (this.#order.get(a) ?? 0) - (this.#order.get(b) ?? 0))
    if (twin) this.#order.delete(twin)
    return twin
  }
}

/**
 * Takes one file's findings, a list for each scanner. A problem that several found keeps the first one's finding and
 * the worst severity, and the first trace.
 */
export function mergeFindings(byScanner: readonly (readonly Finding[])[]): Finding[] {
  let merged: Finding[] = []
  for (const findings of byScanner) {
    const unmatched = new Unmatched(findings.length > 0 ? merged : [])
    const added: Finding[] = []
    for (const finding of findings) {
      const twin = unmatched.takeTwin(finding)
      if (!twin) {
        added.push(finding)
        continue
      }
      twin.alsoFoundBy = [...(twin.alsoFoundBy ?? []), {scanner: finding.scanner, rule: finding.rule}]
      if (!atLeast(twin.severity, finding.severity)) {
        twin.severity = finding.severity
        delete twin.lowered
      }
      if (finding.trace && !twin.trace) {
        const {origin, trace, traceCount} = finding
        Object.assign(twin, {trace}, origin !== undefined && {origin}, traceCount !== undefined && {traceCount})
      }
    }
    merged = merged.concat(added)
  }
  return merged
}
