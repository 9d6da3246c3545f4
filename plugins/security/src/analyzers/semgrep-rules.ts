import {readdirSync, statSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {CliError, type RunContext} from '@terminal221b/contracts'
import {readInputFile} from '@terminal221b/kit/files'
import {decodeText, MB} from '@terminal221b/kit/text'
import {parseDocument} from 'yaml'

const MAX_FILE_BYTES = 16 * MB
const MAX_TITLE_LENGTH = 120

export interface RuleFile {
  readonly path: string
  readonly text: string
  /** By rule id. They are read here because in a report Semgrep has filled a message in with the source. */
  readonly titles: ReadonlyMap<string, string>
}

function titleOf(message: string): string {
  const [sentence = ''] = message
    .replace(/\s+/g, ' ')
    .trim()
    .split(/(?<!\b(?:e\.g|i\.e))\.(?: |$)/, 1)
  return sentence.length > MAX_TITLE_LENGTH ? `${sentence.slice(0, MAX_TITLE_LENGTH - 1).trimEnd()}…` : sentence
}

/** Undefined for YAML that is something else. */
export function readRuleFile(path: string): RuleFile | undefined {
  const text = decodeText(readInputFile(path, MAX_FILE_BYTES))
  if (!/(?:^|[{,]\s*)["']?rules["']?\s*:/m.test(text)) return undefined
  const document = parseDocument(text)
  const [error] = document.errors
  if (error) {
    throw new CliError('invalid_input', `${path} is not valid YAML at line ${error.linePos?.[0].line ?? 1}.`, [
      'Correct it, or take it out of security.semgrepRules.',
    ])
  }
  const rules: unknown = document.toJS({maxAliasCount: 10_000})?.rules
  if (!Array.isArray(rules)) return undefined
  // Such a rule names other rules, which Semgrep would fetch from its registry.
  if (rules.some((rule) => rule?.mode === 'join' || rule?.join)) {
    throw new CliError('invalid_input', `${path} has a rule in join mode, which is not supported.`, [
      'Take that rule out.',
    ])
  }
  return {path, text, titles: new Map(rules.map((rule) => [String(rule?.id), titleOf(String(rule?.message ?? ''))]))}
}

function yamlUnder(folder: string): string[] {
  return readdirSync(folder, {withFileTypes: true}).flatMap((entry) => {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) return entry.name.startsWith('.') ? [] : yamlUnder(path)
    return /(?<!\.test|\.fixed)\.ya?ml$/.test(entry.name) ? path : []
  })
}

/** The rules in `security.semgrepRules`. Semgrep is given copies, so no entry can be taken for a name in its registry. */
export function ownRuleFiles({config, workspace, directories}: RunContext): RuleFile[] {
  const files = (config.security?.semgrepRules ?? []).flatMap((entry) => {
    const path = resolve(
      workspace.root,
      entry.replace(/^~(?=\/)/, () => directories.home),
    )
    const stats = statSync(path, {throwIfNoEntry: false})
    if (!stats) {
      throw new CliError('not_found', `security.semgrepRules names ${entry}, which is no file or folder here.`, [
        'Give a path from the workspace. Rules are never downloaded, so save those from the registry first.',
      ])
    }
    const found = (stats.isDirectory() ? yamlUnder(path).sort() : [path]).flatMap((file) => readRuleFile(file) ?? [])
    if (found.length > 0) return found
    throw new CliError('invalid_input', `security.semgrepRules names ${entry}, which holds no Semgrep rules.`, [
      'A file of rules is YAML with a "rules" list.',
    ])
  })
  return [...new Map(files.map((file) => [file.path, file])).values()]
}
