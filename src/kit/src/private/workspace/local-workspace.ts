import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs'
import {basename, dirname, isAbsolute, join, relative, resolve, sep} from 'node:path'
import {CliError, hasCode, type Listing, type WalkOptions, type Workspace} from '@terminal221b/contracts'
import {isRemoteAddress, localOnly, parseAddress} from '../remote/address.ts'
import {orUndefined, realPathOf} from '../storage/disk.ts'
import {onDisk, spelledOut} from '../text/stray-bytes.ts'

const leaves = (path: string): boolean => path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path)

export class LocalWorkspace implements Workspace {
  readonly root: string
  readonly #signal: AbortSignal

  constructor(folder: string, signal: AbortSignal) {
    if (isRemoteAddress(folder)) throw localOnly('This', parseAddress(folder))
    const real = orUndefined(() => realPathOf(folder))
    // Node has already put U+FFFD in an argument, and in the current folder's path.
    if (real ? !real.isWellFormed() : folder.includes('\ufffd')) {
      throw new CliError('path_refused', `The workspace's own path, ${spelledOut(real ?? folder)}, is not UTF-8.`, [
        'Rename that folder, or name one above it with --workspace.',
      ])
    }
    if (!existsSync(folder) || !statSync(folder).isDirectory()) {
      throw new CliError('not_found', `The workspace ${folder} is not a folder.`, ['Check the path after --workspace.'])
    }
    this.root = realpathSync(folder)
    this.#signal = signal
  }

  async walk(options: WalkOptions = {}): Promise<Listing> {
    const starts = options.paths?.length ? await Promise.all(options.paths.map((path) => this.locate(path))) : ['.']
    const missing = starts.find((path) => !existsSync(join(this.root, path)))
    if (missing) throw this.#notFound(missing)
    const {walk} = await import('./walk.ts')
    return walk(this.root, starts, options, this.#signal)
  }

  async ignoredAmong(paths: readonly string[]): Promise<Set<string>> {
    return (await import('./walk.ts')).ignoredAmong(this.root, paths)
  }

  async locate(path: string): Promise<string> {
    const inside = path.includes('\0') ? undefined : this.#fromRoot(resolve(this.root, path))
    if (inside === undefined) {
      throw new CliError('path_refused', `${path} is outside the workspace ${this.root}.`, [
        'Name a path inside it, or choose another folder with --workspace.',
      ])
    }
    const names = inside.split(sep)
    for (let count = 1; count <= names.length; count++) {
      const partial = names.slice(0, count).join('/')
      const stats = lstatSync(onDisk(join(this.root, partial)), {throwIfNoEntry: false})
      if (stats?.isSymbolicLink()) {
        throw new CliError('path_refused', `${partial} is a link, and links are never followed.`, [
          'Name the real path.',
        ])
      }
      if (!stats?.isDirectory()) break
    }
    return names.join('/') || '.'
  }

  async read(path: string, maxBytes = Infinity): Promise<Uint8Array> {
    const descriptor = this.#open(await this.locate(path))
    try {
      const stats = fstatSync(descriptor)
      if (!stats.isFile()) throw new CliError('path_refused', `${path} is not a regular file.`, ['Name a file.'])
      const bytes = Buffer.allocUnsafe(Math.min(stats.size, maxBytes))
      let filled = 0
      for (let count; filled < bytes.length && (count = readSync(descriptor, bytes, {offset: filled})) > 0;)
        filled += count
      return bytes.subarray(0, filled)
    } finally {
      closeSync(descriptor)
    }
  }

  /** An absolute path may reach the root through a link, as /tmp does on macOS. */
  #fromRoot(absolute: string): string | undefined {
    const inside = relative(this.root, absolute)
    if (!leaves(inside)) return inside
    for (
      let head = absolute, tail = '';
      dirname(head) !== head;
      tail = join(basename(head), tail), head = dirname(head)
    ) {
      if (existsSync(head) && realpathSync(head) === this.root) return tail
    }
    return undefined
  }

  #open(path: string): number {
    try {
      // Without O_NONBLOCK, opening a named pipe would wait for a writer.
      return openSync(onDisk(join(this.root, path)), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    } catch (error) {
      throw hasCode(error, 'ENOENT', 'ENOTDIR') ? this.#notFound(path) : error
    }
  }

  #notFound(path: string): CliError {
    return new CliError('not_found', `${path} does not exist in ${this.root}.`, [
      'Paths are relative to the workspace.',
    ])
  }
}
