import {messageOf} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import type {SecretMatch} from '../find-secrets.ts'
import {TimeBudget, msPerMegabyteFor, OutOfTime} from './time-budget.ts'
import {type CustomMatch, type CustomRule, mayMatch, type Span} from './rule.ts'
import {compileUserRegex} from './user-rules.ts'
import {windowsOf} from './windowed-regex.ts'

type Warn = (message: string) => void

const BASE_MS = 2000
/** After this many slow rules the rest get no chance, so that hundreds of them cost no more. */
const MAX_SLOW_RULES = 3
const MIN_GROUP_LENGTH = 8
const PLAIN_TEXT = 'the quick brown fox jumps over the lazy dog'

/** Where the secret is not certain, all the match is masked. Its group is given too, to be known again on its own. */
function spansToMask({secret, isSecretCertain, ...match}: CustomMatch): Span[] {
  if (!secret) return [match]
  if (isSecretCertain) return [secret]
  const length = secret.end - secret.start
  return length >= MIN_GROUP_LENGTH && length < match.end - match.start ? [match, secret] : [match]
}

export function usableUserRules(rules: readonly UserRule[], warn: Warn): CustomRule[] {
  return rules.flatMap((rule) => {
    try {
      return compileUserRegex(rule)
    } catch (error) {
      warn(
        `What the rule ${rule.id} in security.rules finds is not redacted: ${messageOf(error)}. ` +
          'Give it a "regex" in RE2 syntax and a "keyword".',
      )
      return []
    }
  })
}

/** A rule such as `.+` would blank every prompt, and the journal too. */
function withoutBlankets(rules: readonly CustomRule[], warn: Warn): CustomRule[] {
  const blankets = new Set<CustomRule>()
  const candidates = rules.filter((rule) => mayMatch(rule, PLAIN_TEXT))
  try {
    new TimeBudget<CustomRule>(BASE_MS, 0).spend(0, candidates, (rule) => {
      if (rule.search(PLAIN_TEXT, '').length > 0) blankets.add(rule)
    })
  } catch (error) {
    // The first real search will stop the slow ones, and name them.
    if (!(error instanceof OutOfTime)) throw error
  }
  for (const {id, definedIn} of blankets)
    warn(`What the rule ${id} in ${definedIn} finds is not redacted: it matches plain words. Make it narrower.`)
  return rules.filter((rule) => !blankets.has(rule))
}

/** A rule that is too slow gives way to its keywords: whatever stands around one is masked. */
export function redactionFinder(
  given: readonly CustomRule[],
  warn: Warn,
  baseMs = BASE_MS,
): (text: string, path: string) => SecretMatch[] {
  const rules = withoutBlankets(given, warn)
  const stopped = new Set<CustomRule>()
  const msPerMegabyte = msPerMegabyteFor(rules.length)
  let budget = new TimeBudget<CustomRule>(baseMs, msPerMegabyte)

  const stop = (slowest: CustomRule): void => {
    const withOthers = stopped.size + 1 >= MAX_SLOW_RULES
    for (const rule of withOthers ? rules : [slowest]) stopped.add(rule)
    budget = new TimeBudget(baseMs, msPerMegabyte)
    warn(
      `The rule ${slowest.id} in ${slowest.definedIn} takes too long, and was stopped` +
        `${withOthers ? " with all of your and the project's other rules" : ''}. Lines that hold a stopped rule's ` +
        'keyword are now redacted whole, and one without keywords redacts nothing. Make it simpler.',
    )
  }

  return function find(text, path) {
    const lowerCase = text.toLowerCase()
    const found: SecretMatch[] = []
    const keep = ({id, severity}: CustomRule, {start, end}: Span): void => {
      if (start < end) found.push({rule: id, severity, start, end})
    }
    const running = rules.filter((rule) => !stopped.has(rule) && !rule.matchesPath && mayMatch(rule, lowerCase))
    try {
      budget.spend(text.length, running, (rule) => {
        for (const span of rule.search(text, path).flatMap(spansToMask)) keep(rule, span)
      })
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error
      stop(error.slowest)
      return find(text, path)
    }
    for (const rule of stopped) {
      for (const keyword of rule.keywords.filter(Boolean))
        for (const window of windowsOf(text, keyword)) keep(rule, window)
    }
    return found.sort((a, b) => a.start - b.start || b.end - a.end)
  }
}
