import {basename} from 'node:path'
import {flatMapAll} from '../storage/disk.ts'
import {HAZARDS, INTERPRETER} from './hazards.ts'
import {exists, isOutside, isSecret, type PathContext} from './paths.ts'
import {restricts} from './rules.ts'
import {ANY_TEXT, type Word} from './words.ts'

/** A reason to ask. */
export interface Concern {
  readonly risk: 'medium' | 'high'
  readonly reason: string
  /** A rule with a wildcard does not settle it. */
  readonly needsExactRule?: true
  /** It could turn out to match an ask or deny rule. */
  readonly isNearMiss?: true
  /** Given the network, it does what cannot be taken back. */
  readonly isOutward?: boolean
}

const MAX_SHOWN = 80

/** A piece of the command, for a sentence. */
export function shown(text: string): string {
  const characters = [...text.slice(0, 2 * MAX_SHOWN + 2)]
  return `\`${characters.length > MAX_SHOWN ? `${characters.slice(0, MAX_SHOWN - 1).join('')}…` : text}\``
}

export const shownCommand = (words: readonly Word[]): string =>
  shown(
    words
      .filter(({text}) => text !== '')
      .map(({text}) => text)
      .join(' '),
  )
export const concern = (reason: string): Concern => ({risk: 'medium', reason})

const secretConcern = (path: string): Concern => ({
  risk: 'high',
  reason: `${shown(path)} is a file that holds secrets.`,
  needsExactRule: true,
})

export function unknownWord(word: Word): Concern {
  if (word.kind === 'fed') return concern('It works on files that are named only when it runs.')
  if (word.kind === 'glob')
    return concern(`${shown(word.text)} reaches outside the workspace, or matches too many files.`)
  return concern(`What ${shown(word.text)} stands for is known only when the command runs.`)
}

/** For a path that is read, or with `nameOnly` one that is only listed or measured. */
export async function pathConcerns(word: Word, where: PathContext, nameOnly = false): Promise<Concern[]> {
  if (word.kind === 'stream') return []
  if (word.kind !== 'literal') return [unknownWord(word)]
  const [secret, outside] = await Promise.all([!nameOnly && isSecret(word.value, where), isOutside(word.value, where)])
  if (secret) return [secretConcern(word.value)]
  return outside ? [concern(`${shown(word.value)} is outside the workspace.`)] : []
}

export async function writeConcern({kind, value, text}: Word, where: PathContext): Promise<Concern> {
  if (kind !== 'literal') return concern(`It writes to ${shown(text)}.`)
  const [secret, outside] = await Promise.all([isSecret(value, where), isOutside(value, where)])
  if (outside) return {risk: 'high', reason: `It writes to ${shown(value)}, outside the workspace.`}
  const isGuarded = secret || /(^|\/)\.(git|terminal221b)\//.test(value)
  return isGuarded
    ? {risk: 'high', reason: `It writes to ${shown(value)}, which is protected.`}
    : concern(`It writes to ${shown(value)}.`)
}

/** Why a command that is not an everyday one is asked. `fallback` is used if the tables do not know it. */
export async function hazardConcerns(
  words: readonly Word[],
  where: PathContext,
  hasInput: boolean,
  fallback: string,
): Promise<Concern[]> {
  const [program, ...args] = words
  const command = shownCommand(words)
  const hazard = HAZARDS.find(({commands}) =>
    commands.split(/,\s+/).some((pattern) => restricts(pattern.replaceAll('*', ANY_TEXT).split(' '), words)),
  )
  const runsInput =
    INTERPRETER.test(basename(program?.value ?? '')) &&
    args.every(({kind, value}) => kind === 'stream' || (hasInput && /^-s?$/.test(value))) &&
    (hasInput || args.length > 0)
  const main: Concern = runsInput
    ? {risk: 'high', reason: `${command} runs whatever it is fed.`}
    : {
        risk: hazard?.risk ?? 'medium',
        reason: hazard ? `${command} ${hazard.does}.` : fallback,
        isOutward: hazard?.isOutward,
      }
  // Any word could be a path, so one counts only if it is there or is written like one.
  const paths = args.flatMap(({kind, value}) => (kind === 'literal' ? [value.replace(/^(-[\w-]+=|\w+=)?@?/, '')] : []))
  const secrets = await flatMapAll(paths, async (path) => {
    const counts = /^\S*(^|\/)\.\S+$/.test(path) || (await exists(path, where))
    return counts && (await isSecret(path, where)) ? [path] : []
  })
  return [main, ...secrets.map(secretConcern)]
}
