import type {Workspace} from '@terminal221b/contracts'
import type {CustomRule} from '../rule.ts'
import {readGitleaksConfig} from './config.ts'
import {rulesOf} from './search.ts'

/** What is amiss with an allowlist makes no difference to redaction, and is left for a scan to say. */
export async function rulesToRedact(
  workspace: Workspace,
  warn: (message: string) => void,
): Promise<{rules: CustomRule[]; signature: string}> {
  const config = await readGitleaksConfig(workspace)
  for (const problem of [...config.problems, ...config.unread])
    warn(`${problem} Until then, rules are missing from redaction.`)
  const written = Array.from(config.rules.values(), (rule) => ({
    ...rule,
    regex: rule.regex?.pattern(),
    path: rule.path?.pattern(),
    allowlists: undefined,
  }))
  return {rules: rulesOf(config).filter(({matchesPath}) => !matchesPath), signature: JSON.stringify(written)}
}
