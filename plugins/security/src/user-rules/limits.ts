import {CliError} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import {msPerMegabyteFor} from '@terminal221b/kit/custom-secret-rules'
import {MB} from '@terminal221b/kit/text'
import {languageOf} from '../code/languages.ts'
import type {SourceFile} from '../code/source-files.ts'

/** What all the rules together may use, since a project that nobody trusts may have written them. */
export interface TimeBudget {
  readonly baseMs: number
  readonly msPerMegabyte: number
  readonly findings: number
}

export function timeBudgetFor(gitleaksRules: number): TimeBudget {
  return {baseMs: 10_000, msPerMegabyte: msPerMegabyteFor(gitleaksRules), findings: 50_000}
}

export const MAX_SEARCHED_BYTES = 32 * MB

export function badRule(id: string, problem: string, suggestion: string, definedIn = 'security.rules'): CliError {
  return new CliError('invalid_config', `The rule ${id} in ${definedIn} ${problem}.`, [suggestion])
}

export function tooSlow(id: string, definedIn: string | undefined): CliError {
  return badRule(id, 'takes too long', 'Give it a rarer keyword, or make it simpler.', definedIn)
}

export function tooMany(id: string, definedIn: string | undefined, {findings}: TimeBudget): CliError {
  return badRule(id, `takes the findings past ${findings}`, 'Make it narrower.', definedIn)
}

export function isInScope({language}: UserRule, {path, type}: SourceFile): boolean {
  // A rule would otherwise find its own definition.
  if (path === '.terminal221b/config.json') return false
  return !language || (type !== undefined && type !== 'vue' && type !== 'svelte' && languageOf(type) === language)
}
