import {hasCode, messageOf, type Workspace} from '@terminal221b/contracts'
import {decodeText} from '../../../text/decode.ts'
import {formatBytes, MB} from '../../../text/sizes.ts'
import {TimeBudget, OutOfTime} from '../time-budget.ts'
import type {Allowlist} from './allowlist.ts'
import {isDefaultRule} from './default-rules.ts'
import {GITLEAKS_CONFIG} from './file.ts'
import {type ProblemReporter, type ConfigFile, type GitleaksRule, parseConfig, shortened} from './parse.ts'

/** `.gitleaks.toml` with the files that it extends. Gitleaks' default config is not among them: our rules stand for it. */
export interface GitleaksConfig {
  readonly files: readonly string[]
  /** The rules that can run. */
  readonly rules: ReadonlyMap<string, GitleaksRule>
  /** What is written under the id of a default rule, which also bears on our rules for the same secrets. */
  readonly overrides: readonly GitleaksRule[]
  readonly disabledDefaults: readonly string[]
  readonly allowlists: readonly Allowlist[]
  readonly usesDefault: boolean
  /** What is not honoured. */
  readonly notes: readonly string[]
  /** Why rules that it has cannot run. */
  readonly problems: readonly string[]
  /** Those of the notes that are about a whole file, whose rules are then missing. */
  readonly unread: readonly string[]
}

type Assembly = Pick<ConfigFile, 'rules'> & {
  files: string[]
  disabled: string[]
  allowlists: Allowlist[]
  usesDefault: boolean
  /** False if a file that it extends is missing from it. */
  isWhole: boolean
}

/** Gitleaks' own limit. Its default config counts as a level. */
const MAX_EXTEND_DEPTH = 2
const MAX_BYTES = MB
const PARSE_MS = 10_000
const MAX_COMPLAINTS = 20

const emptyAssembly = (isWhole: boolean): Assembly => ({
  rules: new Map(),
  files: [],
  disabled: [],
  allowlists: [],
  usesDefault: false,
  isWhole,
})

function bareRule(id: string): GitleaksRule {
  return {id, file: GITLEAKS_CONFIG, keywords: [], allowlists: [], required: [], skipReport: false}
}

function overridden(base: GitleaksRule, own: GitleaksRule): GitleaksRule {
  return {
    ...base,
    description: own.description ?? base.description,
    regex: own.regex ?? base.regex,
    path: own.path ?? base.path,
    secretGroup: own.secretGroup ?? base.secretGroup,
    entropy: own.entropy ?? base.entropy,
    keywords: [...base.keywords, ...own.keywords],
    allowlists: [...base.allowlists, ...own.allowlists],
  }
}

function capped(sentences: readonly string[]): string[] {
  const distinct = [...new Set(sentences)]
  const more = distinct.length - MAX_COMPLAINTS
  return more > 0 ? [...distinct.slice(0, MAX_COMPLAINTS), `${GITLEAKS_CONFIG}: And ${more} more.`] : distinct
}

class Reader {
  readonly #workspace: Workspace
  readonly #notes: string[] = []
  readonly #problems: string[] = []
  readonly #unread: string[] = []

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  async config(): Promise<GitleaksConfig> {
    const {rules: written, files, disabled, allowlists, usesDefault} = await this.#assemble(GITLEAKS_CONFIG, 0)
    const rules = new Map<string, GitleaksRule>()
    for (const rule of written.values()) {
      const runnable = this.#runnable(rule, usesDefault)
      if (runnable) rules.set(rule.id, runnable)
    }
    for (const {id, file, required} of [...rules.values()]) {
      const missing = required.find((needed) => !rules.has(needed.id))
      if (!missing) continue
      rules.delete(id)
      this.#about(file).fail(`The rule ${shortened(id)} requires "${shortened(missing.id)}". Define a rule of that id.`)
    }
    return {
      files,
      rules,
      overrides: [...written.values()].filter(({id}) => isDefaultRule(id)),
      disabledDefaults: disabled.filter(isDefaultRule),
      allowlists,
      usesDefault,
      notes: capped([...this.#unread, ...this.#notes]),
      unread: this.#unread,
      problems: capped(this.#problems),
    }
  }

  #about(file: string): ProblemReporter {
    return {
      note: (text) => void this.#notes.push(`${shortened(file)}: ${text}`),
      fail: (text) => void this.#problems.push(`${shortened(file)}: ${text}`),
    }
  }

  async #read(name: string): Promise<(ConfigFile & {path: string}) | undefined> {
    const reporter = this.#about(name)
    try {
      const path = await this.#workspace.locate(name)
      const bytes = await this.#workspace.read(path, MAX_BYTES + 1)
      if (bytes.length > MAX_BYTES) return void reporter.fail(`It is over the limit of ${formatBytes(MAX_BYTES)}.`)
      let file: ConfigFile | undefined
      new TimeBudget(PARSE_MS, 0).spend(0, [path], () => (file = parseConfig(decodeText(bytes), path, reporter)))
      return file && {...file, path}
    } catch (error) {
      if (error instanceof OutOfTime) reporter.fail('Its regexes take too long to compile. Make them simpler.')
      else if (hasCode(error, 'path_refused'))
        this.#unread.push(
          `${shortened(name)}: It is not read, being no regular file in the workspace. Put a copy there.`,
        )
      else if (hasCode(error, 'not_found')) reporter.fail('It does not exist. extend.path starts at the workspace.')
      else if (hasCode(error, 'EACCES', 'io_error')) reporter.fail(`It cannot be read: ${messageOf(error)}`)
      else throw error
      return undefined
    }
  }

  async #base({path, useDefault}: ConfigFile['extend'], depth: number, about: ProblemReporter): Promise<Assembly> {
    if (depth === MAX_EXTEND_DEPTH) {
      if (path || useDefault) about.note(`Its [extend] is ignored: Gitleaks follows ${MAX_EXTEND_DEPTH} levels.`)
      return emptyAssembly(true)
    }
    const base = path ? await this.#assemble(path, depth + 1) : emptyAssembly(true)
    return {...base, usesDefault: base.usesDefault || useDefault}
  }

  async #assemble(name: string, depth: number): Promise<Assembly> {
    const file = await this.#read(name)
    if (!file) return emptyAssembly(false)
    const about = this.#about(file.path)
    const all = await this.#base(file.extend, depth, about)
    const isKnown = (id: string): boolean => all.rules.has(id) || isDefaultRule(id)
    all.files.push(file.path)

    for (const id of file.extend.disabledRules) {
      if (all.isWhole && !isKnown(id)) about.note(`disabledRules names ${shortened(id)}, which no extended config has.`)
      all.rules.delete(id)
      all.disabled.push(id)
    }
    for (const [id, rule] of file.rules) {
      const base = all.rules.get(id)
      all.rules.set(id, base ? overridden(base, rule) : rule)
    }
    for (const list of file.allowlists) {
      if (list.targetRules.length === 0) all.allowlists.push(list)
      else if (depth > 0) about.note('An allowlist with targetRules is ignored in an extended file, as in Gitleaks.')
      for (const id of depth === 0 ? list.targetRules : []) {
        const rule = all.rules.get(id) ?? bareRule(id)
        if (isKnown(id)) all.rules.set(id, {...rule, allowlists: [...rule.allowlists, list]})
        else about.note(`targetRules names ${shortened(id)}, which is neither defined nor a default rule of Gitleaks.`)
      }
    }
    return all
  }

  #runnable(rule: GitleaksRule, usesDefault: boolean): GitleaksRule | undefined {
    const {id, regex, path, secretGroup = 0} = rule
    const about = this.#about(rule.file)
    const name = `The rule ${shortened(id)}`
    if (regex && secretGroup > regex.groupCount())
      return void about.fail(`${name} has secretGroup ${secretGroup}, but its regex has no such group.`)
    if (usesDefault && isDefaultRule(id)) {
      if (!regex)
        return secretGroup ? void about.note(`${name} has no regex, so its secretGroup is ignored.`) : undefined
      about.note(`${name} runs without the keywords, entropy and allowlists of Gitleaks' default rule of that id.`)
      // Its keywords only add to the default rule's, so alone they would pass over texts that Gitleaks searches.
      return {...rule, keywords: []}
    }
    if (regex ?? path) return rule
    if (!isDefaultRule(id)) about.note(`${name} has no regex or path, and so finds nothing.`)
    return undefined
  }
}

/** Never throws for what is in the files, and reads none outside the workspace. */
export function readGitleaksConfig(workspace: Workspace): Promise<GitleaksConfig> {
  return new Reader(workspace).config()
}
