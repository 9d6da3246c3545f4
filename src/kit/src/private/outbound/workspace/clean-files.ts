import {readFileSync, statSync} from 'node:fs'
import type {RunContext} from '@terminal221b/contracts'
import {sha256Hex} from '../../digest.ts'
import {cacheFiles, type ConfinedFolder} from '../../storage/confined-folder.ts'
import {orUndefined} from '../../storage/disk.ts'
import {cacheOf} from './recent-search.ts'

/** Fewer files are read again in less time than a cache would save. */
const WORTH_CACHING = 200

/** The stamps of the files that held no secret when they were read. Nothing is kept of a file that held one. */
export class CleanFiles {
  readonly #files: ConfinedFolder
  readonly #path: string
  readonly #heading: string
  readonly #stamps: Set<string>
  readonly #isKept: boolean
  #unsaved = 0

  constructor(folder: string, rules: string, {directories, workspace, productVersion}: RunContext) {
    // Another folder may be a copy that will soon be gone.
    this.#isKept = folder === workspace.root
    this.#files = cacheFiles(directories)
    this.#path = cacheOf(folder, directories)
    // Two builds of one version may have different detectors.
    this.#heading = sha256Hex(`${productVersion} ${statSync(import.meta.filename).mtimeMs} ${rules}`)
    const [heading, ...stamps] = orUndefined(() => readFileSync(this.#path, 'utf8').split('\n')) ?? []
    this.#stamps = new Set(heading === this.#heading ? stamps : [])
  }

  has(stamp: string): boolean {
    return this.#stamps.has(stamp)
  }

  add(stamp: string): void {
    this.#stamps.add(stamp)
    this.#unsaved++
  }

  /** Keeps those of the stamps that are clean. Where it cannot be written, the next run reads the files again. */
  save(current: readonly string[]): void {
    if (!this.#isKept || this.#unsaved < WORTH_CACHING) return
    this.#unsaved = 0
    const rows = [this.#heading, ...current.filter((stamp) => this.#stamps.has(stamp))]
    orUndefined(() => this.#files.replace(this.#path, rows.join('\n')))
  }
}
