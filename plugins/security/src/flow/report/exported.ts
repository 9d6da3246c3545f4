import {CONSTRUCTOR, type FunctionDefinition} from '../ir.ts'
import type {SourceModule} from '../link/source-module.ts'
import {classIn} from '../solve/classes.ts'
import {type Closure, NONE, type Value} from '../solve/domain.ts'
import {commonJsExports, exportOf} from '../solve/modules.ts'
import type {Solver} from '../solve/run.ts'

const MAX_DEPTH = 3

/** Which functions other people's code can call. */
export class Exported {
  readonly #solver: Solver
  readonly #known = new Map<SourceModule, Set<FunctionDefinition>>()

  constructor(solver: Solver) {
    this.#solver = solver
  }

  has({definition, scope: {module}}: Closure): boolean {
    if (definition.isPrivate && (definition.name !== CONSTRUCTOR || module.ir.language === 'java')) return false
    if (module.ir.language === 'javascript') return this.of(module).has(definition)
    return definition.outer === -1 && definition.name !== '' && module.ir.package !== 'main'
  }

  /** In JavaScript, the functions that can be reached from what the file exports. */
  of(module: SourceModule): ReadonlySet<FunctionDefinition> {
    const {units} = this.#solver.project
    units.use(module.unit('%exports'))
    let found = this.#known.get(module)
    if (found) return found
    this.#known.set(module, (found = new Set()))
    if (module.ir.language !== 'javascript') return found
    const seen = new Set<unknown>()
    const visit = (value: Value | undefined, depth: number): void => {
      if (!value || depth > MAX_DEPTH) return
      for (const field of value.fields?.values() ?? NONE) visit(field, depth + 1)
      for (const reference of value.references) {
        const owner = reference.kind === 'instance' ? reference.of : classIn(reference)
        for (const index of owner?.scope.module === module ? owner.definition.methods : NONE) {
          found.add(module.ir.functions[index] as FunctionDefinition)
        }
        if (reference.kind !== 'closure' || reference.scope.module !== module || seen.has(reference)) continue
        seen.add(reference)
        found.add(reference.definition)
        // A factory exports what it gives.
        visit(this.#solver.summaryOf(this.#solver.variantOf(reference)).result, depth + 1)
      }
    }
    units.within(module.unit('%exports'), () => {
      const run = this.#solver.outside(this.#solver.frameOf(module))
      visit(commonJsExports(this.#solver, module), 0)
      for (const [name] of module.ir.exports ?? NONE) visit(exportOf(run, {kind: 'module', module}, name), 0)
    })
    return found
  }
}
