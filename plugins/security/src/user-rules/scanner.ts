import type {Scanner} from '@terminal221b/contracts'
import {gitleaksRules} from './gitleaks-rules.ts'
import {timeBudgetFor} from './limits.ts'

/** Apart from the built-in rules, so that a bad or slow rule in a project's config cannot cost their findings. */
const scanner: Scanner = {
  runsByDefault: true,
  kinds: ['secret', 'code'],
  async scan(request, {config, workspace}) {
    const rules = config.security?.rules ?? []
    const gitleaks = await gitleaksRules(workspace)
    if (rules.length + gitleaks.rules.length === 0) return {findings: []}
    return (await import('./scan.ts')).scanWithUserRules(request, rules, timeBudgetFor(gitleaks.rules.length), gitleaks)
  },
}

export default scanner
