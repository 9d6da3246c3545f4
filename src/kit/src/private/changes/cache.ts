// A large workspace's last snapshot is kept between runs. It may be of any age: all in it is checked against the disk.
import {readdirSync, readFileSync, statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {sha256Hex} from '../digest.ts'
import {SETTINGS_RULES} from '../sandbox/secrets/settings-files.ts'
import type {Listing} from '../sandbox/survey.ts'
import {cacheFiles, type ConfinedFolder} from '../storage/confined-folder.ts'
import {orUndefined} from '../storage/disk.ts'
import {SECRET_RULES} from '../workspace/secret-files.ts'
import type {GitAnswers} from './ignored.ts'
import {INDEX_PREFIX, StampIndex} from './stamp-index.ts'
import type {Stamp} from './stamps.ts'
import type {Layout, Stamps} from './watched-files.ts'

export interface CachedLook extends Layout, Stamps {
  readonly answers: ReadonlyMap<string, GitAnswers>
}

interface Stored {
  readonly build: string
  readonly at: number
  readonly listings: [string, Listing][]
  readonly unwatched: string[]
  readonly index?: string
  readonly loose: [string, Stamp][]
  readonly answers: [string, GitAnswers][]
}

const KEPT_MS = 30 * 86_400_000

export class SnapshotCache {
  readonly folder: string
  readonly #files: ConfinedFolder
  readonly #file: string
  readonly #build: string

  constructor({directories, workspace, productVersion}: RunContext) {
    this.folder = join(directories.cache, 'workspaces', sha256Hex(workspace.root).slice(0, 32))
    this.#files = cacheFiles(directories)
    this.#file = join(this.folder, 'snapshot.json')
    this.#build = `${productVersion} ${SECRET_RULES} ${SETTINGS_RULES}`
  }

  read(): CachedLook | undefined {
    return orUndefined(() => {
      const {build, at, index, ...stored} = JSON.parse(readFileSync(this.#file, 'utf8')) as Stored
      if (build !== this.#build) return undefined
      return {
        at,
        listings: new Map(stored.listings),
        unwatched: new Set(stored.unwatched),
        index: index ? StampIndex.read(index, this.folder) : undefined,
        loose: new Map(stored.loose),
        answers: new Map(stored.answers),
      }
    })
  }

  /** Something else that has been worked out about the workspace. */
  kept(name: string): Buffer | undefined {
    return orUndefined(() => readFileSync(join(this.folder, name)))
  }

  keep(name: string, data: Buffer): void {
    orUndefined(() => this.#files.replace(join(this.folder, name), data))
  }

  /** Where it cannot be written, the next run reads the folders again. */
  write({at, listings, unwatched, index, loose, answers}: CachedLook): void {
    const stored: Stored = {
      ...{build: this.#build, at, index: index?.name},
      ...{listings: [...listings], unwatched: [...unwatched], loose: [...loose], answers: [...answers]},
    }
    orUndefined(() => {
      this.#files.replace(this.#file, JSON.stringify(stored))
      for (const name of readdirSync(this.folder))
        if (name.startsWith(INDEX_PREFIX) && name !== stored.index) this.#files.remove(join(this.folder, name))
      for (const name of readdirSync(dirname(this.folder))) {
        const other = join(dirname(this.folder), name)
        if (Date.now() - statSync(other).mtimeMs > KEPT_MS) this.#files.removeFolder(other)
      }
    })
  }
}
