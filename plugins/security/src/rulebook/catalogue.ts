import type {UserRule} from '@terminal221b/contracts/config/security'
import type {RuleEntry} from '@terminal221b/contracts/records/rule'
import {SECRET_RULES, type SecretRule} from '@terminal221b/kit/secrets'
import {describeUserRule} from '../user-rules/describe.ts'
import type {CodeRule} from '../code/rule.ts'
import {CODE_RULES} from '../code/rules/index.ts'
import {FIXERS} from '../fixes/registry.ts'
import type {Candidate} from '../flow/report/candidates.ts'

function codeEntry({
  id,
  language,
  title,
  description,
  cwe,
  severity,
  help,
  match = [],
  unsafe,
  safe,
}: CodeRule): RuleEntry {
  const gravest: Candidate = {finding: {rule: id, kind: 'code', severity, path: ''}, strength: 'remote'}
  const fixable = match.some((matcher) => 'fix' in matcher) || FIXERS.some(({takes}) => takes(gravest))
  return {
    id,
    language,
    title,
    description,
    cwe,
    severity,
    help,
    kind: 'code',
    origin: 'built-in',
    fixable,
    examples: {unsafe, safe},
  }
}

function secretEntry({id, description, severity, source}: SecretRule): RuleEntry {
  return {
    id,
    kind: 'secret',
    origin: 'built-in',
    severity,
    cwe: 'CWE-798',
    title: description,
    description: 'A credential is written in a file, so everyone who can read the file or its history can use it.',
    help: 'Revoke it, then read its replacement from the environment or a secret store. Deleting the line is not enough, since git keeps it.',
    fixable: true,
    source,
  }
}

/** Every rule by its id. A user's rule never takes the place of an earlier one. */
export function ruleCatalogue(userRules: readonly UserRule[] = []): Map<string, RuleEntry> {
  const catalogue = new Map<string, RuleEntry>()
  for (const entry of [
    ...CODE_RULES.map(codeEntry),
    ...SECRET_RULES.map(secretEntry),
    ...userRules.map(describeUserRule),
  ]) {
    if (!catalogue.has(entry.id)) catalogue.set(entry.id, entry)
  }
  return catalogue
}
