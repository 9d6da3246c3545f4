import {execFile} from 'node:child_process'
import {promisify} from 'node:util'
import {CliError} from '@terminal221b/contracts'
import {type Disk, flatMapAll, isWithin} from '../storage/disk.ts'
import {type Backend, foundByShell, type Launch, programAndArgs, type Stage} from './backend.ts'
import {withOwnAbstractSockets} from './landlock.ts'
import type {Layer, Plan} from './layers.ts'
import {seccompFilter} from './seccomp.ts'

interface Installation {
  readonly program: string
  readonly disk: Disk
  readonly arch: string
}

const ISOLATION = ['--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--new-session']
const KERNEL_FOLDERS = ['--dev', '/dev', '--proc', '/proc']
const MAX_ARGUMENTS = 8900

/** In the session's namespaces we are root. The command is the user again, in a namespace below those. */
const asUser = (): string[] => ['--unshare-user', '--uid', process.getuid?.(), '--gid', process.getgid?.()].map(String)

/**
 * The kernel will not rename a mount point, even one that a later mount has covered. Covering them keeps the folder
 * one file system, so files can still be moved into and out of it.
 */
function pins(root: string, pinned: readonly string[]): string[] {
  const deepestFirst = pinned.filter((path) => isWithin(path, root)).sort((a, b) => b.length - a.length)
  return deepestFirst.length === 0 ? [] : ['--bind', root, root, ...deepestFirst.flatMap((path) => ['--tmpfs', path])]
}

function mount(
  {path, access, source}: Layer,
  plan: Plan,
  emptyFile: string,
  hiddenFolders: ReadonlySet<string>,
): string[] {
  switch (access) {
    case 'read':
      return ['--ro-bind', source ?? path, path]
    case 'write':
      return [...pins(path, plan.pinned), '--bind', path, path]
    case 'scratch':
    case 'overlay':
      return source ? ['--bind', source, path] : ['--tmpfs', path]
    case 'hidden':
      return hiddenFolders.has(path) ? ['--tmpfs', path] : ['--ro-bind', source ?? emptyFile, path]
  }
}

async function options(plan: Plan, emptyFile: string, disk: Disk): Promise<string[]> {
  const hidden = plan.layers.filter(({access}) => access === 'hidden')
  const hiddenFolders = new Set(
    await flatMapAll(hidden, async ({path}) => ((await disk.kindAt(path))?.isDirectory() ? [path] : [])),
  )
  const mounts = (layers: readonly Layer[]): string[] =>
    layers.flatMap((layer) => mount(layer, plan, emptyFile, hiddenFolders))
  return [
    ...ISOLATION,
    ...(plan.enter ? asUser() : []),
    ...(plan.network || plan.enter ? ['--share-net'] : []),
    ...mounts(plan.layers.filter(({path}) => path === '/')),
    ...KERNEL_FOLDERS,
    ...mounts(plan.layers.filter(({path}) => path !== '/')),
    ...plan.links.flatMap(({path, target}) => ['--symlink', target, path]),
    // Last, since what is shown inside a hidden folder needs its mount point made first.
    ...['/', ...hiddenFolders].flatMap((path) => ['--remount-ro', path]),
    ...Object.entries(plan.env).flatMap((variable) => ['--setenv', ...variable]),
    ...['--chdir', plan.cwd],
  ]
}

function readReport(report: string): {processGroup?: number; commandRan: boolean} {
  const pid = /"child-pid": (\d+)/.exec(report)?.[1]
  return {processGroup: pid ? Number(pid) : undefined, commandRan: report.includes('"exit-code"')}
}

async function launch(
  {program, disk, arch}: Installation,
  plan: Plan,
  argv: readonly string[],
  stage: Stage,
): Promise<Launch> {
  const filter = seccompFilter(plan.unixSockets, arch)
  if (!filter) throw new CliError('sandbox_unavailable', `The sandbox does not support ${arch} processors.`)
  const all = await options(plan, stage('empty', ''), disk)
  if (all.length > MAX_ARGUMENTS) {
    throw new CliError('limit_exceeded', 'There are more secret files and repositories than bubblewrap can guard.', [
      'Name a smaller folder with --workspace.',
    ])
  }
  const scoping = plan.network && plan.unixSockets ? (withOwnAbstractSockets() ?? []) : []
  const start = [...(plan.enter ?? []), ...scoping, program]
  return {
    ...programAndArgs([
      ...start,
      '--json-status-fd',
      '3',
      '--seccomp',
      '4',
      '--args',
      '5',
      '--',
      ...foundByShell(argv),
    ]),
    inputs: [stage('seccomp', filter), stage('options', all.map((option) => `${option}\0`).join(''))],
    // bubblewrap itself runs outside the sandbox, where a variable such as LD_LIBRARY_PATH must not steer it.
    env: {},
    cwd: '/',
    readReport,
  }
}

/** Arguments that make a sandbox and run nothing in it. */
export function trialArguments(extra: readonly string[] = []): string[] {
  return [...ISOLATION, '--ro-bind', '/', '/', ...KERNEL_FOLDERS, ...extra, '/bin/sh', '-c', ':']
}

/** Rejects, with bubblewrap's words as `stderr`, if it cannot make a sandbox here. */
export async function tryBubblewrap(program: string, wrapper: readonly string[] = []): Promise<void> {
  const trial = programAndArgs([...wrapper, program, ...trialArguments()])
  await promisify(execFile)(trial.program, trial.args, {env: {}, cwd: '/', timeout: 20_000})
}

/** On any machine. Each command then has a network and a temp folder to itself. */
export function bubblewrap(program: string, arch: string): Backend {
  return {
    name: 'bubblewrap',
    mounts: true,
    separatesSockets: async () => false,
    launch: (plan, argv, stage, disk) => launch({program, disk, arch}, plan, argv, stage),
  }
}

export function localBubblewrap(program: string): Backend {
  let separates: Promise<boolean> | undefined
  async function tryLandlock(): Promise<boolean> {
    const wrapper = withOwnAbstractSockets()
    return (
      wrapper !== undefined &&
      tryBubblewrap(program, wrapper).then(
        () => true,
        () => false,
      )
    )
  }
  return {
    ...bubblewrap(program, process.arch),
    nesting: {program, trial: [program, ...trialArguments([...asUser(), '--share-net'])]},
    separatesSockets: () => (separates ??= tryLandlock()),
  }
}
