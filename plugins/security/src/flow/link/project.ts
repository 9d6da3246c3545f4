import {Imports} from './imports.ts'
import {type ProjectFile, SourceModule} from './source-module.ts'
import {Units} from './units.ts'

/** The files that data can flow through. Each is loaded when something first asks for it. */
export class Project {
  readonly units = new Units()
  readonly imports: Imports
  readonly #files: ReadonlyMap<string, ProjectFile>
  readonly #modules = new Map<string, SourceModule>()
  readonly #index = new Map<string, string[]>()

  constructor(files: ReadonlyMap<string, ProjectFile>, manifests: ReadonlyMap<string, string>) {
    this.#files = files
    this.imports = new Imports(new Set(files.keys()), manifests)
    for (const [path, {outline}] of files) {
      for (const offer of outline.offers) if (!this.#index.get(offer)?.push(path)) this.#index.set(offer, [path])
    }
  }

  module(path = ''): SourceModule | undefined {
    let module = this.#modules.get(path)
    const file = module ? undefined : this.#files.get(path)
    if (file) this.#modules.set(path, (module = new SourceModule(path, file, this.units)))
    return module
  }

  /** The files whose outlines offer this. */
  offering(offer: string): readonly string[] {
    this.units.use(this.units.named(`#${offer}`))
    return this.#index.get(offer) ?? []
  }
}
