import type {Finding} from '@terminal221b/contracts/records/finding'

const GENERIC_RULES = ['generic-secret', 'generic-password', 'generic-authorization', 'generic-url-password']

/**
 * The rules that may have reported a secret before its vendor had one. Baselines and allow comments name the rule, and
 * must outlive the arrival of a more specific one.
 */
export function formerRulesOf({kind, rule}: Finding): readonly string[] {
  return kind === 'secret' && !rule.startsWith('generic-') ? GENERIC_RULES : []
}
