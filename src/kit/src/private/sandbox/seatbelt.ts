import {execFile} from 'node:child_process'
import {promisify} from 'node:util'
import {type Backend, foundByShell} from './backend.ts'
import type {Plan} from './layers.ts'

export const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

const SHARED_TEMP = '/private/tmp'

// No Mach service that opens applications, reads the keychain or runs something elsewhere is listed.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow file-read* (literal "/") (subpath "/dev"))
(allow file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.bsd.dirhelper"))`

/** Its own terminal, and those that it opens. It may ask the size of the one that it was started on. */
const TERMINALS = `(allow file-write-data file-ioctl (literal "/dev/tty"))
(allow file-write-data (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow file-ioctl (regex #"^/dev/ttys[0-9]+$"))`

/** macOS cannot give it a loopback of its own, so this is the machine's. */
const LOCALHOST = `(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`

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
    // macOS cannot give it a /tmp of its own, and programs that name it must work.
    const mayWrite = access === 'write' || (access === 'scratch' && path === SHARED_TEMP)
    if (access !== 'read' && !mayWrite) return [`(deny file-read* file-write* ${under})`]
    return [`(allow file-read* ${under})`, `(${mayWrite ? 'allow' : 'deny'} file-write* ${under})`]
  })
  const ownSockets = `(allow network-bind network-inbound network-outbound (subpath ${parameter(plan.env.TMPDIR ?? '/dev/null')}))`
  const pins = plan.pinned.map((path) => `(deny file-write-unlink (literal ${parameter(path)}))`)
  const profile = [BASE, TERMINALS, LOCALHOST, ownSockets, ...(plan.network ? [NETWORK] : []), ...rules, ...pins].join(
    '\n',
  )
  return ['-p', profile, ...paths.map((path, index) => `-DP${index}=${path}`)]
}

export async function trySeatbelt(): Promise<void> {
  await promisify(execFile)(SANDBOX_EXEC, ['-p', `${BASE}\n(allow file-read*)`, '/bin/sh', '-c', ':'], {env: {}})
}

export const seatbelt: Backend = {
  name: 'sandbox-exec',
  mounts: false,
  separatesSockets: async () => true,
  launch: async (plan, argv) => ({
    program: SANDBOX_EXEC,
    args: [...profileArguments(plan), '--', ...foundByShell(argv)],
    cwd: plan.cwd,
    env: plan.env,
  }),
}
