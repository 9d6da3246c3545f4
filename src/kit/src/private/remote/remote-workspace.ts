import {posix} from 'node:path'
import {CliError, type Listing, type Remote, type WalkOptions, type Workspace} from '@terminal221b/contracts'
import {ignoredAmong, walk} from '../workspace/walk.ts'
import type {SshLink} from './ssh-link.ts'
import {RemoteDisk} from './remote-disk.ts'
import {call} from './shell.ts'

/** More than a link carries in one answer. */
const NO_LIMIT = 2 ** 31 - 1

/** `a/b` gives `a` and `a/b`. */
const stepsTo = (path: string): string[] => path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'))

export class RemoteWorkspace implements Workspace {
  readonly root: string
  readonly remote: Remote
  readonly #link: SshLink
  readonly #signal: AbortSignal

  constructor(root: string, remote: Remote, link: SshLink, signal: AbortSignal) {
    this.root = root
    this.remote = remote
    this.#link = link
    this.#signal = signal
  }

  /** A round trip for each level of folders. Nothing that is ignored or excluded is listed. */
  async walk(options: WalkOptions = {}): Promise<Listing> {
    const starts = options.paths?.length ? await Promise.all(options.paths.map((path) => this.locate(path))) : ['.']
    const disk = this.#disk()
    const kinds = await Promise.all(starts.map((path) => path === '.' || disk.kindOf(this.#absolute(path))))
    const missing = starts.find((_, index) => !kinds[index])
    if (missing) throw this.#notFound(missing)
    return walk(this.remote.folder, starts, options, this.#signal, disk)
  }

  ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    return ignoredAmong(this.remote.folder, paths, this.#disk())
  }

  async locate(path: string): Promise<string> {
    const inside = this.#inside(path)
    if (inside !== '.') this.#refuseLinks(inside, await this.#link.ask(this.#kindsTo(inside), this.#signal))
    return inside
  }

  async read(path: string, maxBytes = Infinity): Promise<Uint8Array> {
    const inside = this.#inside(path)
    const file = this.#absolute(inside)
    const reading = `${call('unlinked', file)} && ${call('bytes', file, String(Math.min(maxBytes, NO_LIMIT)))}; :`
    const parts = await this.#link.ask(`${this.#kindsTo(inside)}\n${reading}`, this.#signal)
    const answer = parts.pop()
    this.#refuseLinks(inside, parts)
    const kind = parts.at(-1)?.toString()
    if (!kind) throw this.#notFound(inside)
    if (kind !== 'f') throw new CliError('path_refused', `${path} is not a regular file.`, ['Name a file.'])
    if (answer?.toString('latin1', 0, 1) === '+') return answer.subarray(1)
    throw new CliError('io_error', `${inside} cannot be read on ${this.remote.host}.`, ['Check its permissions.'])
  }

  #disk(): RemoteDisk {
    return new RemoteDisk(this.#link, this.#signal)
  }

  #absolute(path: string): string {
    return posix.join(this.remote.folder, path)
  }

  #inside(path: string): string {
    const {folder} = this.remote
    const inside = posix.relative(folder, posix.resolve(folder, path))
    if (!path.includes('\0') && !/^\.\.(\/|$)/.test(inside)) return inside || '.'
    throw new CliError('path_refused', `${path} is outside the workspace ${this.root}.`, [
      'Name a path inside it, or choose another folder with --remote-dir.',
    ])
  }

  #kindsTo(path: string): string {
    return stepsTo(path)
      .map((step) => `${call('kind', this.#absolute(step))}; next`)
      .join('\n')
  }

  #refuseLinks(path: string, kinds: readonly Buffer[]): void {
    const link = stepsTo(path).find((_, at) => kinds[at]?.toString() === 'l')
    if (link)
      throw new CliError('path_refused', `${link} is a link, and links are never followed.`, ['Name the real path.'])
  }

  #notFound(path: string): CliError {
    return new CliError('not_found', `${path} does not exist in ${this.root}.`, [
      'Paths are relative to the workspace.',
    ])
  }
}
