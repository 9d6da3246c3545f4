import {mkdirSync} from 'node:fs'
import {dirname, join, relative} from 'node:path'
import type {SandboxProfile} from '@terminal221b/contracts/config/sandbox'
import type {Disk} from '../storage/disk.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import type {Backend, Launch} from './backend.ts'
import type {Correction} from './corrections.ts'
import {environmentFor} from './environment.ts'
import {disarmedRepositories, gitGuards} from './git-guards.ts'
import {lendGitIdentity} from './git-identity.ts'
import {foldersToPin, linksOnTheWay, ownGuards, restoredLinks, writableGuards} from './guards.ts'
import {CREDENTIALS, DEPENDENCY_SCRATCH, expandPaths} from './host-paths.ts'
import {hostSockets} from './host-sockets.ts'
import {type HostView, openCaches, viewOfHost} from './host-view.ts'
import {isWithin} from './layers.ts'
import type {Lease} from './placeholders.ts'
import type {Site} from './site.ts'
import {type Survey, survey} from './survey.ts'
import {standInForTrackedSecrets} from './tracked-secrets.ts'

/** One command and its bounds. Paths are absolute, with links resolved. */
export interface Job {
  readonly argv: readonly string[]
  readonly root: string
  /** The folder that `root` is a copy of. */
  readonly original?: string
  readonly cwd: string
  readonly mounts: readonly {readonly source: string; readonly path: string}[]
  readonly env?: Readonly<Record<string, string>>
  readonly readOnly: boolean
  readonly profile: SandboxProfile
  readonly network: boolean
}

export interface Containment {
  readonly launch: Launch
  /** How to undo what no mount could prevent. Take each step before asking about the next. */
  readonly settling: readonly ((after: Survey, disk: Disk) => Correction[])[]
}

/** Whether `sandbox.readable` names this file of the workspace, or a folder of the workspace that holds it. */
function grantsIn({config, directories, env, workspace, disk}: Site): (path: string) => boolean {
  const granted = expandPaths(config.sandbox?.readable ?? [], directories.home, env)
    .flatMap((path) => disk.realPath(path) ?? [])
    .filter((path) => !isWithin(workspace.root, path))
  return (path) => granted.some((place) => isWithin(join(workspace.root, path), place))
}

function hideWorkspaceSecrets(view: HostView, root: string, contents: Survey, site: Site): string[] {
  const isGranted = grantsIn(site)
  const all = contents.files.filter((path) => isSecretFile(path))
  for (const path of all.filter(isGranted).flatMap((path) => site.disk.realPath(join(root, path)) ?? [])) {
    if (view.isWritable(path)) view.add({path, access: 'read'})
  }
  const secrets = all.filter((path) => !isGranted(path))
  for (const path of [...contents.unreadable, ...secrets, ...contents.channels]) view.hide(join(root, path))
  return secrets
}

function privateTemp(view: HostView, backend: Backend, scratch: string): string {
  if (backend.mounts) return '/tmp'
  const temp = join(scratch, 'tmp')
  mkdirSync(temp)
  view.add({path: temp, access: 'write'})
  return temp
}

function showMounts(view: HostView, job: Job, backend: Backend): void {
  for (const {source, path} of job.mounts) {
    // A virtual environment's scripts name it by its own path.
    view.show(source)
    if (!backend.mounts) continue
    view.add({path, source, access: 'read'})
    const present = DEPENDENCY_SCRATCH.filter((name) => view.disk.realPath(join(source, name)) === join(source, name))
    for (const name of present) view.add({path: join(path, name), access: 'scratch'})
  }
}

/** Where a path of the original shows in the copy, if it does. */
function counterpartOf(path: string, {root, original}: Job, {disk}: Site): string[] {
  const real = original && disk.realPath(path)
  return real && real !== original && isWithin(real, original) ? [join(root, relative(original, real))] : []
}

function hideCredentials(view: HostView, job: Job, site: Site): void {
  const {home, config, data, state, cache} = site.directories
  const listed = expandPaths([...CREDENTIALS, ...(site.config.sandbox?.hidden ?? [])], home, site.env)
  const granted = expandPaths(site.config.sandbox?.readable ?? [], home, site.env)
  const withCopy = (path: string): string[] => [path, ...counterpartOf(path, job, site)]
  for (const path of listed.filter((path) => !granted.includes(path)).flatMap(withCopy)) view.hide(path)
  for (const path of granted.flatMap(withCopy)) view.show(path)
  for (const path of [config, data, state, cache].flatMap(withCopy)) view.hide(path)
}

/** Stands in for `mounts` where there are none. */
export function mountsAsLinks(job: Job): {path: string; target: string}[] {
  return job.mounts.map(({path, source}) => ({path, target: source}))
}

/** Works out all that the command may see and touch, given what its root holds, and how to start it so. */
export async function contain(
  job: Job,
  contents: Survey,
  {backend, lease}: {backend: Backend; lease: Pick<Lease, 'scratch' | 'hold'>},
  site: Site,
): Promise<Containment> {
  const {root} = job
  const workspace = site.workspace.root
  const view = viewOfHost(job.profile, site)
  const temp = privateTemp(view, backend, lease.scratch)
  const caches = await openCaches(view, temp, backend, site)
  view.show(workspace)
  view.add({path: root, access: job.readOnly ? 'read' : 'write'})
  const git = gitGuards(root, contents.repositories, site)
  for (const folder of git.gitFolders) view.show(folder)

  const guarded = [...git.guarded, ...ownGuards(root, site)]
  const links = guarded.flatMap(({path}) => linksOnTheWay(path, view))
  const guards = writableGuards(guarded, view)
  const unmade = await lease.hold([...guards, ...(backend.mounts ? job.mounts : mountsAsLinks(job))])
  // What we could not make, the command could after a chmod, so the folder above is guarded instead.
  const existing = (path: string): string => site.disk.realPath(path) ?? existing(dirname(path))
  for (const path of guards.map(({path}) => (unmade.includes(path) ? existing(path) : path))) {
    if (view.isWritable(path)) view.add({path, access: 'read'})
  }

  showMounts(view, job, backend)
  hideCredentials(view, job, site)
  if (root !== workspace) hideWorkspaceSecrets(view, workspace, survey(workspace, site.disk), site)
  const secrets = hideWorkspaceSecrets(view, root, contents, site)
  const gitSettings = backend.mounts
    ? standInForTrackedSecrets(view, {root, secrets, scratch: lease.scratch}, site)
    : {}
  const gitIdentity = job.profile === 'strict' ? lendGitIdentity(view, lease.scratch, site) : {}
  // With the host's network come its abstract sockets, which no mount can hide.
  const sockets = job.network ? undefined : hostSockets((path) => view.isShown(path), site.disk)
  for (const socket of sockets ?? []) view.hide(socket)

  const {layers} = view
  const plan = {
    layers,
    links: view.links,
    pinned: foldersToPin(
      [...layers, ...links].map(({path}) => path),
      root,
      view,
    ),
    network: job.network,
    unixSockets: sockets !== undefined,
    cwd: job.cwd,
    env: {
      ...environmentFor(job.profile, site),
      ...caches,
      ...gitSettings,
      ...gitIdentity,
      ...job.env,
      TMPDIR: temp,
      TMP: temp,
      TEMP: temp,
      TERMINAL221B_SANDBOX: job.profile,
    },
  }
  return {
    launch: backend.launch(plan, job.argv, lease.scratch, site.disk),
    settling: [
      (_, disk) => restoredLinks(links, root, disk),
      ({repositories}, disk) => disarmedRepositories(root, repositories, git, disk),
    ],
  }
}
