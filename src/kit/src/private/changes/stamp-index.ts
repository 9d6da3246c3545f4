// Git compares files with an index several times faster than Node can stat them, and on every core. So the stamps of a
// large workspace are written in that format (gitformat-index, version 2), with no contents, for a repository of our
// own. The project's config, filters, hooks, index and flags play no part, and the folder need be no repository.
import {createHash} from 'node:crypto'
import {existsSync, readFileSync} from 'node:fs'
import {devNull} from 'node:os'
import {join} from 'node:path'
import {anyGit, type GitContext} from '../git/invocation.ts'
import {cacheFiles} from '../storage/confined-folder.ts'
import {decodeBytes, encodeBytes} from '../text/stray-bytes.ts'
import {type Stamp, STAMP_BYTES} from './stamps.ts'

const HEADER_BYTES = 12
const HASH_BYTES = 20
const FLAGS_AT = STAMP_BYTES + HASH_BYTES
const NAME_AT = FLAGS_AT + 2
const LONG_NAME = 0xfff
/** With any other id, git takes the entry of an empty file for one that it has marked as changed. */
const EMPTY_BLOB = Buffer.from('e69de29bb2d1d6434b8b29ae775ad8c2e48c5391', 'hex')
const NOT_ASCII = /[^ -~]/

const entryBytes = (nameBytes: number): number => (NAME_AT + nameBytes + 8) & ~7
/** One character for each byte, so that strings sort as git sorts names. */
const asBytes = (path: string): string => (NOT_ASCII.test(path) ? encodeBytes(path).toString('latin1') : path)
const asPath = (name: string): string => (NOT_ASCII.test(name) ? decodeBytes(Buffer.from(name, 'latin1')) : name)
// t221b:allow[js-weak-hash] Git's index format ends in this checksum.
const checksumOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes.subarray(0, -HASH_BYTES)).digest()

function encode(stamps: ReadonlyMap<string, Stamp>): Buffer {
  const names = Array.from(stamps.keys(), asBytes).sort()
  const bytes = Buffer.alloc(names.reduce((sum, {length}) => sum + entryBytes(length), HEADER_BYTES + HASH_BYTES))
  bytes.write('DIRC\0\0\0\x02', 'latin1')
  let at = bytes.writeUInt32BE(names.length, 8)
  for (const name of names) {
    bytes.write(stamps.get(asPath(name)) ?? '', at, 'hex')
    bytes.set(EMPTY_BLOB, at + STAMP_BYTES)
    bytes.writeUInt16BE(Math.min(name.length, LONG_NAME), at + FLAGS_AT)
    bytes.write(name, at + NAME_AT, 'latin1')
    at += entryBytes(name.length)
  }
  bytes.set(checksumOf(bytes), at)
  return bytes
}

export const INDEX_PREFIX = 'index-'

/** It never changes. It is held in memory too, since another run or the user may remove its file. */
export class StampIndex {
  readonly #folder: string
  readonly #bytes: Buffer

  private constructor(folder: string, bytes: Buffer) {
    this.#folder = folder
    this.#bytes = bytes
  }

  static write(stamps: ReadonlyMap<string, Stamp>, folder: string): StampIndex {
    const index = new StampIndex(folder, encode(stamps))
    index.#save()
    return index
  }

  static read(name: string, folder: string): StampIndex {
    const index = new StampIndex(folder, readFileSync(join(folder, name)))
    if (index.name !== name) throw new Error(`${name} is damaged.`)
    return index
  }

  get name(): string {
    return INDEX_PREFIX + this.#bytes.subarray(-HASH_BYTES).toString('hex')
  }

  get size(): number {
    return this.#bytes.readUInt32BE(8)
  }

  /** Of all its files, or of those named. */
  stamps(among?: readonly string[]): Map<string, Stamp> {
    const bytes = this.#bytes
    const wanted = among && new Set(among.map(asBytes))
    const lengths = wanted && new Set(Array.from(wanted, ({length}) => length))
    const found = new Map<string, Stamp>()
    for (let at = HEADER_BYTES; at < bytes.length - HASH_BYTES && found.size !== wanted?.size;) {
      const start = at + NAME_AT
      const stated = bytes.readUInt16BE(at + FLAGS_AT)
      const length = stated < LONG_NAME ? stated : bytes.indexOf(0, start) - start
      const name = lengths?.has(length) === false ? '' : bytes.toString('latin1', start, start + length)
      if (wanted?.has(name) ?? true) found.set(asPath(name), bytes.toString('hex', at, at + STAMP_BYTES))
      at += entryBytes(length)
    }
    return found
  }

  /** The files that no longer have their stamps, or are gone. */
  async differing(context: GitContext): Promise<string[]> {
    const file = join(this.#folder, this.name)
    if (!existsSync(file)) this.#save()
    const env = {
      ...{GIT_DIR: this.#folder, GIT_INDEX_FILE: file, GIT_WORK_TREE: context.workspace.root},
      ...{GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1'},
    }
    const output = await anyGit(context, ['diff-files', '--name-only', '-z'], {env})
    // Git takes a missing index for an empty one, in which nothing differs.
    if (!existsSync(file)) throw new Error(`${file} was removed.`)
    return decodeBytes(output).split('\0').slice(0, -1)
  }

  #save(): void {
    const files = cacheFiles({cache: this.#folder})
    for (const name of ['objects', 'refs']) files.makeFolder(join(this.#folder, name))
    files.replace(join(this.#folder, 'HEAD'), 'ref: refs/heads/none\n')
    files.replace(join(this.#folder, this.name), this.#bytes)
  }
}
