import type {RunContext} from '@terminal221b/contracts'
import type {SecretMatch} from '../find-secrets.ts'
import {hasGitleaksConfig} from './gitleaks/file.ts'

export interface CustomRules {
  /** In order, but they may overlap. The path is empty for text from no file. It takes bounded time. */
  find(text: string, path: string): SecretMatch[]
  /** Changes when the rules do, for whoever keeps what they found. */
  readonly signature: string
}

/**
 * The secret rules of `security.rules` and `.gitleaks.toml`, for redaction: no allowlist applies. Undefined where there
 * are none. It warns of each rule that cannot redact, so call it once in a run, and only in a run that redacts.
 */
export async function loadCustomRules(
  context: Pick<RunContext, 'config' | 'workspace' | 'terminal'>,
): Promise<CustomRules | undefined> {
  const own = context.config.security?.rules?.filter(({kind}) => kind === 'secret') ?? []
  const hasFile = await hasGitleaksConfig(context.workspace)
  if (own.length === 0 && !hasFile) return undefined
  const warn = (message: string): void => context.terminal.warn(message)
  const fromFile = hasFile
    ? await (await import('./gitleaks/redaction.ts')).rulesToRedact(context.workspace, warn)
    : {rules: [], signature: ''}
  if (own.length + fromFile.rules.length === 0) return undefined
  const {redactionFinder, usableUserRules} = await import('./redaction.ts')
  return {
    find: redactionFinder([...usableUserRules(own, warn), ...fromFile.rules], warn),
    signature: JSON.stringify(own) + fromFile.signature,
  }
}
