import {join} from 'node:path'
import type {ScanRequest} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'
import {readSource} from '../code/source-files.ts'

/** All the files that a scan knows of, for a fix that depends on more than its own. */
export class Project {
  readonly paths: readonly string[]
  readonly #read: (path: string) => Uint8Array | undefined
  readonly #editable: ReadonlySet<string>
  readonly #known = new Map<unknown, unknown>()

  constructor(editable: readonly string[], others: readonly string[], read: (path: string) => Uint8Array | undefined) {
    this.paths = [...editable, ...others]
    this.#editable = new Set(editable)
    this.#read = read
  }

  static of({root, files, related}: ScanRequest): Project {
    const others = new Set(related?.files)
    const folderOf = (path: string): string => (related && others.has(path) ? related.root : root)
    return new Project(files, [...others], (path) => readSource(join(folderOf(path), path)).bytes)
  }

  /** No fix changes a file that the scan was not asked about. */
  editable(path: string): Uint8Array | undefined {
    return this.#editable.has(path) ? this.#read(path) : undefined
  }

  /** Of one of `paths`. Empty if it is too large, binary or unreadable. */
  text(path: string): string {
    return decodeText(this.#read(path) ?? new Uint8Array())
  }

  /** Works out a fact about the whole project once in a scan. */
  once<Fact>(learn: (project: Project) => Fact): Fact {
    if (!this.#known.has(learn)) this.#known.set(learn, learn(this))
    return this.#known.get(learn) as Fact
  }
}
