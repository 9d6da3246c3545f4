import {createCipheriv, createDecipheriv, hash, randomBytes} from 'node:crypto'
import {readdirSync, readFileSync, statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {cacheFiles, type ConfinedFolder} from '@terminal221b/kit/storage'

const CIPHER = 'aes-256-gcm'
const IV_BYTES = 12
const TAG_BYTES = 16
const INDEX = 'index.json'
const UNUSED_MS = 30 * 24 * 3600 * 1000
/** Room for another branch's files. */
const SPARE_ENTRIES = 500

/** Both the name and the key of a file's entry come from its contents. */
export function keyOf(version: string, path: string, digest: string): string {
  return hash('sha256', `${version}\0${path}\0${digest}`)
}

export const idOf = (key: string): string => hash('sha256', key).slice(0, 32)

/**
 * One workspace's cache. Lowered code holds the file's strings, and so its secrets, so each entry is encrypted with a key
 * that only the file itself gives. A cache that cannot be read or written is one that is not there.
 */
export class Store {
  readonly folder: string
  /** Reaches the caches of all workspaces. */
  readonly #files: ConfinedFolder

  constructor(folder: string) {
    this.folder = folder
    this.#files = cacheFiles({cache: dirname(folder)})
  }

  #write(name: string, data: string | Uint8Array): boolean {
    const temporary = join(this.folder, `${name}.${randomBytes(4).toString('hex')}`)
    try {
      this.#files.write(temporary, data)
      this.#files.rename(temporary, join(this.folder, name))
      return true
    } catch {
      this.#files.remove(temporary)
      return false
    }
  }

  /** False if it cannot be had. */
  open(): boolean {
    try {
      this.#files.makeFolder(this.folder)
      return true
    } catch {
      return false
    }
  }

  put(key: string, text: string): boolean {
    const iv = randomBytes(IV_BYTES)
    const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), iv)
    const sealed = [cipher.update(text), cipher.final()]
    return this.#write(idOf(key), Buffer.concat([iv, cipher.getAuthTag(), ...sealed]))
  }

  get(key: string): string | undefined {
    try {
      const bytes = readFileSync(join(this.folder, idOf(key)))
      const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), bytes.subarray(0, IV_BYTES))
      decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES))
      const text = decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES))
      decipher.final()
      return text.toString()
    } catch {
      return undefined
    }
  }

  /** Undefined unless it is whole, and was written for this version. */
  readIndex(version: string): unknown {
    try {
      const bytes = readFileSync(join(this.folder, INDEX))
      const body = bytes.subarray(bytes.indexOf('\n') + 1)
      return bytes.toString('latin1', 0, bytes.indexOf('\n')) === keyOf(version, INDEX, hash('sha256', body))
        ? JSON.parse(body.toString())
        : undefined
    } catch {
      return undefined
    }
  }

  writeIndex(version: string, index: unknown): void {
    const body = Buffer.from(JSON.stringify(index))
    this.#write(INDEX, Buffer.concat([Buffer.from(`${keyOf(version, INDEX, hash('sha256', body))}\n`), body]))
  }

  /** Removes the entries that have piled up, and the caches of workspaces that have not been scanned for a month. */
  prune(used: ReadonlySet<string>): void {
    try {
      const unused = readdirSync(this.folder).filter((name) => name !== INDEX && !used.has(name))
      if (unused.length > used.size + SPARE_ENTRIES)
        for (const name of unused) this.#files.remove(join(this.folder, name))
      for (const name of readdirSync(dirname(this.folder))) {
        const other = join(dirname(this.folder), name)
        if (Date.now() - statSync(other).mtimeMs > UNUSED_MS) this.#files.removeFolder(other)
      }
    } catch {
      // Another scan is at the same work.
    }
  }
}
