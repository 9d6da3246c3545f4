// Why a contained command still needs approval: it destroys work that nothing can bring back, or edits the agent's guards.
// This reads only the command's words. It prevents mistakes, and a script can do the same unseen.
import {basename, dirname, join, relative, resolve} from 'node:path'
import {counted} from '@terminal221b/contracts'
import {eventualPath, flatMapAll, isWithin} from '../../storage/disk.ts'
import {shown, shownCommand} from '../concerns.ts'
import {GUARDS_THE_AGENT} from '../guarded-files.ts'
import type {Verdict} from '../judge.ts'
import {expandGlobs} from '../paths.ts'
import {ANY_CHARACTER, ANY_TEXT, matches, type Word} from '../words.ts'
import {type Step, StepReader} from './steps.ts'
import type {Target} from './target.ts'
import {type GitAccess, type Unsaved, UnsavedWork} from './unsaved-work.ts'

export interface LossSetting extends GitAccess {
  readonly root: string
  /** The root's files are also in the folder that it is a copy of. */
  readonly isCopy: boolean
  /** Besides the root. Nothing elsewhere can be lost. */
  readonly writable: readonly string[]
  /** Whether this session made the file, and nobody has changed it since. */
  isOwn(path: string): Promise<boolean>
}

type Of<Kind extends Target['kind']> = Extract<Target, {kind: Kind}>

const MAX_NAMED = 3
const MAX_OWN = 200

const globOf = (text: string): string => text.replaceAll('*', ANY_TEXT).replaceAll(/\?|\[[^\]]+\]/g, ANY_CHARACTER)

class LossFinder {
  readonly #setting: LossSetting
  readonly #work: UnsavedWork
  readonly #places: readonly string[]
  /** Where earlier steps of the line have moved unsaved work. */
  readonly #moved: string[] = []
  #hasStashed = false

  constructor(setting: LossSetting, work: UnsavedWork) {
    this.#setting = setting
    this.#work = work
    this.#places = [setting.root, ...setting.writable]
  }

  /** Call it for each step, in order. */
  async reasonsFor(step: Step): Promise<string[]> {
    const effects: string[] = []
    for (const target of step.targets)
      effects.push(...(await this.#guarded(target, step)), ...(await this.#lost(target, step)))
    this.#hasStashed ||= step.targets.length === 0 && step.words.some(({value}) => value === 'stash')
    return effects.map((effect) => `${shownCommand(step.words)} ${effect}.`)
  }

  async #lost(target: Target, step: Step): Promise<string[]> {
    const folders = step.folders.filter((folder) => this.#placeOf(folder))
    switch (target.kind) {
      case 'files':
        return this.#removed(target, step)
      case 'overwrite':
        return this.#described('overwrites', await this.#overwritten(target, step))
      case 'move':
        return this.#described('loses', [
          ...(await this.#overwritten(target, step)),
          ...(await this.#movedOut(target, step)),
        ])
      case 'commits': {
        if (target.branches.some(({kind}) => kind !== 'literal')) return ['could drop branches that are not merged']
        const names = target.branches.map(({value}) => value)
        const counts = await Promise.all(
          folders.map((folder) => this.#work.commitsOnlyOn(folder, names, target.keeping)),
        )
        return counts
          .filter(Boolean)
          .map((count) => `drops ${counted(count, 'commit')} that no other branch, tag or remote has`)
      }
      case 'stashes': {
        const stashes = await Promise.all(
          folders.map((folder) => this.#work.git(folder, 'rev-parse', '-q', '--verify', 'refs/stash')),
        )
        return this.#hasStashed || stashes.some(Boolean) ? ['drops stashed work'] : []
      }
      case 'history':
        return folders.length > 0 ? ['removes what git needs to bring earlier work back'] : []
      default:
        return []
    }
  }

  async #guarded(target: Target, step: Step): Promise<string[]> {
    if (target.kind === 'files' && (target.names || !target.layers.includes('all'))) return []
    const words = 'paths' in target ? (target.paths ?? []) : target.kind === 'move' ? target.sources : []
    const paths = [
      ...(await this.#located(words, step)),
      ...('path' in target ? await this.#destinations(target, step) : []),
    ]
    const {root} = this.#setting
    return paths
      .filter((path) => isWithin(path, root))
      .map((path) => relative(root, path))
      .filter((path) => GUARDS_THE_AGENT.test(path) || GUARDS_THE_AGENT.test(`${path}/`))
      .map((path) => `changes ${shown(path)}, which decides what a model may see or do`)
  }

  async #removed(target: Of<'files'>, step: Step): Promise<string[]> {
    const {layers, names, filesOnly, isPathspec} = target
    const words = await this.#expanded(target.paths ?? [], step)
    const isOpen = ({kind, value}: Word): boolean =>
      kind !== 'literal' || (step.isAdrift && !value.startsWith('/')) || (isPathspec === true && /^:|[*?[]/.test(value))
    const isUnknown = words.some(isOpen)
    const tops = target.paths
      ? []
      : await flatMapAll(step.folders, async (folder) => [(await this.#work.repositoryOf(folder)) ?? folder])
    const known = await this.#located(
      words.filter((word) => !isOpen(word)),
      step,
    )
    const paths = [...tops, ...known, ...(isUnknown ? [this.#setting.root] : [])]
    const globs = names?.map((name) => globOf(name.toLowerCase()))
    const isNamed = ({path, kind}: Unsaved): boolean =>
      !globs ||
      kind === 'unknown' ||
      relative(this.#placeOf(path) ?? '/', path)
        .toLowerCase()
        .split('/')
        .some((name) => globs.some((glob) => matches(glob, name)))

    const found = (await flatMapAll(paths, (path) => this.#unsavedAt(path, layers, filesOnly))).filter(isNamed)
    // With its path unknown, any `rm` could be that of the repository, and so would always be asked.
    if (isUnknown)
      return this.#described(
        'could discard',
        found.filter(({kind}) => kind !== 'repository'),
      )
    return layers.includes('all')
      ? this.#described('deletes', await this.#notOwn(found))
      : this.#described('discards', found)
  }

  async #overwritten(target: Of<'overwrite' | 'move'>, step: Step): Promise<Unsaved[]> {
    const {disk} = this.#setting.host
    const found = await flatMapAll(await this.#destinations(target, step), async (path) =>
      this.#unsavedAt(target.kind === 'move' ? path : ((await disk.realPath(path)) ?? path), ['all']),
    )
    return this.#notOwn(found.filter(({kind, path}) => kind !== 'repository' || basename(path) !== '.git'))
  }

  /** What goes to /tmp is gone when the session ends. */
  async #movedOut(target: Of<'move'>, step: Step): Promise<Unsaved[]> {
    const sources = await this.#located(target.sources, step)
    const found = await this.#notOwn(await flatMapAll(sources, (path) => this.#unsavedAt(path, ['all'])))
    const destinations = await this.#destinations(target, step)
    if (found.length > 0) this.#moved.push(...destinations)
    return destinations.some((path) => !this.#placeOf(path)) ? found : []
  }

  async #destinations({path, sources}: Of<'overwrite' | 'move'>, step: Step): Promise<string[]> {
    const {disk} = this.#setting.host
    const names = (await this.#expanded(sources ?? [], step)).flatMap(({kind, value}) =>
      kind === 'literal' ? [basename(value)] : [],
    )
    return flatMapAll(await this.#located([path], step), async (place) =>
      sources && (await disk.kindAt(place))?.isDirectory() ? names.map((name) => join(place, name)) : [place],
    )
  }

  async #unsavedAt(path: string, layers: Of<'files'>['layers'], filesOnly?: boolean): Promise<Unsaved[]> {
    const place = this.#placeOf(path)
    if (this.#setting.isCopy && place === this.#setting.root) return []
    const parts = place ? [path] : this.#places.filter((each) => isWithin(each, path))
    const moved =
      layers.includes('all') || layers.includes('untracked') ? this.#moved.filter((each) => isWithin(each, path)) : []
    return [
      ...(await flatMapAll(parts, (part) => this.#work.under(part, layers, place ?? part, filesOnly))),
      ...moved.map((each): Unsaved => ({path: each, kind: 'untracked'})),
    ]
  }

  async #notOwn(found: readonly Unsaved[]): Promise<Unsaved[]> {
    if (found.length > MAX_OWN) return [...found]
    return flatMapAll(found, async (each) =>
      each.kind === 'untracked' && (await this.#setting.isOwn(each.path)) ? [] : [each],
    )
  }

  #expanded(words: readonly Word[], {folders}: Step): Promise<Word[]> {
    const {root, host} = this.#setting
    return flatMapAll(words, async (word) =>
      (await expandGlobs([word], {root, folders, disk: host.disk})).flatMap((each): Word[] =>
        // One that leaves the workspace, or matches too much, stands for the folder that it starts from.
        each.kind === 'glob'
          ? each.patterns.map((pattern) => ({...each, kind: 'literal', value: folderBefore(pattern)}))
          : [each],
      ),
    )
  }

  /** Absolute. A link stands for itself, unless a slash follows it. */
  async #located(words: readonly Word[], step: Step): Promise<string[]> {
    const {disk} = this.#setting.host
    const known = (await this.#expanded(words, step)).filter(({kind, value}) => kind === 'literal' && value !== '')
    return flatMapAll(known, ({value}) =>
      Promise.all(
        step.folders.map(async (folder) => {
          const path = resolve(folder, value)
          if (/(^|\/)\.{0,2}$/.test(value)) return eventualPath(path, disk)
          return join(await eventualPath(dirname(path), disk), basename(path))
        }),
      ),
    )
  }

  #placeOf(path: string): string | undefined {
    return this.#places.find((place) => isWithin(path, place))
  }

  #described(verb: string, found: readonly Unsaved[]): string[] {
    if (found.length === 0) return []
    const {root} = this.#setting
    const paths = [...new Set(found.map(({path}) => (isWithin(path, root) ? relative(root, path) || '.' : path)))]
    const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : ''
    const what = found.some(({kind}) => kind === 'repository') ? 'a repository’s history' : 'work that is not committed'
    return [`${verb} ${what}: ${paths.slice(0, MAX_NAMED).map(shown).join(', ')}${more}`]
  }
}

function folderBefore(pattern: string): string {
  const names = pattern.split('/')
  const at = names.findIndex((name) => name.includes(ANY_TEXT) || name.includes(ANY_CHARACTER))
  return at === -1 ? pattern : at === 0 ? '.' : `${names.slice(0, at).join('/')}/`
}

/** One sentence for each loss. A part that an allow rule covers is the user's own choice. */
export async function lossesOf(
  {script, ruled}: Pick<Verdict, 'script' | 'ruled'>,
  setting: LossSetting,
): Promise<string[]> {
  const work = new UnsavedWork(setting)
  const reader = new StepReader({
    home: setting.host.directories.home,
    gitAlias: async (name, folder) => (await work.git(folder, 'config', '--get', `alias.${name}`)).trim(),
  })
  await reader.read(script, {isAdrift: false, depth: 0}, (part) => ruled.includes(part))
  const finder = new LossFinder(setting, work)
  const reasons: string[] = []
  for (const step of reader.steps) reasons.push(...(await finder.reasonsFor(step)))
  return [...new Set(reasons)]
}
