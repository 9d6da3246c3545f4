import type {UserRule} from '@terminal221b/contracts/config/security'
import type {CustomRule} from './rule.ts'
import {windowedSearch} from './windowed-regex.ts'

/** A rule of `security.rules`, whatever its language. Throws if it has no regex and keyword that can be used. */
export function compileUserRegex({id, message, severity = 'high', cwe, regex, keyword}: UserRule): CustomRule {
  if (regex === undefined) throw new Error('only a rule with a regex can be run on a piece of a file')
  if (!keyword) throw new Error('it has a regex but no keyword')
  const search = windowedSearch(regex, keyword)
  return {
    id,
    description: message,
    severity,
    cwe,
    definedIn: 'security.rules',
    keywords: [keyword.toLowerCase()],
    search: (text) => [...search(text)].flat(),
  }
}
