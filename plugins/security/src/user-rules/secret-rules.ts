import type {ReportedFinding, RunContext} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import {TimeBudget, type CustomRule, mayMatch, OutOfTime} from '@terminal221b/kit/custom-secret-rules'
import {Lines} from '../code/findings.ts'
import {mayBeScript, typeOfPath, typeOfScript} from '../code/languages.ts'
import {describeCustomRule, findingsByName, gitleaksRules} from './gitleaks-rules.ts'
import {timeBudgetFor, isInScope, tooMany, tooSlow} from './limits.ts'

export interface FoundSecret {
  readonly finding: ReportedFinding
  /** Absent where a file is reported for its name. It never leaves the scan. */
  readonly value?: string
}

/** Users' secret rules, from `security.rules` and `.gitleaks.toml`, for content that is not a file on disk. */
export interface SecretRules {
  /**
   * What they find in a text under that path. Report it as the scanner `custom`, and triage applies the allowlists.
   * Throws `invalid_config` once the rules have used up their time or their findings.
   */
  scan(text: string, path: string): FoundSecret[]
  /** The rules that `scan` leaves out, since they parse a whole file in a process of their own. */
  readonly patterns: readonly UserRule[]
}

async function compiled(rules: readonly UserRule[]): Promise<Map<CustomRule, UserRule>> {
  if (rules.length === 0) return new Map()
  // It words what is wrong with a rule as a scan of files does.
  await (await import('./compile.ts')).compileUserRules(rules)
  const {compileUserRegex} = await import('@terminal221b/kit/custom-secret-rules')
  return new Map(rules.map((rule) => [compileUserRegex(rule), rule]))
}

/** Undefined where there are none. Throws `invalid_config` for a rule of `security.rules` that cannot be used. */
export async function loadSecretRules({config, workspace}: RunContext): Promise<SecretRules | undefined> {
  const secret = config.security?.rules?.filter(({kind}) => kind === 'secret') ?? []
  const distinct = [...new Map(secret.map((rule) => [JSON.stringify(rule), rule])).values()]
  const patterns = distinct.filter(({pattern, regex}) => pattern !== undefined && regex === undefined)
  const own = await compiled(distinct.filter((rule) => !patterns.includes(rule)))
  const gitleaks = await gitleaksRules(workspace)
  if (distinct.length + gitleaks.rules.length === 0) return undefined
  const limits = timeBudgetFor(gitleaks.rules.length)
  const budget = new TimeBudget<CustomRule>(limits.baseMs, limits.msPerMegabyte)
  let findingsLeft = limits.findings

  function scan(text: string, path: string): FoundSecret[] {
    const file = {path, type: typeOfPath(path) ?? (mayBeScript(path) ? typeOfScript(text) : undefined)}
    const lowerCase = text.toLowerCase()
    const rules = [
      ...[...own].filter(([, written]) => isInScope(written, file)).map(([rule]) => rule),
      ...(gitleaks.files.includes(path) ? [] : gitleaks.rules),
    ].filter((rule) => mayMatch(rule, lowerCase))
    const found: FoundSecret[] = []
    let lines: Lines | undefined
    try {
      budget.spend(text.length, rules, (rule) => {
        for (const finding of findingsByName([rule], path)) found.push({finding})
        for (const {start, end, secret, isSecretCertain} of rule.search(text, path)) {
          if (--findingsLeft < 0) throw tooMany(rule.id, rule.definedIn, limits)
          const finding = (lines ??= new Lines(text)).findingOf({rule: describeCustomRule(rule), start, end}, path)
          const value = secret && isSecretCertain ? text.slice(secret.start, secret.end) : text.slice(start, end)
          // A bare slice would keep its whole text alive.
          found.push({finding, value: structuredClone(value)})
        }
      })
    } catch (error) {
      throw error instanceof OutOfTime ? tooSlow(error.slowest.id, error.slowest.definedIn) : error
    }
    return found
  }
  return {scan, patterns}
}
