// What a command may reach beyond the workspace, and who said so.
import {existsSync} from 'node:fs'
import type {Access, CommandRequest, RunContext} from '@terminal221b/contracts'
import type {Grant} from '@terminal221b/contracts/events/command'
import {readConfigFile, userConfigPath} from '../config/files.ts'
import {expandPaths} from '../sandbox/host-paths.ts'
import {isWithin} from '../storage/disk.ts'
import {coversHost, hostEntry, type GrantContext, writablePath} from './access.ts'

export type FullAccess = {readonly hosts: string[]; readonly writable: string[]}

export const isEmpty = ({hosts = [], writable = []}: Access): boolean => hosts.length + writable.length === 0

export function unionOf(all: readonly Access[]): FullAccess {
  return {
    hosts: [...new Set(all.flatMap(({hosts = []}) => hosts))],
    writable: [...new Set(all.flatMap(({writable = []}) => writable))],
  }
}

/** The project's grants are read afresh, so that one that is saved or removed holds at once, in every session. */
export function standingGrants(session: Access, context: GrantContext): Grant[] {
  const {config, directories, workspace, env} = context
  if (workspace.remote) return []
  const project = readConfigFile(userConfigPath(directories))?.config.sandbox?.workspaces?.[workspace.root]
  const sources = [
    ['config', config.sandbox],
    ['project', project],
    ['session', session],
  ] as const
  return sources
    .map(([by, {hosts = [], writable = []} = {}]) => ({
      by,
      hosts: [...hosts],
      writable: expandPaths(writable, directories.home, env),
    }))
    .filter((grant) => !isEmpty(grant))
}

/** Those that hold for this command, with their paths resolved and checked as they are now. */
export async function grantsFor(request: CommandRequest, context: RunContext): Promise<Grant[]> {
  const standing = request.withoutGrants ? [] : standingGrants(request, context)
  const {root} = context.workspace
  const all = [root, ...unionOf(standing).writable]
  const holds = (path: string, {by}: Grant): boolean =>
    !request.readOnly &&
    // One inside another adds nothing, and a command could have turned it into a link to elsewhere.
    !all.some((other) => other !== path && isWithin(path, other)) &&
    (by !== 'config' || existsSync(path))
  // A command in a throw-away copy must not reach the real workspace.
  const isOriginal = (path: string): boolean =>
    request.root !== undefined && (isWithin(root, path) || isWithin(path, root))
  const grants = await Promise.all(
    standing.map(async (grant) => {
      const paths = await Promise.all(
        grant.writable.filter((path) => holds(path, grant)).map((path) => writablePath(path, context)),
      )
      return {...grant, writable: paths.filter((path) => !isOriginal(path))}
    }),
  )
  return grants.filter((grant) => !isEmpty(grant))
}

/** The part of a request that the command does not have already. Throws for what cannot be granted. */
export async function missingAccess(
  {hosts = [], writable = []}: Access,
  has: FullAccess & {readonly network: boolean; readonly root: string},
  context: RunContext,
): Promise<FullAccess> {
  const paths = await Promise.all(
    writable.map((path) => (/^\/tmp\/?$/.test(path) ? has.root : writablePath(path, context))),
  )
  return unionOf([
    {
      hosts: hosts.map(hostEntry).filter((entry) => !has.network && !coversHost(has.hosts, entry)),
      writable: paths.filter((path) => ![has.root, ...has.writable].some((folder) => isWithin(path, folder))),
    },
  ])
}
