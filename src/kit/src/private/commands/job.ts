import {join, relative, resolve} from 'node:path'
import {CliError, type CommandRequest} from '@terminal221b/contracts'
import type {Job} from '../sandbox/contain.ts'
import {eventualPath, isWithin} from '../sandbox/layers.ts'
import {type Site, trustedProgram} from '../sandbox/site.ts'

function folderAt(path: string, {disk}: Site): string {
  const real = disk.realPath(path)
  if (real && disk.kindOf(real)?.isDirectory()) return real
  throw new CliError('not_found', `There is no folder at ${path}.`)
}

function inside(root: string, path: string): string {
  if (isWithin(path, root)) return path
  throw new CliError('path_refused', `${path} is outside ${root}.`)
}

function mountPoint(root: string, relativePath: string, {disk}: Site): string {
  const path = inside(root, resolve(root, relativePath))
  if (eventualPath(path, disk) === path) return path
  throw new CliError('path_refused', `${relativePath} crosses a link, so nothing can be mounted there.`)
}

/** The policy reads a command as bash does. */
export function findBash(site: Site): string | undefined {
  return site.disk.realPath('/bin/bash') ?? trustedProgram('bash', site)
}

function argvOf(command: CommandRequest['command'], site: Site): readonly string[] {
  if (typeof command !== 'string') return command
  const bash = findBash(site)
  return bash ? [bash, '--noprofile', '--norc', '-c', '--', command, 'bash'] : ['/bin/sh', '-c', command]
}

/** A copy may be of a whole repository, of which `strict` shows only the workspace. */
function withinWorkspace(job: Job, {workspace}: Site): Job {
  if (!job.original || job.original === workspace.root || !isWithin(workspace.root, job.original)) return job
  const root = join(job.root, relative(job.original, workspace.root))
  const mounts = job.mounts.filter(({path}) => isWithin(path, root))
  return {...job, root, original: workspace.root, cwd: inside(root, job.cwd), mounts}
}

/** Checks a request's paths and fills in the settings. */
export function jobOf(request: CommandRequest, site: Site): Job {
  const root = folderAt(request.root ?? site.workspace.root, site)
  if (root === '/') {
    throw new CliError('path_refused', 'A command cannot be confined to /, which is everything.', [
      "Run it in a project's folder, or name one with --workspace.",
    ])
  }
  const settings = site.config.sandbox ?? {}
  const job: Job = {
    argv: argvOf(request.command, site),
    root,
    original: request.original && folderAt(request.original, site),
    cwd: inside(root, folderAt(resolve(root, request.cwd ?? '.'), site)),
    mounts: (request.mounts ?? []).map(({source, path}) => ({
      source: folderAt(source, site),
      path: mountPoint(root, path, site),
    })),
    env: request.env,
    readOnly: request.readOnly ?? false,
    profile: settings.profile === 'strict' ? 'strict' : (request.profile ?? 'standard'),
    network: request.network ?? settings.network ?? false,
  }
  return job.profile === 'strict' ? withinWorkspace(job, site) : job
}
