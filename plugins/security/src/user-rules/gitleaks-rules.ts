import type {ReportedFinding, Workspace} from '@terminal221b/contracts'
import type {RuleEntry} from '@terminal221b/contracts/records/rule'
import {type CustomRule, hasGitleaksConfig} from '@terminal221b/kit/custom-secret-rules'

export interface GitleaksRules {
  readonly rules: readonly CustomRule[]
  /** Where they are written. A rule would otherwise find its own definition. */
  readonly files: readonly string[]
}

/** What is wrong with the file is for triage to report. */
export async function gitleaksRules(workspace: Workspace): Promise<GitleaksRules> {
  if (!(await hasGitleaksConfig(workspace))) return {rules: [], files: []}
  const {readGitleaksConfig, rulesOf} = await import('@terminal221b/kit/custom-secret-rules')
  const config = await readGitleaksConfig(workspace)
  return {rules: rulesOf(config), files: config.files}
}

export function describeCustomRule({id, description, severity, cwe, definedIn}: CustomRule): RuleEntry {
  return {
    id,
    kind: 'secret',
    origin: 'config',
    severity,
    title: description,
    description: `A rule in ${definedIn}.`,
    help: 'Revoke the secret, and move it out of the file.',
    fixable: false,
    ...(cwe && {cwe}),
  }
}

export async function describeGitleaksRules(workspace: Workspace): Promise<RuleEntry[]> {
  return (await gitleaksRules(workspace)).rules.map(describeCustomRule)
}

/** From the rules that report a file for its name. */
export function findingsByName(rules: readonly CustomRule[], path: string): ReportedFinding[] {
  return rules
    .filter((rule) => rule.matchesPath?.(path))
    .map(({id, severity, description, cwe}) => ({rule: id, kind: 'secret', severity, message: description, cwe, path}))
}
