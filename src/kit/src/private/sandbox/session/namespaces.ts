// Each command has a sandbox of its own, since their rights differ. What they share, localhost and the caches, lives in
// an outer set of namespaces that each of those sandboxes is started in.
import {type ChildProcess, execFile, spawn} from 'node:child_process'
import {once} from 'node:events'
import {existsSync} from 'node:fs'
import type {Socket} from 'node:net'
import {join} from 'node:path'
import {promisify} from 'node:util'
import {programAndArgs} from '../backend.ts'

const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/sbin', '/sbin', '/run/current-system/sw/bin']
const PATIENCE_MS = 20_000

/** Root there, and the user to the rest of the machine. No command runs as that root. */
const OUTER = '--unshare-user --unshare-net --uid 0 --gid 0 --die-with-parent --new-session --dev-bind / /'.split(' ')

/** The upper layer goes on disk if that file system can hold one, and otherwise in memory. */
const MOUNT_OVERLAYS = `overlay() {
  mkdir -p "$1/upper" "$1/work" "$1/merged" && cd "$1" && exec 3<"$2" &&
    mount -t overlay overlay -o lowerdir=/proc/self/fd/3,upperdir=upper,workdir=work,userxattr merged
}
while [ $# -gt 0 ]; do
  { (overlay "$1" "$2") || { mount -t tmpfs tmpfs "$1" && (overlay "$1" "$2"); }; } && printf '%s\\0' "$2"
  shift 2
done 2>/dev/null; :`

/** Never from PATH, since these run outside the sandbox. */
export const systemProgram = (name: string): string | undefined =>
  SYSTEM_FOLDERS.map((folder) => join(folder, name)).find(existsSync)

/** A user, a mount and a network namespace, which last as long as one idle process. */
export class Namespaces {
  readonly #holder: ChildProcess
  readonly #nsenter: readonly string[]
  #overlayCount = 0

  private constructor(holder: ChildProcess, nsenter: readonly string[]) {
    this.#holder = holder
    this.#nsenter = nsenter
  }

  /** Undefined where they cannot be made, or `trial` fails inside them, as with a setuid bubblewrap. */
  static async open(bwrap: string, trial: readonly string[]): Promise<Namespaces | undefined> {
    const nsenter = systemProgram('nsenter')
    if (!nsenter) return undefined
    const holder = spawn(bwrap, [...OUTER, '/bin/sh', '-c', 'echo $$; read _'], {
      ...{env: {}, cwd: '/', detached: true},
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    try {
      const [pid] = await Promise.race([
        once(holder.stdout, 'data'),
        once(holder, 'exit').then(() => Promise.reject(new Error('The namespaces were refused.'))),
      ])
      const namespaces = new Namespaces(holder, [nsenter, `--target=${Number(String(pid))}`, '--preserve-credentials'])
      await namespaces.#run(trial)
      for (const handle of [holder, holder.stdin as Socket, holder.stdout as Socket]) handle.unref()
      return namespaces
    } catch {
      holder.kill('SIGKILL')
      return undefined
    }
  }

  get isOpen(): boolean {
    return this.#holder.exitCode === null && this.#holder.signalCode === null
  }

  /** The words that start a program inside them. */
  enter(network: 'own' | 'host'): string[] {
    return [...this.#nsenter, '--user', '--mount', ...(network === 'own' ? ['--net'] : []), '--']
  }

  /** For each folder that can have one, where a writable view of it is. What is written there goes under `store`. */
  async overlay(folders: readonly string[], store: string): Promise<Map<string, string>> {
    const places = new Map(folders.map((folder) => [folder, join(store, `overlay-${++this.#overlayCount}`)]))
    const pairs = [...places].flatMap(([folder, place]) => [place, folder])
    const mounted = (await this.#run(['/bin/sh', '-c', MOUNT_OVERLAYS, 'sh', ...pairs])).split('\0')
    return new Map(
      [...places].flatMap(([folder, place]) => (mounted.includes(folder) ? [[folder, `${place}/merged`]] : [])),
    )
  }

  /** Lets us listen on an address outside 127.0.0.0/8. Rejects without iproute2. */
  async addAddress(address: string): Promise<void> {
    await this.#run(['/bin/sh', '-c', 'ip address replace "$1" dev lo', 'sh', address])
  }

  close(): void {
    this.#holder.kill('SIGKILL')
  }

  async #run(argv: readonly string[]): Promise<string> {
    const {program, args} = programAndArgs([...this.enter('own'), ...argv])
    const options = {env: {PATH: SYSTEM_FOLDERS.join(':')}, cwd: '/', timeout: PATIENCE_MS}
    return (await promisify(execFile)(program, args, options)).stdout
  }
}
