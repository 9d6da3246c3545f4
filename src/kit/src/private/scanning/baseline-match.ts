import {existsSync} from 'node:fs'
import {join, posix} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import type {Baseline} from '@terminal221b/contracts/records/baseline'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {Renames} from '../git/renames.ts'
import {BASELINE_PATH, type BaselineEntry} from './baseline.ts'
import type {Excerpt, OpenSource} from './excerpts.ts'
import {fingerprintAt, formerRulesOf} from './fingerprint.ts'
import {groupBy} from './order.ts'
import {atLeast} from './severity.ts'
import type {TraceDating} from './trace-dating.ts'

export interface BaselineMatch {
  readonly entry: BaselineEntry
  /** Why the entry no longer hides the finding. */
  readonly reopened?: string
}

type Matcher = (finding: Finding, excerpt: Excerpt, open: OpenSource) => Promise<BaselineMatch | undefined>

/** The fingerprint vouches for the finding's own line, and for no other. */
const comesFromElsewhere = ({path, line, trace = []}: Finding): boolean =>
  trace.some((step) => step.path !== path || step.line !== line)

/** Finds a finding's entry. Git is asked only about an entry that would fit but for its path, or that has no severity. */
export function baselineMatcher({findings: entries}: Baseline, file: string | undefined, context: RunContext): Matcher {
  const {root, remote} = context.workspace
  const hasGit = (): boolean => !remote && context.processes.find('git') !== undefined
  const byFingerprint = new Map(entries.map((entry) => [entry.fingerprint, entry]))
  const byRule = groupBy(entries, ({rule}) => rule)
  const goneByRule = new Map<string, string[]>()
  let renames: Renames | undefined
  let dating: TraceDating | undefined

  const underFormerName = async (finding: Finding, excerpt: Excerpt): Promise<BaselineEntry | undefined> => {
    const ofRule = byRule.get(finding.rule)
    if (!ofRule || remote) return undefined
    const gone =
      goneByRule.get(finding.rule) ??
      [...new Set(ofRule.map(({path}) => path))].filter((path) => !existsSync(join(root, path)))
    goneByRule.set(finding.rule, gone)
    // When a whole folder has moved, trying namesakes first spares nearly every digest.
    const name = posix.basename(finding.path)
    for (const path of [...gone.filter((path) => path.endsWith(name)), ...gone]) {
      const entry = byFingerprint.get(fingerprintAt(path, finding, excerpt))
      if (!entry || !hasGit()) continue
      renames ??= new (await import('../git/renames.ts')).Renames(context)
      if (await renames.leadTo(path, finding.path)) return entry
    }
    return undefined
  }

  const whyReopened = async (entry: BaselineEntry, finding: Finding, open: OpenSource): Promise<string | undefined> => {
    if (entry.severity) {
      return atLeast(entry.severity, finding.severity)
        ? undefined
        : `The baseline accepts it only as ${entry.severity}.`
    }
    if (!atLeast(finding.severity, 'high') || !comesFromElsewhere(finding)) return undefined
    if (hasGit())
      dating ??= new (await import('./trace-dating.ts')).TraceDating(file ?? join(root, BASELINE_PATH), context)
    const age = (await dating?.ageOf(finding, entry, open)) ?? 'unknown'
    if (age === 'newer') return 'The data that reaches it is newer than its entry in the baseline.'
    return age === 'unknown' && finding.severity === 'critical'
      ? 'Its entry in the baseline has no severity, and git does not show that this data reached it then.'
      : undefined
  }

  return async (finding, excerpt, open) => {
    const entry = byFingerprint.get(finding.fingerprint) ?? (await underFormerName(finding, excerpt))
    if (entry) return {entry, reopened: await whyReopened(entry, finding, open)}
    // The same value on the same line was accepted, so the higher level of its new rule does not reopen it.
    for (const rule of formerRulesOf(finding)) {
      const former = byRule.has(rule) && byFingerprint.get(fingerprintAt(finding.path, {...finding, rule}, excerpt))
      if (former) return {entry: former}
    }
    return undefined
  }
}
