import {posix} from 'node:path'
import {type ClassDefinition, CONSTRUCTOR, type Field, NUMBER_TYPE, TEXT_TYPE} from '../ir.ts'
import {lastNameOf} from '../link/outline.ts'
import type {Unit} from '../link/units.ts'
import {classesOffering, classIn, hasBody} from './classes.ts'
import {compacted} from './compact.ts'
import {
  type Closure,
  type FieldValue,
  type Frame,
  NEVER,
  NONE,
  type ProjectClass,
  type Reference,
  type Value,
} from './domain.ts'
import type {Solver} from './run.ts'
import {SparseMap} from './sparse-map.ts'
import {typed} from './types.ts'
import {HARMLESS, join, opened, unknownValue} from './value.ts'

/** An override is followed if there are only a few, or if there is nothing else to follow. */
const MAX_OVERRIDES = 3
const MAX_IMPLEMENTATIONS = 12
const MAX_WRITERS = 8

/** Works out each thing about a class when it is first asked for. */
export class ResolvedClass implements ProjectClass {
  readonly kind = 'class'
  readonly definition: ClassDefinition
  readonly scope: Frame
  readonly instance: Reference = {kind: 'instance', of: this, isExact: false}
  readonly exactInstance: Reference = {kind: 'instance', of: this, isExact: true}
  readonly #solver: Solver
  readonly #fields = new SparseMap<string, readonly [FieldValue | undefined]>()
  readonly #units = new SparseMap<string, Unit>()
  readonly #dispatched = new SparseMap<string, readonly Closure[]>()
  #lineage?: {classes: readonly ProjectClass[]; names: readonly string[]}
  #descendants?: readonly ProjectClass[]
  #methods?: Map<string, number[]>

  constructor(solver: Solver, definition: ClassDefinition, scope: Frame) {
    this.definition = definition
    this.scope = scope
    this.#solver = solver
  }

  /** Keeps what `work` gives, and what that depended on for each later use. */
  #tracked<Result>(what: string, known: Result | undefined, work: () => Result): Result {
    const {units} = this.#solver.project
    let unit = this.#units.get(what)
    if (!unit) this.#units.set(what, (unit = this.scope.module.unit(`%${what} of ${this.definition.name}`)))
    units.use(unit)
    return known ?? units.within(unit, work)
  }

  get #resolved(): {classes: readonly ProjectClass[]; names: readonly string[]} {
    return (this.#lineage = this.#tracked('bases', this.#lineage, () => {
      const {module} = this.scope
      const {name, kind, bases} = this.definition
      const classes: ProjectClass[] = [this]
      const names: string[] = []
      // A class that derives from itself ends here.
      this.#lineage = {classes, names}
      const run = this.#solver.outside(this.scope)
      const values = bases.map((base) => run.evaluate(base))
      if (kind === 'extension') values.push(run.evaluate(name))
      else if (module.ir.language === 'go') {
        const others = classesOffering(this.#solver, `extension ${posix.dirname(module.path)}/${name}`, Infinity)
        classes.push(...others.filter(({definition}) => definition.name === name && definition.kind === 'extension'))
      }
      for (const value of values) {
        const parents = value.references.flatMap((reference) => classIn(reference) ?? [])
        for (const parent of parents) classes.push(...parent.lineage)
        names.push(
          ...value.names.filter((each) => !each.startsWith('.')),
          ...parents.flatMap((parent) => parent.libraryBases),
        )
      }
      return {classes: [...new Set(classes)], names: [...new Set(names)]}
    }))
  }

  get lineage(): readonly ProjectClass[] {
    return this.#resolved.classes
  }

  get libraryBases(): readonly string[] {
    return this.#resolved.names
  }

  get descendants(): readonly ProjectClass[] {
    return (this.#descendants = this.#tracked('heirs', this.#descendants, () => {
      this.#descendants = NONE
      const {name, kind} = this.definition
      if (!name || (this.scope.module.ir.language === 'go' && kind !== 'interface')) return NONE
      if (this.scope.module.ir.language === 'go') return this.#implementations()
      const children = classesOffering(this.#solver, `extends ${name}`).filter(
        (other) =>
          other.definition.bases.some((base) => lastNameOf(base, other.scope.module.ir) === name) &&
          other.lineage.includes(this),
      )
      return [...new Set(children.flatMap((child) => (child === this ? [] : [child, ...child.descendants])))]
    }))
  }

  /** In Go, a type implements an interface by having its methods. */
  #implementations(): ProjectClass[] {
    const wanted = this.lineage.flatMap(({definition, scope}) => {
      this.#solver.project.units.use(scope.module.unit('%methods'))
      return definition.methods.map((index) => scope.module.ir.functions[index]?.name ?? '')
    })
    const countOf = (name: string): number => this.#solver.project.offering(`method ${name}`).length
    const [rarest] = wanted.toSorted((a, b) => countOf(a) - countOf(b))
    return classesOffering(this.#solver, `method ${rarest}`).filter(
      (other) => other.ownMethods(rarest ?? '').length > 0 && wanted.every((name) => other.methods(name).some(hasBody)),
    )
  }

  ownMethods(name: string): readonly Closure[] {
    const {module} = this.scope
    this.#solver.project.units.use(module.unit(name))
    if (!this.#methods) {
      this.#methods = new Map()
      for (const index of this.definition.methods) {
        const each = module.ir.functions[index]?.name ?? ''
        this.#methods.set(each, [...(this.#methods.get(each) ?? NONE), index])
      }
    }
    return this.#methods.get(name)?.map((index) => this.scope.closureOf(index)) ?? NONE
  }

  methods(name: string, isInheritedOnly = false): readonly Closure[] {
    const overloads = this.scope.module.ir.language === 'java' && name !== CONSTRUCTOR
    let found: readonly Closure[] = NONE
    for (const each of this.lineage) {
      if (isInheritedOnly && each === this) continue
      const own = each.ownMethods(name)
      if (own.length === 0) continue
      if (!overloads) return own
      const arities = found.filter(hasBody).map(({definition}) => definition.parameters.length)
      found = [...found, ...own.filter(({definition}) => !arities.includes(definition.parameters.length))]
    }
    return found
  }

  dispatch(name: string): readonly Closure[] {
    const known = this.#dispatched.get(name)
    const methods = this.#tracked(name, known, () => this.#findDispatched(name))
    if (!known) this.#dispatched.set(name, methods)
    return methods
  }

  #findDispatched(name: string): readonly Closure[] {
    const own = this.methods(name)
    if (own.length === 0 && this.scope.module.ir.language !== 'python') return own
    const overrides = this.descendants.flatMap((each) => each.ownMethods(name)).filter(hasBody)
    const isAbstract = !own.some(({definition: {body}}) => body?.some((node) => (node as {op?: string}).op !== 'throw'))
    return overrides.length > (isAbstract ? MAX_IMPLEMENTATIONS : MAX_OVERRIDES) ? own : [...own, ...overrides]
  }

  declares(name: string): boolean {
    return this.lineage.some(
      (each) => each.ownMethods(name).length > 0 || each.definition.fields.some((field) => field.name === name),
    )
  }

  #initial({value, initializer}: Field, scope: Frame): Value {
    if (value !== undefined) return this.#solver.outside(scope).evaluate(value)
    if (initializer === undefined) return NEVER
    return this.#solver.summaryOf(this.#solver.variantOf(scope.closureOf(initializer))).result
  }

  field(name: string): FieldValue | undefined {
    const solver = this.#solver
    const {guesses} = solver
    const [field] = this.#tracked(name, this.#fields.get(name), () => [this.#findField(name)] as const)
    if (solver.guesses === guesses) this.#fields.set(name, [field])
    return field
  }

  #findField(name: string): FieldValue | undefined {
    const solver = this.#solver
    let value: Value | undefined
    let declared: [ProjectClass, Field] | undefined
    let writers = 0
    for (const each of this.lineage) {
      const {definition, scope} = each
      solver.project.units.use(scope.module.unit(name))
      const field = declared ? undefined : definition.fields.find((candidate) => candidate.name === name)
      if (field) {
        declared = [each, field]
        value = join(value ?? NEVER, this.#initial(field, scope))
      }
      for (const index of definition.methods) {
        if (!scope.module.ir.functions[index]?.writes?.includes(name) || ++writers > MAX_WRITERS) continue
        const written = solver.summaryOf(solver.variantOf(scope.closureOf(index))).stored.get(name)
        value = join(value ?? NEVER, written ?? NEVER)
      }
    }
    if (!value) return undefined
    value = compacted(value, this.scope, 1)
    const [owner, field] = declared ?? []
    const isNumber = field?.type === NUMBER_TYPE
    if (isNumber && !field.isFinal) return {value: HARMLESS, isNumber}
    // What nothing here sets is set by a framework, or from outside.
    if (value === NEVER && writers === 0) value = this.definition.kind === 'enum' ? HARMLESS : unknownValue()
    if (owner && field?.type !== undefined) value = typed(solver.outside(owner.scope), value, field.type)
    return {value: field?.isFinal && writers === 0 ? value : opened(value), isNumber, isText: field?.type === TEXT_TYPE}
  }
}
