// Findings from advisories in the OSV format.
import type {ReportedFinding, Severity} from '@terminal221b/contracts'
import {canonicalName, compareVersions, lowestAbove} from '@terminal221b/kit/dependencies'

/** Each database has its own way to name the code that is affected. */
interface EcosystemSpecific {
  /** Go's have a path and symbols, and PyPA's modules and an attribute. */
  readonly imports?: {path?: string; symbols?: string[]; modules?: string[]; attribute?: string}[]
  /** RustSec's. */
  readonly affects?: {functions?: string[]}
  /** GitHub's. */
  readonly affected_functions?: string[]
}

interface Affected {
  readonly package?: {name: string; ecosystem: string}
  readonly ranges?: {type: string; events: {fixed?: string}[]}[]
  readonly ecosystem_specific?: EcosystemSpecific
  readonly database_specific?: {informational?: string}
}

export interface Advisory {
  readonly id: string
  readonly summary?: string
  readonly details?: string
  readonly affected?: Affected[]
  readonly database_specific?: {severity?: string; cwe_ids?: string[]}
}

export interface Package {
  readonly name: string
  readonly version: string
  readonly ecosystem: string
}

/** The code that an advisory is about, where it says. */
export interface AffectedCode {
  /** Go's packages within the module. */
  readonly packages?: readonly string[]
  /** Each as the language writes it, from the package's name on. */
  readonly functions?: readonly string[]
}

export type Match = ReportedFinding & {package: {name: string; version: string}; affects?: AffectedCode}

const MAX_TITLE_LENGTH = 160
const LABELS: Record<string, Severity> = {LOW: 'low', MODERATE: 'medium', HIGH: 'high', CRITICAL: 'critical'}

/** By the bands of the CVSS standard. An advisory without a score counts as high. */
export function severityOfScore(score: number | undefined): Severity {
  if (score === undefined || Number.isNaN(score)) return 'high'
  return score >= 9 ? 'critical' : score >= 7 ? 'high' : score >= 4 ? 'medium' : 'low'
}

/** The first sentence, on one line. */
export function titleFrom(text: string | undefined): {message?: string} {
  const [sentence = ''] = (text ?? '')
    .replace(/\s+/g, ' ')
    .trim()
    .split(/(?<=[^.]{20}\.) (?=[A-Z])/)
  const message = sentence.length > MAX_TITLE_LENGTH ? `${sentence.slice(0, MAX_TITLE_LENGTH - 1)}…` : sentence
  return message ? {message: message.toWellFormed()} : {}
}

function fixIn(affected: readonly Affected[], version: string): string | undefined {
  const fixes = affected
    .flatMap(({ranges = []}) => ranges.filter(({type}) => type !== 'GIT'))
    .flatMap(({events}) => events.flatMap(({fixed}) => fixed ?? []))
  return lowestAbove(version, fixes)
}

function codeIn(affected: readonly Affected[]): AffectedCode {
  const specifics = affected.flatMap(({ecosystem_specific}) => ecosystem_specific ?? [])
  const imports = specifics.flatMap((each) => each.imports ?? [])
  const functions = [
    ...imports.flatMap(({path, symbols}) => (symbols ?? []).map((symbol) => `${path}.${symbol}`)),
    ...imports.flatMap(({modules, attribute}) => (modules ?? []).map((module) => `${module}.${attribute}`)),
    ...specifics.flatMap((each) => each.affects?.functions ?? each.affected_functions ?? []),
  ]
  const isAllOfAPackage = imports.some(({path, symbols}) => path && !symbols?.length)
  return {packages: imports.flatMap(({path}) => path ?? []), functions: isAllOfAPackage ? [] : functions}
}

/** One finding from all the advisories that are about one flaw. Its rule is the id that sorts first, GitHub's if any. */
export function matchOf(
  advisories: readonly Advisory[],
  {aliases = [], max_severity}: {aliases?: string[] | null; max_severity?: string},
  {name, version, ecosystem}: Package,
): Omit<Match, 'path'> {
  const sorted = advisories.toSorted((a, b) => (a.id < b.id ? -1 : 1))
  const rule = sorted[0]?.id ?? ''
  const isOurs = ({package: named}: Affected): boolean =>
    named?.ecosystem === ecosystem && canonicalName(ecosystem, named.name) === canonicalName(ecosystem, name)
  const affected = sorted.map((advisory) => advisory.affected?.filter(isOurs) ?? [])
  // Where databases disagree, only the later version is safe by both.
  const fixed = affected.flatMap((each) => fixIn(each, version) ?? []).sort(compareVersions)
  const fixedIn = fixed.at(-1)?.replace(/^(?=\d)/, ecosystem === 'Go' ? 'v' : '')
  const label = sorted.map((each) => LABELS[each.database_specific?.severity ?? '']).find(Boolean)
  const isNotice = affected.flat().some((each) => each.database_specific?.informational)
  const score = max_severity ? Number(max_severity) : undefined
  const cwe = sorted.flatMap((each) => each.database_specific?.cwe_ids ?? []).find((id) => /^CWE-\d+$/.test(id))
  const others = (aliases ?? []).filter((id) => id !== rule)
  return {
    rule,
    kind: 'dependency',
    severity: label ?? (isNotice && score === undefined ? 'low' : severityOfScore(score)),
    ...titleFrom(sorted.find(({summary}) => summary)?.summary ?? sorted[0]?.details),
    ...(cwe && {cwe}),
    ...(others.length > 0 && {aliases: others}),
    package: {name, version, ...(fixedIn && {fixedIn})},
    affects: codeIn(affected.flat()),
  }
}
