import {execFile} from 'node:child_process'
import {promisify} from 'node:util'
import {type Backend, foundByShell} from './backend.ts'
import type {Plan} from './layers.ts'

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

// No Mach service that opens applications, reads the keychain or runs something elsewhere is listed.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (subpath "/dev"))
(allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.bsd.dirhelper"))`

const NETWORK = `(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd" "com.apple.trustd.agent"))`

/** A later rule wins over an earlier one. Paths travel as parameters, so none is ever read as part of the profile. */
function profileArguments(plan: Plan): string[] {
  const paths: string[] = []
  const parameter = (path: string): string => `(param "P${paths.push(path) - 1}")`
  const rules = plan.layers.flatMap(({path, access}) => {
    const under = `(subpath ${parameter(path)})`
    if (access === 'hidden' || access === 'scratch') return [`(deny file-read* file-write* ${under})`]
    return [`(allow file-read* ${under})`, `(${access === 'write' ? 'allow' : 'deny'} file-write* ${under})`]
  })
  const pins = plan.pinned.map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`)
  const profile = [BASE, ...(plan.network ? [NETWORK] : []), ...rules, ...pins].join('\n')
  return ['-p', profile, ...paths.map((path, index) => `-DP${index}=${path}`)]
}

export async function trySeatbelt(): Promise<void> {
  await promisify(execFile)(SANDBOX_EXEC, ['-p', `${BASE}\n(allow file-read*)`, '/bin/sh', '-c', ':'], {env: {}})
}

export const seatbelt: Backend = {
  name: 'sandbox-exec',
  mounts: false,
  canOverlay: async () => false,
  launch: async (plan, argv) => ({
    program: SANDBOX_EXEC,
    args: [...profileArguments(plan), '--', ...foundByShell(argv)],
    cwd: plan.cwd,
    env: plan.env,
  }),
}
