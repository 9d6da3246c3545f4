import type {Workspace} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {TimeBudget, OutOfTime} from '../secrets/custom/time-budget.ts'
import {allows, type AllowlistSubject} from '../secrets/custom/gitleaks/allowlist.ts'
import {type GitleaksConfig, readGitleaksConfig} from '../secrets/custom/gitleaks/config.ts'
import {corresponds, isGuess} from '../secrets/custom/gitleaks/default-rules.ts'
import {GITLEAKS_CONFIG} from '../secrets/custom/gitleaks/file.ts'
import type {GitleaksRule} from '../secrets/custom/gitleaks/parse.ts'
import {entropyOf, secretIn} from '../secrets/custom/gitleaks/search.ts'
import {type Excerpt, firstLineOf} from './excerpts.ts'
import {overlap} from './merge.ts'
import {groupBy} from './order.ts'

const BASE_MS = 10_000
/** A finding counts as this much text, which earns it 4 ms. */
const FINDING_LENGTH = 2000
const MS_PER_MEGABYTE = 2000
/** The name that a value is given, which is part of the match of Gitleaks' generic rule. */
const LEADING_NAME = /[\w.-]{1,80}[^\w.-]{1,12}$/
const NAME_REACH = 92

/** Carriage returns are left out, so that CRLF makes no difference. */
function suspectOf({path, commit, endColumn}: Finding, excerpt: Excerpt): AllowlistSubject {
  const plain = (lines: readonly string[]): string => lines.map((line) => line.replace(/\r$/, '')).join('\n')
  const {rest} = excerpt
  const last = rest.at(-1)?.slice(0, endColumn && endColumn - 1)
  const match = plain([excerpt.match, ...(last === undefined ? [] : rest.with(-1, last))])
  return {path, commit, match, secret: match, line: plain([firstLineOf(excerpt), ...rest])}
}

/** An override replaces the default rule's regex, or adds conditions to it. */
function isOverriddenAway({regex, path, entropy}: GitleaksRule, subject: AllowlistSubject): boolean {
  if (regex || path?.test(subject.path) === false) return true
  return entropy !== undefined && entropyOf(subject.secret) <= entropy
}

/** Decides what `.gitleaks.toml` hides of the findings of our secret rules and the user's own. */
export class GitleaksAllowlists {
  readonly notes: Set<string>
  readonly problems: readonly string[]
  readonly hasRules: boolean
  readonly #config: GitleaksConfig
  #budget: TimeBudget<Finding> | undefined = new TimeBudget(BASE_MS, MS_PER_MEGABYTE)

  constructor(config: GitleaksConfig) {
    this.#config = config
    this.notes = new Set(config.notes)
    this.problems = config.problems
    this.hasRules = config.rules.size > 0
    if (config.files.length > 0 && !config.usesDefault)
      this.#note('The built-in rules ran too, although it does not set extend.useDefault.')
    if (this.hasRules) {
      const lists = config.usesDefault ? ", and the allowlist of Gitleaks' default config is not applied to them" : ''
      this.#note(`Its rules do not see into base64, hex or URL encoding${lists}.`)
    }
  }

  /** Takes all the findings of one file, once merged. One that several rules found is hidden if each would hide it. */
  allowedAmong(identified: ReadonlyMap<Finding, Excerpt>): Set<Finding> {
    const secrets = [...identified.keys()].filter(({kind}) => kind === 'secret')
    const alone = new Set<Finding>()
    try {
      this.#budget?.spend(secrets.length * FINDING_LENGTH, secrets, (finding) => {
        if (this.#allows(finding, identified.get(finding) as Excerpt)) alone.add(finding)
      })
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error
      this.#budget = undefined
      this.#note('Its allowlists took too long, and were not applied to every finding. Make their regexes simpler.')
    }
    const byRule = groupBy(secrets, ({scanner, rule}) => `${scanner} ${rule}`)
    const isHidden = (finding: Finding): boolean => {
      const twins = (finding.alsoFoundBy ?? []).flatMap(({scanner, rule}) =>
        (byRule.get(`${scanner} ${rule}`) ?? []).filter((other) => overlap(other, finding)),
      )
      // Without the default rules, Gitleaks has no guess of its own to set against the allowlist of the team's rule.
      const yields = twins.length > 0 && isGuess(finding.rule) && !this.#config.usesDefault
      return (yields || alone.has(finding)) && twins.every((twin) => alone.has(twin))
    }
    return new Set(alone.size > 0 ? secrets.filter(isHidden) : [])
  }

  #note(text: string): void {
    this.notes.add(`${GITLEAKS_CONFIG}: ${text}`)
  }

  #allows(finding: Finding, excerpt: Excerpt): boolean {
    const {files, rules, allowlists} = this.#config
    const subject = suspectOf(finding, excerpt)
    if (finding.scanner !== 'secrets' && finding.scanner !== 'custom') {
      this.#note(`It hides nothing that the scanner ${finding.scanner} finds.`)
      return false
    }
    // An allowlist spells out the values that it accepts.
    if (files.includes(finding.path)) return true
    if (finding.scanner === 'secrets') return this.#allowsBuiltIn(finding.rule, subject, excerpt)
    const rule = rules.get(finding.rule)
    const {start, end} = rule ? secretIn(subject.match, rule) : {start: 0, end: undefined}
    const secret = subject.match.slice(start, end)
    return [...allowlists, ...(rule?.allowlists ?? [])].some((list) => allows(list, {...subject, secret}))
  }

  #allowsBuiltIn(ourRule: string, found: AllowlistSubject, {before, after}: Excerpt): boolean {
    const {allowlists, overrides, disabledDefaults, usesDefault} = this.#config
    const near = before.slice(-NAME_REACH)
    if (disabledDefaults.some((id) => corresponds(id, ourRule, near))) return true
    const own = overrides.filter(({id}) => corresponds(id, ourRule, near))
    if (usesDefault && own.some((rule) => isOverriddenAway(rule, found))) return true
    const named = `${LEADING_NAME.exec(near)?.[0] ?? ''}${found.secret}${/^["'`]/.exec(after)?.[0] ?? ''}`
    const subject = isGuess(ourRule) ? {...found, match: named} : found
    return [...allowlists, ...own.flatMap((rule) => rule.allowlists)].some((list) => allows(list, subject))
  }
}

export async function readAllowlists(workspace: Workspace): Promise<GitleaksAllowlists> {
  return new GitleaksAllowlists(await readGitleaksConfig(workspace))
}
