import {resolve} from 'node:path'
import {isSecretVariable} from '../sandbox/environment.ts'
import {type Disk, flatMapAll, localDisk} from '../storage/disk.ts'
import {
  type Concern,
  concern,
  hazardConcerns,
  pathConcerns,
  shown,
  shownCommand,
  unknownWord,
  writeConcern,
} from './concerns.ts'
import {READ_ONLY_COMMANDS, type ReadOnlyCommand, HARMLESS_VARIABLE} from './read-only-commands.ts'
import {readOptions} from './options.ts'
import {expandGlobs, type PathContext} from './paths.ts'
import {type Part, readShell, type Script} from './shell.ts'
import {literal, type Word} from './words.ts'
import {programOf, unwrap} from './wrappers.ts'

export interface Assessment {
  /** None, for an everyday read. */
  readonly concerns: Concern[]
  /** Every command that it would run, with those inside wrappers. */
  readonly commands: (readonly Word[])[]
}

export interface PolicyContext {
  readonly root: string
  readonly home: string
  /** This machine's if absent. */
  readonly disk?: Disk
}

interface Scope extends Omit<PolicyContext, 'disk'>, PathContext {
  readonly hasInput: boolean
  readonly depth: number
}

const MAX_DEPTH = 12
const GIT_OWN_FLAGS = '-P -C= --no-pager --no-optional-locks --literal-pathspecs'

const combined = (all: readonly Assessment[]): Assessment => ({
  concerns: all.flatMap(({concerns}) => concerns),
  commands: all.flatMap(({commands}) => commands),
})

/** The entry with the longest name that the command starts with, and the arguments after that name. */
function lookUp(
  program: string,
  args: readonly Word[],
): {name: string; entry: ReadOnlyCommand; args: Word[]} | undefined {
  for (const length of [2, 1, 0]) {
    const words = args.slice(0, length)
    const name = [program, ...words.map(({value}) => value)].join(' ')
    const isSpelled = [program, ...words.map(({value}) => value)].every((word) => /^\S+$/.test(word))
    const entry = isSpelled && Object.hasOwn(READ_ONLY_COMMANDS, name) ? READ_ONLY_COMMANDS[name] : undefined
    if (entry) return {name, entry, args: args.slice(length)}
  }
  return undefined
}

/** The concerns about what it reads, or a sentence if this is not the everyday use of the program. */
async function readOnlyUse(
  name: string,
  entry: ReadOnlyCommand,
  args: readonly Word[],
  where: PathContext,
): Promise<Concern[] | string> {
  const {operands: kind = 'files', first} = entry
  if (kind === 'anything') {
    const isAccepted = !first?.accepts || (args[0]?.kind === 'literal' && first.accepts(args[0].value))
    return isAccepted
      ? args.filter((word) => word.kind === 'glob').map(unknownWord)
      : `${shown(name)} may set a variable.`
  }
  const unknown = args.find((word) => !['literal', 'stream', ...(entry.counts ? ['fed'] : [])].includes(word.kind))
  if (unknown) return unknownWord(unknown).reason
  const options = readOptions(args, entry.flags ?? '')
  if (options.unknown) return `${shown(options.unknown)} is not a flag that ${shown(name)} is known to only read with.`

  const given = (names: readonly string[] = []): typeof options.flags =>
    options.flags.filter((flag) => names.includes(flag.name))
  const operands = options.operands.filter((word) => word.kind !== 'fed')
  const programs = !first
    ? []
    : given(first.instead).length > 0
      ? given(first.instead).flatMap(({value}) => value ?? [])
      : operands.splice(0, 1)
  const refused = programs.find((word) => first?.accepts && !(word.kind === 'literal' && first.accepts(word.value)))
  if (refused) return `${shown(name)} may do more than read when given ${shown(refused.value)}.`
  if (operands.length > (entry.maxOperands ?? Infinity) && given(entry.unless).length === 0) {
    return `${shown(name)} may change something when given ${shown(operands.at(-1)?.value ?? '')}.`
  }
  const concerns = await Promise.all([
    ...options.files.map((word) => pathConcerns(word, where)),
    ...(kind === 'text' ? [] : operands.map((word) => pathConcerns(word, where, kind === 'names'))),
  ])
  return concerns.flat()
}

/** Takes off git's own flags, following `-C`. */
async function intoGit(
  args: readonly Word[],
  where: PathContext,
): Promise<{args: readonly Word[]; where: PathContext; concerns: Concern[]}> {
  const {flags, operands, unknown} = readOptions(args, GIT_OWN_FLAGS, true)
  if (unknown) return {args, where, concerns: []}
  const concerns: Concern[] = []
  for (const {value} of flags) {
    if (!value) continue
    concerns.push(...(await pathConcerns(value, where, true)))
    where = {...where, folders: where.folders.map((folder) => resolve(folder, value.value))}
  }
  return {args: operands, where, concerns}
}

async function programConcerns(words: readonly Word[], scope: Scope): Promise<Concern[]> {
  const [first, ...rest] = words
  if (!first) return []
  if (first.kind !== 'literal') return [{...unknownWord(first), risk: 'high'}]
  const program = programOf(first)
  const expanded = await expandGlobs(rest, scope)
  const {args, where, concerns} =
    program === 'git' ? await intoGit(expanded, scope) : {args: expanded, where: scope, concerns: []}
  const found = program === undefined ? undefined : lookUp(program, args)
  const use = found
    ? await readOnlyUse(found.name, found.entry, found.args, where)
    : `${shownCommand(words)} is not a known read-only command.`
  return [...concerns, ...(typeof use === 'string' ? await hazardConcerns(words, scope, scope.hasInput, use) : use)]
}

function assignmentConcerns(names: readonly string[], isExported: boolean): Concern[] {
  // No program reads a plain shell variable, but proxies and npm take lower-case ones that may already be exported.
  const isHarmless = (name: string): boolean =>
    HARMLESS_VARIABLE.test(name) || (!isExported && /^[a-z][a-z\d_]*$/.test(name) && !/_proxy$|^npm_/.test(name))
  return names
    .filter((name) => !isHarmless(name))
    .map((name) => concern(`It sets ${shown(name)}, which can change what a program does.`))
}

async function assessCommand(words: readonly Word[], scope: Scope): Promise<Assessment> {
  const [first] = words
  const wrapped = first && unwrap(words)
  if (!wrapped) return {concerns: await programConcerns(words, scope), commands: [words]}
  if (scope.depth >= MAX_DEPTH)
    return {concerns: [{risk: 'high', reason: 'It is nested too deeply to follow.'}], commands: everyTail(words)}

  const inner = {...scope, depth: scope.depth + 1}
  const fallback =
    words.length === 1 && first.value === 'env'
      ? '`env` prints the environment, which may hold secrets.'
      : `${shownCommand(words)} may do more than read.`
  const own = [
    ...(wrapped.isTransparent && programOf(first) ? [] : await hazardConcerns(words, scope, false, fallback)),
    ...assignmentConcerns(wrapped.assigned ?? [], true),
    ...(await flatMapAll(wrapped.names ?? [], (word) => pathConcerns(word, scope, true))),
  ]
  const script = wrapped.script && readShell(wrapped.script.value, scope.folders, scope.home)
  const assessments = await Promise.all([
    {concerns: own, commands: wrapped.unknown ? everyTail(words) : [words]},
    ...(wrapped.commands ?? []).map((command) => assessCommand(command, inner)),
    ...(script
      ? [
          {concerns: scriptConcerns(script), commands: []},
          ...script.parts.map((part) => assess(part, scope, inner.depth)),
        ]
      : []),
  ])
  return combined(assessments)
}

/** Where it is not known at which word the wrapped command starts, rules are tried at each of the first few. */
function everyTail(words: readonly Word[]): Word[][] {
  return words.slice(0, 64).map((_, index) => [literal(words[index]?.value ?? ''), ...words.slice(index + 1)])
}

/** What concerns the command as a whole, rather than one part. */
export function scriptConcerns({obscure, variables}: Script): Concern[] {
  return [
    ...obscure.map(concern),
    ...variables
      .filter(isSecretVariable)
      .filter((name) => /[A-Z]/.test(name))
      .map((name): Concern => ({risk: 'high', reason: `It uses ${shown(`$${name}`)}, which may hold a secret.`})),
  ]
}

export async function assess(part: Part, context: PolicyContext, depth = 0): Promise<Assessment> {
  const {root, home, disk = localDisk} = context
  const scope = {root, home, disk, folders: part.folders, hasInput: part.hasInput, depth}
  const [{concerns, commands}, ofRedirects] = await Promise.all([
    assessCommand(part.words, scope),
    flatMapAll(part.redirects, async ({operator, target}) =>
      operator === '<' ? pathConcerns(target, scope) : [await writeConcern(target, scope)],
    ),
  ])
  return {
    concerns: [
      ...concerns,
      ...assignmentConcerns(
        part.assignments.map(({name}) => name),
        part.words.length > 0,
      ),
      ...ofRedirects,
    ],
    commands: commands.filter((words) => words.length > 0),
  }
}
