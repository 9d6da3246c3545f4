import {realpath} from 'node:fs/promises'
import {join, posix} from 'node:path'
import {decodeText, MB} from '@terminal221b/kit/text'
import {LocalWorkspace} from '@terminal221b/kit/workspace'

export interface Source {
  readonly text: string
  /** The path of each file that it imports, by the name that it uses. One that was not found is left out. */
  readonly imports: ReadonlyMap<string, string>
}

type Remapping = readonly [prefix: string, target: string]

const MAX_IMPORT_BYTES = 16 * MB
// Comments and strings are matched only to be passed over.
const IMPORT = /\/\/.*|\/\*[^]*?(?:\*\/|$)|\bimport\b[^;"']*(?:["']([^"'\n]*)["'])?|"[^"\n]*"|'[^'\n]*'/g

/** The folders above a file, nearest first, except that a project's choices come before those of its libraries. */
function foldersAbove(path: string): string[] {
  const steps = path.split('/')
  const folders = steps.map((_, count) => steps.slice(0, count).join('/')).reverse()
  const isLibrary = (folder: string): boolean => /(^|\/)lib\//.test(folder)
  return [...folders.filter((folder) => !isLibrary(folder)), ...folders.filter(isLibrary)]
}

/** Finds imported files where Foundry and Hardhat keep them, without running either. */
export class SourceTree {
  readonly sources = new Map<string, Source>()
  readonly #roots: readonly LocalWorkspace[]
  readonly #remappings = new Map<string, Remapping[]>()

  /** A file is looked for under each root in turn. */
  constructor(roots: readonly string[], signal: AbortSignal) {
    this.#roots = [...new Set(roots)].map((root) => new LocalWorkspace(root, signal))
  }

  /** Takes the files' texts by path, and adds all that they import, however indirectly. */
  async add(requested: ReadonlyMap<string, string>): Promise<void> {
    const texts = new Map(requested)
    // A map's iterator also visits what is added on the way.
    for (const [path, text] of texts) {
      const imports = new Map<string, string>()
      for (const [, name] of text.matchAll(IMPORT)) {
        if (!name?.endsWith('.sol')) continue
        for (const candidate of await this.#candidates(name, path)) {
          const imported = texts.get(candidate) ?? (await this.#read(candidate))
          if (imported === undefined) continue
          texts.set(candidate, imported)
          imports.set(name, candidate)
          break
        }
      }
      this.sources.set(path, {text, imports})
    }
  }

  async #candidates(name: string, importer: string): Promise<string[]> {
    if (name.startsWith('.')) return [posix.join(posix.dirname(importer), name)]
    const [library, ...steps] = name.split('/')
    const usual = ['src/', 'contracts/', ''].map((inner) => `lib/${library}/${inner}${steps.join('/')}`)
    const candidates: string[] = []
    for (const folder of foldersAbove(importer)) {
      const remapped = (await this.#remappingsIn(folder))
        .filter(([prefix]) => name.startsWith(prefix))
        .map(([prefix, target]) => posix.join(target, name.slice(prefix.length)))
      candidates.push(...[...remapped, name, `node_modules/${name}`, ...usual].map((path) => posix.join(folder, path)))
    }
    return candidates
  }

  /** The longest prefix first. */
  async #remappingsIn(folder: string): Promise<Remapping[]> {
    const known = this.#remappings.get(folder)
    if (known) return known
    const listed = (await this.#read(posix.join(folder, 'remappings.txt'))) ?? ''
    const settings = (await this.#read(posix.join(folder, 'foundry.toml'))) ?? ''
    const configured = /^[ \t]*remappings\s*=\s*\[([^\]]*)/m.exec(settings)?.[1] ?? ''
    const remappings = `${listed} ${configured}`
      .split(/[\s"',]+/)
      .flatMap((entry): Remapping[] => {
        const [from = '', target] = entry.split('=')
        return target ? [[from.slice(from.indexOf(':') + 1), target]] : []
      })
      .sort(([a], [b]) => b.length - a.length)
    this.#remappings.set(folder, remappings)
    return remappings
  }

  /** Package managers link their packages, so a link is followed here, but never out of the project. */
  async #read(path: string): Promise<string | undefined> {
    if (path.startsWith('../') || posix.isAbsolute(path)) return undefined
    for (const root of this.#roots) {
      const bytes = await realpath(join(root.root, path))
        .then((real) => root.read(real, MAX_IMPORT_BYTES))
        .catch(() => undefined)
      if (bytes) return decodeText(bytes)
    }
    return undefined
  }
}
