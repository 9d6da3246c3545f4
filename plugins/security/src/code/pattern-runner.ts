import {codeAround} from './code-around.ts'
import {type FileType, type Language, languageOf} from './languages.ts'
import {Parser, spanOf} from './pattern-parser.ts'
import {type Region, regionMatches} from './regions/region.ts'
import type {Check, Match, Matcher, RunnableRule, Span} from './rule.ts'

interface RuleMatcher {
  readonly rule: RunnableRule
  readonly matcher: Matcher
}

/** The languages that are cut into regions, and not parsed. */
const REGION_READERS: Partial<Record<Language, () => Promise<{regionsOf(text: string): Region[]}>>> = {
  solidity: () => import('./regions/solidity.ts'),
  dockerfile: () => import('./regions/dockerfile.ts'),
  workflow: () => import('./regions/workflow.ts'),
  template: () => import('./regions/template.ts'),
}

/** Runs the rules that need nothing but one file's text: those for regions, for shapes of syntax, and for the shell. */
export class PatternRunner {
  readonly #rules: readonly RunnableRule[]
  readonly #parser = new Parser()

  constructor(rules: readonly RunnableRule[]) {
    this.#rules = rules
  }

  /** Whether it has any rule for such a file. */
  reads(type: FileType): boolean {
    return this.#matchers(languageOf(type)).length > 0
  }

  async matches(text: string, type: FileType): Promise<Match[]> {
    const language = languageOf(type)
    const ruleMatchers = this.#matchers(language).filter(
      ({matcher}) => 'region' in matcher || matcher.prefilter?.every((prefilter) => prefilter.test(text)) !== false,
    )
    const reader = REGION_READERS[language]
    if (reader) return distinct(await this.#inRegions((await reader()).regionsOf(text), ruleMatchers))
    const hasCalls = ruleMatchers.some(({matcher}) => !('node' in matcher))
    return distinct([
      ...(await this.#shapes(text, type, ruleMatchers)),
      ...(hasCalls ? await this.#commands(text) : []),
    ])
  }

  readonly #byLanguage = new Map<Language, RuleMatcher[]>()

  #matchers(language: Language): RuleMatcher[] {
    const known =
      this.#byLanguage.get(language) ??
      this.#rules
        .filter((rule) => rule.language === language)
        .flatMap((rule) => (rule.match ?? []).map((matcher) => ({rule, matcher})))
        .filter(({matcher}) => 'region' in matcher || 'node' in matcher || language === 'shell')
    this.#byLanguage.set(language, known)
    return known
  }

  async #shapes(text: string, type: FileType, ruleMatchers: readonly RuleMatcher[]): Promise<Match[]> {
    if (!ruleMatchers.some(({matcher}) => 'node' in matcher)) return []
    const root = await this.#parser.parse(type, text)
    return ruleMatchers.flatMap(({rule, matcher}) => {
      if (!('node' in matcher)) return []
      return root.findAll({rule: matcher.node}).flatMap((node) => {
        const span = spanOf(node)
        const holds = (check: Check): boolean =>
          'scope' in check
            ? check.scope.test(codeAround(text, type, span))
            : 'at' in check && check.source?.test(node.text()) === true
        return matcher.unless?.some(holds)
          ? []
          : {rule, ...span, severity: matcher.raise?.find(({when}) => holds(when))?.to}
      })
    })
  }

  /** No data crosses from one script to another, so each is a project by itself. */
  async #commands(text: string): Promise<Match[]> {
    const {matchesInText} = await import('../flow/project/analyse.ts')
    return matchesInText('shell', text, this.#rules)
  }

  async #inRegions(regions: readonly Region[], ruleMatchers: readonly RuleMatcher[]): Promise<Match[]> {
    const matches = ruleMatchers.flatMap(({rule, matcher}) =>
      'region' in matcher ? regionMatches(regions, rule, matcher) : [],
    )
    for (const {start, text} of regions.filter(({kind}) => kind === 'shell')) {
      for (const match of await this.matches(text, 'shell')) {
        matches.push({...moved(match, start), edit: match.edit && moved(match.edit, start)})
      }
    }
    return matches
  }
}

function moved<Place extends Span>(place: Place, by: number): Place {
  return {...place, start: place.start + by, end: place.end + by}
}

/** One finding for each weakness at each place, in the order of the file. */
function distinct(matches: readonly Match[]): Match[] {
  const first = new Map<string, Match>()
  for (const match of matches) {
    const key = `${match.start} ${match.end} ${match.rule.cwe ?? match.rule.id}`
    if (!first.has(key)) first.set(key, match)
  }
  return [...first.values()].sort((a, b) => a.start - b.start)
}
