import type {Finding} from '@terminal221b/contracts/records/finding'
import {atLeast, type BaselineEntry} from '@terminal221b/kit/findings'

/** In place of a scanner's id, for a secret in git's history. */
export const HISTORY = 'history'

/** The same, for a secret in one of the workspace's archives. */
export const ARCHIVES = 'archives'

export function entryOf(finding: Finding): BaselineEntry {
  const {path, rule, fingerprint, severity, scanner, commit, archive, alsoFoundBy} = finding
  const others = alsoFoundBy?.map((other) => other.scanner)
  return {
    path,
    rule,
    fingerprint,
    severity,
    scanner: commit ? HISTORY : archive ? ARCHIVES : scanner,
    alsoFoundBy: others,
  }
}

/** An entry brought up to date. Its severity falls only if every scanner that had a say in it has `looked` again. */
export function renewed(entry: BaselineEntry, finding: Finding, looked: ReadonlySet<string>): BaselineEntry {
  const {path, rule, fingerprint, severity, alsoFoundBy = []} = entryOf(finding)
  const absent = entry.alsoFoundBy?.filter((id) => !looked.has(id)) ?? []
  const stands = absent.length > 0 && entry.severity && atLeast(entry.severity, finding.severity)
  const others = [...absent, ...alsoFoundBy]
  return {
    ...entry,
    path,
    rule,
    fingerprint,
    severity: stands ? entry.severity : severity,
    alsoFoundBy: others.length > 0 ? others : undefined,
  }
}
