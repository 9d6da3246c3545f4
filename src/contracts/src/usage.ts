import {stripVTControlCharacters} from 'node:util'
import type {CommandSchema} from './command-schema.ts'
import {CliError} from './errors.ts'
import {nearest} from './validation.ts'

/** What oclif's parser throws. `args` is what is missing, or what is left over. */
interface ParseFailure extends Error {
  readonly args?: (string | {name: string; description?: string})[]
  readonly flags?: string[]
}

/** What follows every mistake in a command line. */
export function usageAdvice({title, 'x-examples': [example] = []}: CommandSchema): string[] {
  return [...(example ? [`For example: terminal221b ${example}`] : []), `See: terminal221b ${title} --help`]
}

function sentencesOf({message, args = [], flags = []}: ParseFailure, known: readonly string[]): string[] {
  const unknown = flags.map((flag) => {
    const meant = nearest(flag.replace(/=.*/s, ''), known)
    return `There is no flag ${flag}.${meant ? ` Did you mean ${meant}?` : ''}`
  })
  const misplaced = args.map((arg) =>
    typeof arg === 'string'
      ? `"${arg}" is one argument too many.`
      : `${arg.name.toUpperCase()} is missing. ${arg.description ?? ''}`.trim(),
  )
  if (unknown.length + misplaced.length > 0) return [...unknown, ...misplaced]
  return stripVTControlCharacters(message)
    .replace(/^The following errors? occurred:|See more help with --help$/g, '')
    .replace(/Missing required flag ([\w-]+)/g, '--$1 is missing.')
    .replace(/(--[\w-]+)(?:=.*?)? cannot also be provided when using (--[\w-]+)/g, '$1 and $2 cannot be used together.')
    .trim()
    .split(/\n\s*/)
}

/** Says it in the words that the rest of the product uses. */
export function usageError(failure: ParseFailure, schema: CommandSchema, flagNames: readonly string[]): CliError {
  const known = flagNames.map((name) => `--${name}`)
  return new CliError('usage', sentencesOf(failure, known).join('\n'), usageAdvice(schema))
}
