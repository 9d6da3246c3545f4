import type {RE2JS} from '../re2.ts'
import type {CustomMatch, CustomRule, Span} from '../rule.ts'
import type {GitleaksConfig} from './config.ts'
import type {GitleaksRule, Requirement} from './parse.ts'

const MAX_DESCRIPTION = 200

interface Hit extends Span {
  readonly secret: Span
}

interface Place {
  readonly line: number
  readonly column: number
}

/** Shannon's, with Gitleaks' count of characters over a length in bytes. */
export function entropyOf(text: string): number {
  const counts = new Map<string, number>()
  for (const character of text) counts.set(character, (counts.get(character) ?? 0) + 1)
  const length = Buffer.byteLength(text)
  return [...counts.values()].reduce((sum, count) => sum - (count / length) * Math.log2(count / length), 0)
}

/** The group that the rule names, or else the first that is not empty, when the regex is run on its own match. */
export function secretIn(match: string, {regex, secretGroup = 0}: GitleaksRule): Span {
  const whole = {start: 0, end: match.length}
  const matcher = regex?.groupCount() ? regex.matcher(match) : undefined
  if (!matcher?.find()) return whole
  const groups = Array.from({length: matcher.groupCount()}, (_, index) => ({
    start: Math.max(0, matcher.start(index + 1)),
    end: Math.max(0, matcher.end(index + 1)),
  }))
  return groups[secretGroup - 1] ?? groups.find(({start, end}) => start < end) ?? whole
}

/** Without the line feeds at their ends. */
function* matchesOf(regex: RE2JS, text: string): Generator<Span> {
  const matcher = regex.matcher(text)
  // Asking whether there is a match is many times faster than asking where. One character back keeps `\b` right.
  for (let from = 0; regex.test(text.slice(Math.max(0, from - 1))) && matcher.find(); from = matcher.end()) {
    let start = matcher.start()
    let end = matcher.end()
    while (start < end && text[start] === '\n') start++
    while (start < end && text[end - 1] === '\n') end--
    if (start < end) yield {start, end}
  }
}

/** Text from no file may be from any. But a rule without keywords may rely on its path alone to stay narrow. */
function appliesTo({path: wanted, keywords}: GitleaksRule, path: string): boolean {
  return !wanted || (path === '' ? keywords.length > 0 : wanted.test(path))
}

function hitsOf(rule: GitleaksRule, text: string, path: string): Hit[] {
  if (!rule.regex || !appliesTo(rule, path)) return []
  return [...matchesOf(rule.regex, text)].flatMap(({start, end}) => {
    const inMatch = secretIn(text.slice(start, end), rule)
    const secret = {start: start + inMatch.start, end: start + inMatch.end}
    return rule.entropy && entropyOf(text.slice(secret.start, secret.end)) <= rule.entropy ? [] : {start, end, secret}
  })
}

/** For spans in order. */
function placesOf(spans: readonly Span[], text: string): Place[] {
  let line = 1
  let lineStart = 0
  let lineEnd = text.indexOf('\n')
  return spans.map(({start}) => {
    for (; lineEnd >= 0 && lineEnd < start; lineEnd = text.indexOf('\n', lineStart)) {
      lineStart = lineEnd + 1
      line++
    }
    return {line, column: start - lineStart}
  })
}

function isNear(a: Place, b: Place, {withinLines = Infinity, withinColumns = Infinity}: Requirement): boolean {
  return Math.abs(a.line - b.line) <= withinLines && Math.abs(a.column - b.column) <= withinColumns
}

/** A composite rule's hits are those with a hit of each required rule nearby. */
function search(rule: GitleaksRule, text: string, path: string, config: GitleaksConfig): Hit[] {
  let hits = hitsOf(rule, text, path)
  for (const requirement of hits.length > 0 ? rule.required : []) {
    const needed = config.rules.get(requirement.id)
    if (!needed) return []
    const others = placesOf(hitsOf(needed, text, path), text)
    const places = placesOf(hits, text)
    hits = hits.filter((_, index) => others.some((other) => isNear(places[index] as Place, other, requirement)))
  }
  return hits
}

/** Searches the text as if its lines ended in LF alone, and gives offsets into the text as it is. */
function withPlainLineEnds(text: string, find: (text: string) => Hit[]): Hit[] {
  const plain = text.replaceAll('\r\n', '\n')
  const hits = find(plain)
  if (plain.length === text.length) return hits
  let removed = 0
  let next = text.indexOf('\r\n')
  const moved = (offset: number): number => {
    for (; next >= 0 && next - removed < offset; next = text.indexOf('\r\n', next + 2)) removed++
    return offset + removed
  }
  // In this order the offsets only grow.
  return hits.map(({start, secret, end}) => ({
    start: moved(start),
    secret: {start: moved(secret.start), end: moved(secret.end)},
    end: moved(end),
  }))
}

/** The config's rules, with no allowlist applied. Gitleaks rates nothing, and fails on any finding. */
export function rulesOf(config: GitleaksConfig): CustomRule[] {
  return [...config.rules.values()]
    .filter(({skipReport}) => !skipReport)
    .map((rule) => ({
      id: rule.id,
      description: (rule.description ?? rule.id).slice(0, MAX_DESCRIPTION),
      severity: 'high',
      cwe: 'CWE-798',
      definedIn: rule.file,
      keywords: rule.regex ? rule.keywords : [],
      search: (text, path): CustomMatch[] =>
        withPlainLineEnds(text, (plain) => search(rule, plain, path, config)).map((hit) => ({
          ...hit,
          isSecretCertain: rule.secretGroup !== undefined,
        })),
      ...(!rule.regex && {matchesPath: (path) => rule.path?.test(path) === true}),
    }))
}
