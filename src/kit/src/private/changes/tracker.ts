import {relative} from 'node:path'
import type {Directories, RunContext} from '@terminal221b/contracts'
import type {GitContext} from '../git/invocation.ts'
import {folderOf, type Listings, MAX_LISTED, type Survey, surveyOf} from '../sandbox/survey.ts'
import {isWithin, orUndefined, realPathOf} from '../storage/disk.ts'
import {type CachedLook, SnapshotCache} from './cache.ts'
import {listChanged} from './folders.ts'
import {type Ignored, readIgnored} from './ignored.ts'
import {repositoriesIn, type Repository, steadyGit} from './repositories.ts'
import {StampIndex} from './stamp-index.ts'
import {changedAt, type Stamp} from './stamps.ts'
import {compare, type Difference, type Layout, type Stamps, unwatchedFolders} from './watched-files.ts'

/** Leads from one snapshot to the next. What nobody holds an earlier step of is freed. */
interface Step {
  next?: {readonly differences: ReadonlyMap<string, Difference>; readonly step: Step}
}

/** The workspace at one moment. */
export interface Snapshot extends Layout, Stamps {
  readonly survey: Survey
  readonly repositories: readonly Repository[]
  readonly ignored: Ignored
  readonly step: Step
}

/** Before or after a command or another agent's turn, or for the search for secrets. */
type Purpose = 'before' | 'after' | 'search'

interface SnapshotOptions {
  /** Without it there is no limit to the number of folders either, as after a command. */
  readonly signal?: AbortSignal
  /** Nothing has been added since `survey`, so the folders need no second reading. */
  readonly isSurveyed?: boolean
}

/** Node stats this many files in about the time that it takes to start git. */
const MAX_LOOSE = 2000
/** Git may compare times in whole seconds, and the coarsest clock has two. */
const SETTLING_MS = 2100
/** A tool call needs a search and then a snapshot before its command, and after it the other way round. */
const LENDS_TO: Partial<Record<Purpose, Purpose>> = {search: 'before', after: 'search'}
const LENT_MS = 1000

/** How each file differs between two snapshots. */
export function differencesBetween(from: Snapshot, to: Snapshot): Map<string, Difference> {
  const all = new Map<string, Difference>()
  for (let {step} = from; step !== to.step && step.next; step = step.next.step) {
    for (const [path, {before, after}] of step.next.differences)
      all.set(path, {before: all.has(path) ? all.get(path)?.before : before, after})
  }
  for (const [path, {before, after}] of all) if (before === after) all.delete(path)
  return all
}

/** About how many entries were read to get from the one to the other, and need not be again. */
function entriesRead(now: Listings, earlier: Listings | undefined): number {
  let count = 0
  for (const [folder, listing] of now)
    if (listing.stamp && earlier?.get(folder) !== listing) count += 1 + listing.fileCount
  return count
}

/** Follows a local workspace's files, at a cost that is set by git's and not by Node's. */
export class Tracker {
  readonly cache: SnapshotCache
  readonly #context: RunContext
  readonly #ownFolders: string[]
  #git: Promise<GitContext> | undefined
  #listings: Listings
  #known: CachedLook | undefined
  #last: Snapshot | undefined
  #loan: {to: Purpose | undefined; until: number} | undefined
  #queue: Promise<unknown> = Promise.resolve()

  constructor(context: RunContext) {
    const {config, data, state, cache} = context.directories
    const {root} = context.workspace
    this.#context = context
    this.cache = new SnapshotCache(context)
    this.#known = this.cache.read()
    this.#listings = this.#known?.listings ?? new Map()
    this.#ownFolders = [config, data, state, cache]
      .map((folder) => orUndefined(() => realPathOf(folder)) ?? folder)
      .flatMap((folder) => (folder !== root && isWithin(folder, root) ? [relative(root, folder)] : []))
  }

  get git(): Promise<GitContext> {
    return (this.#git ??= steadyGit(this.#context))
  }

  readonly isOurs = (path: string): boolean => this.#ownFolders.some((folder) => isWithin(path, folder))

  /** Reads only folders. With no `signal` it has no limit either, as after a command. */
  async survey(signal?: AbortSignal): Promise<Survey> {
    // So that the next run finds something in the cache, even if no command of this one may write.
    if (!this.#known) return (await this.snapshot(signal ? 'before' : 'after', {signal})).survey
    return surveyOf(await this.#list(signal))
  }

  snapshot(purpose: Purpose, options: SnapshotOptions = {}): Promise<Snapshot> {
    const {signal} = options
    const looking = this.#queue.then(async () => {
      const loan = this.#loan
      // Several searches may follow one command, but one snapshot never serves two commands.
      if (purpose !== 'search' || loan?.to !== purpose) this.#loan = undefined
      const lent = loan?.to === purpose && performance.now() < loan.until && (await this.#ifStill(purpose, signal))
      if (lent) return lent
      this.#last = await this.#snapshot(options)
      if (this.#known?.index) this.#loan = {to: LENDS_TO[purpose], until: performance.now() + LENT_MS}
      return this.#last
    })
    this.#queue = looking.catch(() => {})
    return looking
  }

  /** The guards must know of a file that was made a moment ago. The write gate's changes show in a folder too. */
  async #ifStill(purpose: Purpose, signal?: AbortSignal): Promise<Snapshot | undefined> {
    const last = this.#last
    if (!last || purpose === 'search') return last
    const listings = await this.#list(signal)
    return [...listings].every(([folder, listing]) => last.listings.get(folder) === listing) ? last : undefined
  }

  async #list(signal?: AbortSignal): Promise<Listings> {
    const limits = {maxFolders: signal ? MAX_LISTED : Infinity, signal}
    return (this.#listings = await listChanged(this.#context.workspace.root, this.#listings, limits))
  }

  async #snapshot({signal, isSurveyed}: SnapshotOptions): Promise<Snapshot> {
    const {root} = this.#context.workspace
    const git = await this.git
    const at = Date.now()
    const earlier = this.#known
    const index = earlier?.index
    // If git fails, every file of the index is compared here.
    const asking = index?.differing(git).catch(() => [...index.stamps().keys()])
    const listings = isSurveyed ? this.#listings : await this.#list(signal)
    const survey = surveyOf(listings)
    const repositories = await repositoriesIn(root, survey)
    const sources = this.#last?.ignored.sources ?? {answers: earlier?.answers}
    const ignored = await readIgnored({listings, repositories}, sources, git)
    const now = {at, listings, unwatched: unwatchedFolders(listings, ignored, this.isOurs)}
    const also = new Set([...survey.secrets, ...ignored.forced].filter((path) => !this.isOurs(path)))
    const {loose, differences} = compare({root, now, earlier, differing: (await asking) ?? [], also})

    const isWatched = (path: string): boolean =>
      also.has(path) || (listings.has(folderOf(path)) && !now.unwatched.has(folderOf(path)))
    const stamps = git.processes.find('git') ? this.#reindexed({index, loose}, at, isWatched) : {loose}
    const {answers} = ignored.sources
    this.#known = {...now, ...stamps, answers}
    const isAsked = [...answers].some(([top, answer]) => earlier?.answers.get(top) !== answer)
    const isWorthKeeping = stamps.index !== index || (index && isAsked)
    if (isWorthKeeping || entriesRead(listings, earlier?.listings) > MAX_LOOSE) this.cache.write(this.#known)

    const step = {}
    if (this.#last) this.#last.step.next = {differences, step}
    return {...now, ...stamps, survey, repositories, ignored, step}
  }

  /** Moves the loose stamps to a new index, once there are enough of them. */
  #reindexed({index, loose}: Stamps, at: number, isWatched: (path: string) => boolean): Stamps {
    const isSettled = (stamp: Stamp): boolean => stamp === '' || at - changedAt(stamp) > SETTLING_MS
    const enough = MAX_LOOSE + (index?.size ?? 0) / 100
    const isDue = loose.size > enough && [...loose.values()].filter(isSettled).length > enough
    if (!isDue || process.platform === 'win32') return {index, loose}
    const settled = index?.stamps() ?? new Map<string, Stamp>()
    const recent = new Map<string, Stamp>()
    for (const [path, stamp] of loose) {
      settled.delete(path)
      if (stamp) (isSettled(stamp) ? settled : recent).set(path, stamp)
    }
    for (const path of settled.keys()) if (!isWatched(path)) settled.delete(path)
    return orUndefined(() => ({index: StampIndex.write(settled, this.cache.folder), loose: recent})) ?? {index, loose}
  }
}

const trackers = new WeakMap<Directories, Map<string, Tracker>>()

/** A run and its branches have the same `directories`, and so share one. */
export function trackerOf(context: RunContext): Tracker {
  const byRoot = trackers.get(context.directories) ?? new Map<string, Tracker>()
  const tracker = byRoot.get(context.workspace.root) ?? new Tracker(context)
  trackers.set(context.directories, byRoot.set(context.workspace.root, tracker))
  return tracker
}
