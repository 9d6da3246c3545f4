// What a command may see and do of a project's repositories and secret files. `contain` calls the steps in order.
import {basename, dirname, join} from 'node:path'
import type {SandboxProfile} from '@terminal221b/contracts/config/sandbox'
import {
  ancestorsOf,
  type Disk,
  flatMapAll,
  isWithin,
  localDisk,
  resolveAll,
  type ResolvedPath,
} from '../storage/disk.ts'
import type {Backend} from './backend.ts'
import type {CommandHost} from './command-host.ts'
import type {Correction} from './corrections.ts'
import {type Checkout, findCheckout} from './git/checkout.ts'
import {equipGit} from './git/equip.ts'
import {explainGit, filesLeftBehind} from './git/explain.ts'
import {type GitBounds, type GitGuards, gitGuards, repositoriesIn} from './git/guards.ts'
import {disarmedRepositories} from './git/new-repositories.ts'
import {standInsFor} from './git/stand-ins.ts'
import {asResolved, type HostView} from './host-view.ts'
import type {Outcome} from './outcome.ts'
import type {Preparing} from './placeholders.ts'
import {
  findSecretFiles,
  findUserSettings,
  type HiddenFile,
  type Place,
  rememberMade,
  type SecretFiles,
  withVersions,
} from './secrets/hidden-files.ts'
import {noticesOf} from './secrets/notices.ts'
import type {Survey} from './survey.ts'

interface Bounds extends GitBounds {
  readonly argv: readonly string[]
  readonly readOnly: boolean
  readonly profile: SandboxProfile
}

interface Resources {
  readonly backend: Backend
  readonly lease: Preparing
}

interface PlaceWithSecrets extends Place, SecretFiles {
  readonly checkout: Checkout | undefined
}

export interface Project {
  readonly own: PlaceWithSecrets
  /** The workspace, if the root is a copy of it. */
  readonly original: PlaceWithSecrets | undefined
  readonly settings: {plain: ResolvedPath[]; hidden: HiddenFile[]}
  readonly git: GitGuards
}

/** What there is to do about git and the hidden files while a command runs, and afterwards. */
export interface GitSupervisor {
  during<Result>(running: Promise<Result>): Promise<Result>
  /** A command whose git left the work tree wrong has failed, whatever it says. */
  review(outcome: Outcome): {failedSilently: boolean; warnings: string[]}
}

export interface PreparedProject {
  readonly env: Record<string, string>
  readonly gitSupervisor: GitSupervisor
  correct(after: Survey, disk: Disk): Promise<Correction[]>
}

async function findPlace(
  {root, contents, profile}: Omit<Place, 'workTrees'>,
  finding: Promise<Checkout | undefined>,
  host: CommandHost,
): Promise<PlaceWithSecrets> {
  const checkout = await finding
  const inner = contents.repositories.flatMap((path) => (basename(path) === '.git' ? join(root, dirname(path)) : []))
  const place = {root, contents, profile, workTrees: [...new Set([root, checkout?.top ?? root, ...inner])]}
  return {...place, checkout, ...(await findSecretFiles(place, host))}
}

export async function findProject(job: Bounds, contents: Survey, host: CommandHost): Promise<Project> {
  const {root, profile} = job
  const workspace = host.workspace.root
  const finding = findCheckout(root, host)
  const mayStart = host.disk === localDisk && root === workspace
  const [own, original, settings, git] = await Promise.all([
    findPlace({root, contents, profile}, finding, host),
    contents.original &&
      findPlace({root: workspace, contents: contents.original, profile}, findCheckout(workspace, host), host),
    findUserSettings(host),
    finding.then((checkout) => gitGuards(job, contents.repositories, {checkout, mayStart}, host)),
  ])
  return {own, original, settings, git}
}

/** Adds what git needs from outside the root, and the user's settings for their tools. */
export async function openProject(
  view: HostView,
  {own, git, settings}: Project,
  job: Bounds,
  disk: Disk,
): Promise<void> {
  // One that a command can write is in sight already, unless the command made it a link to what is not.
  view.show([...settings.plain, ...settings.hidden].filter(({path}) => !view.isWritable(path)))
  const {checkout} = own
  if (!checkout) return
  const {top, foreign} = checkout
  const isStrict = job.profile === 'strict'
  if (!isStrict && !foreign) view.show(asResolved([top]))
  for (const path of job.readOnly ? [] : git.outer) view.add({path, access: 'write'})
  const isCopy = foreign === 'copy'
  if (isCopy ? top === job.root || !isStrict : !isStrict || !foreign)
    view.show(asResolved([checkout.common, checkout.own]))
  if (foreign || view.isShown(top)) return
  const folders = ancestorsOf(job.root).filter((folder) => isWithin(folder, top))
  const names = [
    join(top, '.git'),
    ...folders.flatMap((each) => [join(each, '.gitignore'), join(each, '.gitattributes')]),
  ]
  view.show((await resolveAll(names, disk)).filter(({path, real}) => path === real))
}

/** Files in a work tree that are hidden already, by `sandbox.hidden` or as credentials. */
async function listedFiles(view: HostView, {workTrees}: Place, host: CommandHost): Promise<HiddenFile[]> {
  const files = await flatMapAll(view.layers, async ({path, access}) =>
    access === 'hidden' && workTrees.some((top) => isWithin(path, top)) && (await host.disk.kindAt(path))?.isFile()
      ? [{path, real: path, why: 'listed' as const}]
      : [],
  )
  return withVersions(files, workTrees, host)
}

async function hideSecrets(
  view: HostView,
  project: Project,
  resources: Resources,
  host: CommandHost,
): Promise<HiddenFile[]> {
  const {own, original, settings} = project
  const places = original ? [original, own] : [own]
  const unsafe = places.flatMap(({root, contents}) =>
    [...contents.unreadable, ...contents.channels].map((path) => join(root, path)),
  )
  const [listed, others] = await Promise.all([listedFiles(view, own, host), resolveAll(unsafe, host.disk)])
  for (const path of places.flatMap(({granted}) => granted)) if (view.isWritable(path)) view.add({path, access: 'read'})
  view.hide(others)
  // Several links may lead to one file, and a file that is blank anyway gets no remainder.
  const named = [...settings.hidden, ...places.flatMap(({hidden}) => hidden)].filter(
    ({real}) => view.isShown(real) && !/^\/dev\/\w+$/.test(real),
  )
  const hidden = [...new Map([...listed, ...named].map((file) => [file.real, file])).values()].map((file) =>
    resources.backend.mounts || file.why !== 'credentials' ? file : {...file, why: 'untracked' as const},
  )
  for (const layer of await standInsFor(hidden, resources.lease.stage, host.disk)) view.add(layer)
  return hidden
}

/** Hides the secret files, and equips git for the view that results. */
export async function prepareProject(
  view: HostView,
  project: Project,
  job: Bounds,
  resources: Resources,
  host: CommandHost,
): Promise<PreparedProject> {
  const {own, original, git: guards} = project
  const {root, checkout, workTrees} = own
  const all = await hideSecrets(view, project, resources, host)
  const hidden = all.filter(({real}) => [...workTrees, ...job.writable].some((top) => isWithin(real, top)))
  const {env, writer} = await equipGit({view, root, checkout, guards, workTrees, hidden, ...resources}, host)
  const told = all.filter(
    (file) => (file.why !== 'listed' || file.staged) && !original?.hidden.some(({real}) => real === file.real),
  )
  return {
    env,
    gitSupervisor: {
      during: (running) => writer?.during(running) ?? running,
      review(outcome) {
        const failedSilently = filesLeftBehind(outcome.output).length > 0
        const warnings = [
          ...noticesOf(told, job, {...outcome, failed: outcome.failed || failedSilently}, host),
          ...explainGit(outcome, job, checkout, (path) => view.isWritable(path)),
          ...(writer?.warnings ?? []),
        ]
        return {failedSilently, warnings}
      },
    },
    async correct(after, disk) {
      // While a job runs, the user may well make a file themselves.
      if (!job.background) await rememberMade(own, after, {memory: host.memory, disk})
      return disarmedRepositories(root, await repositoriesIn(job, after.repositories, checkout, disk), guards, disk)
    },
  }
}
