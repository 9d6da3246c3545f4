import {messageOf} from '@terminal221b/contracts'
import {parse, TomlError} from 'smol-toml'
import {compileRe2, type RE2JS} from '../re2.ts'
import type {Allowlist} from './allowlist.ts'
import {Table} from './table.ts'

export interface Requirement {
  readonly id: string
  readonly withinLines?: number
  readonly withinColumns?: number
}

/** A rule as it is written. What is absent may come from the config that this one extends. */
export interface GitleaksRule {
  readonly id: string
  readonly file: string
  readonly description?: string
  readonly regex?: RE2JS
  readonly path?: RE2JS
  readonly secretGroup?: number
  readonly entropy?: number
  /** In lower case. */
  readonly keywords: readonly string[]
  readonly allowlists: readonly Allowlist[]
  readonly required: readonly Requirement[]
  readonly skipReport: boolean
}

export interface ConfigFile {
  readonly rules: Map<string, GitleaksRule>
  readonly allowlists: readonly (Allowlist & {readonly targetRules: readonly string[]})[]
  readonly extend: {readonly path: string; readonly useDefault: boolean; readonly disabledRules: readonly string[]}
}

/** Each takes a sentence. */
export interface ProblemReporter {
  /** Something is not honoured. */
  note(text: string): void
  /** A rule cannot run, so a scan would miss what its author wants found. */
  fail(text: string): void
}

/** Gitleaks sets no limit, and an allowlist's regexes make one program. */
const MAX_PROGRAM_SIZE = 100_000
const MAX_TOTAL_PROGRAM_SIZE = 500_000
const MAX_QUOTED = 80
const CONDITIONS = new Map(Object.entries({'': false, OR: false, '||': false, AND: true, '&&': true}))
const TARGETS = ['secret', 'match', 'line'] as const
const RE2_ADVICE = "Write it in Go's syntax, which has no lookaround or back-references."

export const shortened = (text: string): string => (text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text)

/** The engine's own message quotes the regex, and in an allowlist that may be a secret. */
const faultOf = (error: unknown): string => messageOf(error).replace(/^error parsing regexp: |: `[^]*/g, '')

class Parser {
  readonly #file: string
  readonly #complaints: ProblemReporter
  #programSize = 0

  constructor(file: string, reporter: ProblemReporter) {
    this.#file = file
    this.#complaints = reporter
  }

  config(top: Table): ConfigFile {
    const rules = top.tables('rules').flatMap((table, index) => this.#rule(table, index) ?? [])
    const allowlists = allowlistTables(top).flatMap((table, index) => {
      const targetRules = table.texts('targetRules')
      const list = this.#allowlist(table, `allowlist ${index + 1}`)
      return list ? {...list, targetRules} : []
    })
    const [table = new Table()] = top.tables('extend')
    const extend = {
      path: table.text('path'),
      useDefault: table.flag('useDefault'),
      disabledRules: table.texts('disabledRules'),
    }
    if (table.text('url')) this.#complaints.note('extend.url is not fetched. Copy that file here and use extend.path.')
    top.skip('title', 'description', 'minVersion')
    this.#nameUnused(table, '[extend]')
    this.#nameUnused(top, 'the top level')
    const byId = new Map<string, GitleaksRule>()
    for (const rule of rules) {
      if (byId.has(rule.id))
        this.#complaints.note(`Only the last rule ${shortened(rule.id)} runs. Give each its own id.`)
      byId.set(rule.id, rule)
    }
    return {rules: byId, allowlists, extend}
  }

  #rule(table: Table, index: number): GitleaksRule | undefined {
    let id = table.text('id')
    if (id.trim() === '') {
      id = `rule-${index + 1}`
      this.#complaints.note(`Rule ${index + 1} has no id, so its findings are named ${id}.`)
    }
    const name = `the rule ${shortened(id)}`
    const rule = {
      id,
      file: this.#file,
      description: table.text('description') || undefined,
      secretGroup: table.number('secretGroup') || undefined,
      entropy: table.number('entropy') || undefined,
      keywords: table.texts('keywords').map((keyword) => keyword.toLowerCase()),
      allowlists: allowlistTables(table).flatMap((list) => this.#allowlist(list, `an allowlist of ${name}`) ?? []),
      required: table.tables('required').map((needed) => this.#requirement(needed, name)),
      skipReport: table.flag('skipReport'),
    }
    const regex = table.text('regex')
    const path = table.text('path')
    table.skip('tags')
    this.#nameUnused(table, name)
    try {
      return {...rule, regex: regex ? this.#compile(regex) : undefined, path: path ? this.#compile(path) : undefined}
    } catch (error) {
      this.#complaints.fail(`A regex of ${name} cannot be used: ${faultOf(error)}. ${RE2_ADVICE}`)
      return undefined
    }
  }

  #requirement(table: Table, owner: string): Requirement {
    const requirement = {
      id: table.text('id'),
      withinLines: table.number('withinLines'),
      withinColumns: table.number('withinColumns'),
    }
    this.#nameUnused(table, `a requirement of ${owner}`)
    return requirement
  }

  /** A list with a fault is left out whole: without one of its criteria it might allow more than was meant. */
  #allowlist(table: Table, name: string): Allowlist | undefined {
    const needsAll = CONDITIONS.get(table.text('condition').toUpperCase())
    const target = table.text('regexTarget') || 'secret'
    const regexTarget = TARGETS.find((known) => known === target)
    const commits = table.texts('commits').map((commit) => commit.trim().toLowerCase())
    const stopwords = table.texts('stopwords').map((word) => word.toLowerCase())
    const paths = table.texts('paths')
    const regexes = table.texts('regexes')
    table.skip('description')
    this.#nameUnused(table, name)
    const leaveOut = (why: string): undefined => void this.#complaints.note(`Nothing is hidden by ${name}: ${why}`)

    if (needsAll === undefined) return leaveOut('its condition must be AND or OR.')
    if (!regexTarget) return leaveOut('its regexTarget must be secret, match or line.')
    if ([commits, stopwords, paths, regexes].every(({length}) => length === 0))
      return leaveOut('it has no commits, paths, regexes or stopwords.')
    if (commits.some((commit) => !/^(?:[\da-f]{40}|[\da-f]{64})$/.test(commit)))
      this.#complaints.note(`A commit in ${name} is not a full id, and matches nothing.`)
    try {
      return {
        needsAll,
        regexTarget,
        commits: commits.length > 0 ? new Set(commits.filter(Boolean)) : undefined,
        stopwords: stopwords.length > 0 ? stopwords : undefined,
        paths: this.#anyOf(paths),
        regexes: this.#anyOf(regexes),
      }
    } catch (error) {
      return leaveOut(`one of its regexes cannot be used: ${faultOf(error)}. ${RE2_ADVICE}`)
    }
  }

  /** Joined as Gitleaks joins them, so that a flag such as `(?i)` in one holds for those after it. */
  #anyOf(regexes: readonly string[]): RE2JS | undefined {
    return regexes.length > 0 ? this.#compile(regexes.join('|')) : undefined
  }

  #compile(regex: string): RE2JS {
    if (this.#programSize > MAX_TOTAL_PROGRAM_SIZE) throw new Error("the file's regexes together repeat too much")
    const compiled = compileRe2(regex, MAX_PROGRAM_SIZE)
    this.#programSize += compiled.programSize()
    return compiled
  }

  #nameUnused(table: Table, place: string): void {
    const keys = table.unused().join(', ')
    if (keys) this.#complaints.note(`Ignored in ${place}, as unknown or of the wrong type: ${shortened(keys)}.`)
  }
}

/** The singular is the spelling before Gitleaks 8.21 in a rule, and before 8.25 at the top. */
function allowlistTables(owner: Table): Table[] {
  return [...owner.tables('allowlists'), ...owner.tables('allowlist')]
}

/** Undefined, after a complaint, if the text is not TOML. */
export function parseConfig(text: string, file: string, reporter: ProblemReporter): ConfigFile | undefined {
  try {
    return new Parser(file, reporter).config(new Table(parse(text)))
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the message quotes the file.
    const [cause = ''] = error.message.replace('Invalid TOML document: ', '').split(/\. |\.?\n/)
    reporter.fail(`It is not valid TOML at line ${error.line}, column ${error.column}: ${cause}. Correct that line.`)
    return undefined
  }
}
