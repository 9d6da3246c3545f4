import type {FunctionDefinition, Module, Node} from '../ir.ts'
import type {Outline} from './outline.ts'
import {type Unit, Units} from './units.ts'

export interface ProjectFile {
  readonly outline: Outline
  readonly load: () => Module
  readonly read: () => string
}

/** In the place of a body that has been let go of. */
const RELEASED: Node[] = ['', '']

/** A file of the project, lowered. */
export class SourceModule {
  readonly path: string
  readonly ir: Module
  readonly #units: Units
  readonly #named = new Map<string, Unit>()
  readonly #file: ProjectFile
  readonly #mentioned = new Map<RegExp, boolean>()
  #text?: string
  #topLevel?: Map<string, number>

  constructor(path: string, file: ProjectFile, units: Units) {
    this.path = path
    this.ir = file.load()
    this.#file = file
    this.#units = units
  }

  /** Read again only for the few files in which something is found. */
  get text(): string {
    return (this.#text ??= this.#file.read())
  }

  /** Whether the pattern is anywhere in its text. */
  mentions(pattern: RegExp): boolean {
    if (!this.#mentioned.has(pattern)) this.#mentioned.set(pattern, pattern.test(this.text))
    return this.#mentioned.get(pattern) === true
  }

  /** Lets go of its functions' code, which is half of a large scan's memory and rarely wanted again. */
  release(): void {
    for (const definition of this.ir.functions) if ((definition.body?.length ?? 0) > 1) definition.body = RELEASED
    this.#text = undefined
  }

  bodyOf(definition: FunctionDefinition): readonly Node[] {
    if (definition.body === RELEASED) {
      for (const [index, {body}] of this.#file.load().functions.entries())
        Object.assign(this.ir.functions[index] ?? {}, {body})
    }
    return definition.body ?? []
  }

  /** The number of the variable that other files know by this name. */
  topLevel(name: string): number | undefined {
    this.#units.use(this.unit(name))
    return (this.#topLevel ??= this.#listTopLevel()).get(name)
  }

  #listTopLevel(): Map<string, number> {
    const numbers = new Map<string, number>()
    for (const [number, {name, isTopLevel}] of this.ir.variables.entries()) if (isTopLevel) numbers.set(name, number)
    return numbers
  }

  unit(name: string): Unit {
    let unit = this.#named.get(name)
    if (!unit) this.#named.set(name, (unit = this.#units.named(`${this.path}#${name}`)))
    return unit
  }

  /** That of the outermost function around this one, or of the top level. */
  unitOf(definition: FunctionDefinition | undefined): Unit {
    const outer = this.ir.functions[definition?.outer ?? -1]
    return outer ? this.unitOf(outer) : this.unit(definition?.name ?? '')
  }
}
