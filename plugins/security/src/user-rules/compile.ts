import {messageOf} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import {ruleCatalogue} from '../rulebook/catalogue.ts'
import type {FileType, Language} from '../code/languages.ts'
import type {Match, Span} from '../code/rule.ts'
import {hasGrammar, Parser, spanOf} from '../code/pattern-parser.ts'
import {MAX_SOURCE_BYTES, type SourceFile} from '../code/source-files.ts'
import {describeUserRule} from './describe.ts'
import {badRule, isInScope, MAX_SEARCHED_BYTES} from './limits.ts'

/** A user's rule, checked and ready. It has no way to carry a fix. */
export interface CompiledRule {
  readonly rule: Match['rule']
  /** Where it is written, if not in `security.rules`. */
  readonly definedIn?: string
  readonly maxBytes: number
  appliesTo(file: SourceFile): boolean
  /** Yields after each bounded piece of work, so that the caller can keep time. */
  search(text: string, type: FileType | undefined, path: string): Iterable<Span[]> | AsyncIterable<Span[]>
}

type Search = Pick<CompiledRule, 'maxBytes' | 'search'>

async function regexSearch({id, keyword}: UserRule, regex: string): Promise<Search> {
  if (!keyword)
    throw badRule(id, 'has a regex but no keyword', 'Add "keyword": literal text that is in or beside every match.')
  const {windowedSearch} = await import('@terminal221b/kit/custom-secret-rules')
  try {
    return {maxBytes: MAX_SEARCHED_BYTES, search: windowedSearch(regex, keyword)}
  } catch (error) {
    throw badRule(
      id,
      `has a regex that cannot be used: ${messageOf(error)}`,
      'Write it in RE2 syntax, which has no lookaround or back-references.',
    )
  }
}

/** Words of the pattern that are not metavariables. A file without all of them cannot match. */
function literalWords(pattern: string): string[] {
  return pattern.replace(/\$+[A-Z_][A-Z\d_]*/g, ' ').match(/[A-Za-z_]\w+/g) ?? []
}

/** How a fragment is completed for a grammar that would misread it alone, and the node that it then is. */
function patternIn(language: Language, pattern: string): string | {context: string; selector: string} {
  // Outside a function, Go reads `a.b(c)` as a conversion to the type `a.b`.
  const isGoCall = language === 'go' && /^[\w$.]+\([^]*\)$/.test(pattern.trim())
  return isGoCall ? {context: `func f() { ${pattern} }`, selector: 'call_expression'} : pattern
}

async function patternSearch({id, keyword, language}: UserRule, source: string, parser: Parser): Promise<Search> {
  if (!language || !hasGrammar(language)) {
    throw badRule(
      id,
      'has a pattern but no language that patterns work in',
      'Set "language" to javascript, python, go, rust, java or shell, or use a regex.',
    )
  }
  const query = {rule: {pattern: patternIn(language, source)}}
  const sample = source.replace(/\$+(?=[A-Z_])|\$\$\$/g, '_')
  const advice = 'Write one whole expression or statement, with $NAME for a node and $$$NAME for several.'
  let parses = false
  for (const type of language === 'javascript' ? (['tsx', 'typescript'] as const) : [language]) {
    for (const ending of ['\n', ';'])
      parses ||= !(await parser.parse(type, sample + ending)).find({rule: {kind: 'ERROR'}})
  }
  if (!parses) throw badRule(id, `has a pattern that is not valid ${language}`, advice)
  try {
    ;(await parser.parse(language, '')).find(query)
  } catch {
    throw badRule(id, 'has a pattern that is not a single piece of code', advice)
  }
  const words = literalWords(source)
  return {
    maxBytes: MAX_SOURCE_BYTES,
    async *search(text, type = language) {
      if (!words.every((word) => text.includes(word))) return
      if (keyword && !text.toLowerCase().includes(keyword.toLowerCase())) return
      yield (await parser.parse(type, text)).findAll(query).map(spanOf)
    },
  }
}

function searchOf(rule: UserRule, parser: Parser): Promise<Search> {
  const {id, regex, pattern} = rule
  if (regex !== undefined && pattern === undefined) return regexSearch(rule, regex)
  if (pattern !== undefined && regex === undefined) return patternSearch(rule, pattern, parser)
  throw badRule(id, 'needs either a regex or a pattern', 'Give it "regex" and "keyword", or "pattern" and "language".')
}

/** Throws `invalid_config`, naming the first rule that cannot be used. */
export async function compileUserRules(rules: readonly UserRule[]): Promise<CompiledRule[]> {
  const builtIn = ruleCatalogue()
  const parser = new Parser()
  const seen = new Map<string, string>()
  const compiled: CompiledRule[] = []
  for (const rule of rules) {
    const {id} = rule
    // The user and the project may well both have a copy of one rule.
    if (seen.get(id) === JSON.stringify(rule)) continue
    if (builtIn.has(id)) throw badRule(id, 'has the id of a built-in rule', 'Give it another id.')
    if (seen.has(id)) throw badRule(id, 'is defined twice', "Give one another id. Your rules and the project's add up.")
    seen.set(id, JSON.stringify(rule))
    compiled.push({
      rule: describeUserRule(rule),
      appliesTo: (file) => isInScope(rule, file),
      ...(await searchOf(rule, parser)),
    })
  }
  return compiled
}
