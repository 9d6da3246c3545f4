import {basename} from 'node:path'
import {CliError} from '@terminal221b/contracts'
import {type Part, readShell} from './shell.ts'
import {ANY_TEXT, hasWildcard, literal, matches, type Word} from './words.ts'

/** Starts a rule that is a whole command line, compared letter for letter. */
export const WHOLE_LINE = '= '

export interface Rule {
  readonly text: string
  /** Absent from a whole-line rule. */
  readonly part?: Part
}

const SEPARATOR = '\x02'

export function readRule(text: string, setting: string, home: string): Rule {
  if (text.startsWith(WHOLE_LINE)) return {text}
  const {parts, obscure} = readShell(text, ['/'], home)
  const [part] = parts
  if (part?.words.length && parts.length === 1 && obscure.every((reason) => reason.includes('folder')))
    return {text, part}
  throw new CliError('invalid_config', `The rule ${JSON.stringify(text)} in ${setting} is not one simple command.`, [
    'Write one rule for each command, such as "git push" or "npm run *".',
    `To match a whole command line exactly, start the rule with "${WHOLE_LINE}".`,
  ])
}

const spelling = ({kind, value, text}: Word): string => (kind === 'literal' ? value : text)
const patternOf = (word: Word): string => (word.patterns.length === 1 ? (word.patterns[0] ?? '') : word.text)

function surroundings({assignments, redirects}: Part, spell: (word: Word) => string): string[] {
  return [
    ...assignments.map(({name, value}) => `${name}=${spell(value)}`),
    ...redirects.map(({operator, target}) => `${operator} ${spell(target)}`),
  ]
}

export const isExact = (rule: Part): boolean => !rule.words.some((word) => hasWildcard(patternOf(word)))

/** An allow rule covers what it spells out, assignments and redirections included, and nothing more. */
export function allows(rule: Part, part: Part): boolean {
  const wanted = surroundings(rule, patternOf)
  const found = surroundings(part, spelling)
  if (wanted.length !== found.length || !wanted.every((item, index) => matches(item, found[index] ?? ''))) return false
  const pattern = rule.words.map(patternOf).join(SEPARATOR)
  const text = part.words.map(spelling).join(SEPARATOR)
  return matches(pattern, text) || pattern === `${text}${SEPARATOR}${ANY_TEXT}`
}

const isFlag = (text: string): boolean => /^-./.test(text)

/** `-rf` is also `-r -f`, and `--force=yes` is also `--force`. */
function hasFlag(pattern: string, flags: readonly string[]): boolean {
  if (flags.some((flag) => matches(pattern, flag) || matches(pattern, flag.split('=')[0] ?? ''))) return true
  const letters = flags.flatMap((flag) => /^-(\w+)/.exec(flag)?.[1] ?? []).join('')
  return /^-[a-zA-Z]{1,4}$/.test(pattern) && [...pattern.slice(1)].every((letter) => letters.includes(letter))
}

/** Whether the operands start with the patterns. A word after a flag may be that flag's value, so it may be skipped. */
function startsWith(args: readonly string[], patterns: readonly string[]): boolean {
  const reach = (counts: Iterable<number>): Set<number> => {
    const reached = new Set(counts)
    for (const count of reached) if (patterns[count] === ANY_TEXT) reached.add(count + 1)
    return reached
  }
  let matched = reach([0])
  for (const [index, arg] of args.entries()) {
    if (matched.has(patterns.length)) break
    if (isFlag(arg)) continue
    const maySkip = (count: number): boolean => patterns[count] === ANY_TEXT || isFlag(args[index - 1] ?? '')
    matched = reach(
      [...matched].flatMap((count) => [
        ...(maySkip(count) ? [count] : []),
        ...(matches(patterns[count] ?? '', arg) ? [count + 1] : []),
      ]),
    )
  }
  return matched.has(patterns.length)
}

/** Braces are spread, and the escapes of a `$'…'` are decoded. */
function looseSpellings(word: Word): readonly string[] {
  if (word.kind === 'glob' && !word.patterns.some(hasWildcard)) return word.patterns
  return [word.text.includes("$'") ? word.value : spelling(word)]
}

/** A rule that holds a command back reads loosely: any path to the program, flags in any order, and more after. */
export function restricts(patterns: readonly string[], words: readonly Word[]): boolean {
  const [programPattern = '', ...argPatterns] = patterns
  const [program = '', ...args] = words.flatMap(looseSpellings)
  return (
    matches(basename(programPattern), basename(program)) &&
    argPatterns.filter(isFlag).every((pattern) => hasFlag(pattern, args.filter(isFlag))) &&
    startsWith(
      args,
      argPatterns.filter((pattern) => !isFlag(pattern)),
    )
  )
}

export function restrictsAny({part}: Rule, commands: readonly (readonly Word[])[]): boolean {
  return part !== undefined && commands.some((words) => restricts(part.words.map(patternOf), words))
}

/** Whether the first word that is known only at run time could supply the rest of the rule. */
export function mayRestrictAny({part}: Rule, commands: readonly (readonly Word[])[]): boolean {
  const patterns = part?.words.map(patternOf) ?? []
  return commands.some((words) => {
    const at = words.findIndex(({kind}) => kind !== 'literal' && kind !== 'stream')
    const open = words[at]
    const canBe = (text: string): boolean => open?.kind !== 'glob' || open.patterns.some((glob) => matches(glob, text))
    return (
      open !== undefined &&
      patterns.some(
        (next, from) =>
          canBe(next) && restricts(patterns, [...words.slice(0, at), ...patterns.slice(from).map(literal)]),
      )
    )
  })
}
