// Takes a command line apart into the commands that could destroy something, each with where it runs.
import {basename, resolve} from 'node:path'
import {type Part, readShell, type Script} from '../shell.ts'
import {literal, type Word} from '../words.ts'
import {unwrap} from '../wrappers.ts'
import {fileTargets, foundBy} from './file-targets.ts'
import {gitCommand, gitTargets} from './git-targets.ts'
import type {Target} from './target.ts'

export interface Step {
  readonly words: readonly Word[]
  /** Every folder that it might run in. */
  readonly folders: readonly string[]
  /** It may also run in one that is known only then. */
  readonly isAdrift: boolean
  readonly targets: Target[]
}

interface Place extends Pick<Step, 'folders' | 'isAdrift'> {
  readonly depth: number
}

export interface Surroundings {
  readonly home: string
  /** What the alias stands for, or nothing. */
  gitAlias(name: string, folder: string): Promise<string>
}

const MAX_DEPTH = 12
/** Stands for whatever `mktemp` makes. */
const TEMPORARY = '/tmp/(temporary)'
const VARIABLE = /^\$(?:(\w+)|\{(\w+)\})([\w./*-]*)$/
/** Saves asking git whether these are aliases. */
const COMMON_GIT = /^(add|commit|diff|log|show|status|fetch|pull|push|merge|rebase|tag|grep|rev-parse|ls-files)$/

export class StepReader {
  readonly steps: Step[] = []
  readonly #surroundings: Surroundings
  readonly #variables: Map<string, string | undefined>
  /** What the last `find` matches, which is what an `xargs` after it is most likely fed. */
  #found: Target | undefined

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings
    this.#variables = new Map(Object.entries({TMPDIR: TEMPORARY, HOME: surroundings.home}))
  }

  /** The parts that `isSettled` are passed over. */
  async read(
    {parts, obscure}: Script,
    place: Omit<Place, 'folders'>,
    isSettled?: (part: Part) => boolean,
  ): Promise<void> {
    let isAdrift = place.isAdrift || obscure.some((reason) => /inside a loop|too often/.test(reason))
    for (const part of parts) {
      const words = part.words.map((word) => this.#known(word))
      if (words.length === 0) this.#assign(part)
      const here = {folders: part.folders, isAdrift, depth: place.depth}
      if (!isSettled?.(part)) {
        this.#redirects(part, here)
        await this.#command(words, here)
      }
      const [name, folder] = part.words
      isAdrift ||= name?.value === 'pushd' || (name?.value === 'cd' && folder?.kind !== 'literal')
    }
  }

  #assign({assignments}: Part): void {
    for (const {name, value} of assignments) {
      const word = this.#known(value)
      const known = /^"?\$\(mktemp( -d)?\)"?$/.test(word.text) ? TEMPORARY : word.kind === 'literal' ? word.value : ''
      // Which of two assignments holds may depend on a condition.
      this.#variables.set(name, this.#variables.has(name) || !/^\S+$/.test(known) ? undefined : known)
    }
  }

  #known(word: Word): Word {
    const [, bare, braced, rest = ''] = (word.kind === 'unknown' && VARIABLE.exec(word.text.replaceAll('"', ''))) || []
    const value = this.#variables.get(bare ?? braced ?? '')
    // Whatever a wildcard matches is inside the folder before it.
    const path = value && (value + rest).replace(/[^/]*\*.*/, '')
    return path ? {...literal(path), text: word.text} : word
  }

  #redirects({words, redirects}: Part, place: Place): void {
    const targets = redirects.flatMap(({operator, target}): Target[] => {
      const path = this.#known(target)
      if (operator === '<') return []
      return [/>>|<>/.test(operator) ? {kind: 'edit', paths: [path]} : {kind: 'overwrite', path}]
    })
    const spelled = redirects.flatMap(({operator, target}) => [{...target, text: operator}, target])
    this.#add([...words, ...spelled], place, targets)
  }

  async #command(words: readonly Word[], place: Place): Promise<void> {
    const [first, ...args] = words
    if (!first || place.depth > MAX_DEPTH) return
    const program = basename(first.value)
    const inner = {...place, depth: place.depth + 1}
    if (program === 'git') return this.#git(words, inner)
    if (program === 'find') this.#found = foundBy(args)
    this.#add(
      words,
      place,
      fileTargets(program, args).flatMap((target) => this.#fed(target)),
    )

    const {commands = [], script, unknown} = unwrap(words) ?? {}
    // After a flag that is not known, the command could start at any word.
    for (const command of unknown ? args.slice(0, 8).map((_, index) => args.slice(index)) : commands)
      await this.#command(command, unknown ? {...inner, depth: Math.max(inner.depth, MAX_DEPTH)} : inner)
    if (script) await this.read(readShell(script.value, place.folders, this.#surroundings.home), inner)
  }

  #fed(target: Target): Target[] {
    if (target.kind !== 'files' || !this.#found || !target.paths?.some(({kind}) => kind === 'fed')) return [target]
    return [this.#found, {...target, paths: target.paths.filter(({kind}) => kind !== 'fed')}]
  }

  async #git(words: readonly Word[], place: Place): Promise<void> {
    const {folders: steps, words: own} = gitCommand(words.slice(1))
    const folders = place.folders.map((folder) => resolve(folder, ...steps.map(({value}) => value)))
    const isKnown = steps.every(({kind}) => kind === 'literal')
    const here = isKnown ? {...place, folders} : {...place, isAdrift: true}
    const targets = gitTargets(own)
    if (targets) return this.#add(words, here, targets, true)
    const [name, ...args] = own
    if (!name || !/^\w[\w-]*$/.test(name.value) || COMMON_GIT.test(name.value)) return
    const {home, gitAlias} = this.#surroundings
    const alias = await gitAlias(name.value, here.folders[0] ?? '/')
    const line = [alias.startsWith('!') ? alias.slice(1) : `git ${alias}`, ...args.map(({text}) => text)].join(' ')
    if (alias) await this.read(readShell(line, here.folders, home), here)
  }

  /** With `isKept`, even a step with no target, since a later one may depend on it. */
  #add(words: readonly Word[], {folders, isAdrift}: Place, targets: Target[], isKept = false): void {
    if (isKept || targets.length > 0) this.steps.push({words, folders, isAdrift, targets})
  }
}
