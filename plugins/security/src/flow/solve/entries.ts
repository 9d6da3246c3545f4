// Which functions a framework calls, by how they are declared.
import {type Node, TEXT_TYPE} from '../ir.ts'
import type {Entry} from '../models/model.ts'
import {type Closure, type Frame, NONE} from './domain.ts'
import {writtenWord} from './names.ts'
import type {Run, Solver} from './run.ts'

/** The names of decorators, annotations or a parameter's default, without their arguments. */
export function decoratorNames(run: Run, decorators: readonly Node[] | undefined): readonly string[] {
  return (decorators ?? NONE).flatMap((decorator): readonly string[] => {
    const node = typeof decorator === 'object' && decorator.op === 'call' ? decorator.callee : decorator
    const word = writtenWord(run, node)
    // A route's decorator belongs to an object, which only running its whole file would tell.
    if (typeof node === 'object') return node.op === 'member' ? [`~${writtenWord(run, node.object)}.${word}`] : NONE
    const isImported = typeof node === 'string' || run.module.ir.variables[node]?.definition !== undefined
    return [...(isImported ? run.evaluate(node).names : NONE), `~${word}`]
  })
}

export function isAmong(run: Run, names: readonly string[], patterns: readonly string[]): boolean {
  return names.length > 0 && run.library.decorators.find(names).includes(patterns)
}

function isUnlisted({module, solver}: Run, {definition, owner}: Closure, list: string): boolean {
  if (owner || module.text.split(`${definition.name}(`).length > 2) return false
  return ['.', '..'].every((dots) => !solver.project.imports.python(dots + list, module.path))
}

export function entryOf(run: Run, closure: Closure): Entry | undefined {
  const {definition, owner} = closure
  let own: readonly string[] | undefined
  let signature: string | undefined
  return run.library.entries.find(
    ({
      decoratedBy,
      classDecoratedBy,
      classExtends,
      named,
      signature: pattern,
      path,
      returnsText,
      ifFileMatches,
      after,
      unlessListedIn,
    }) =>
      (!decoratedBy || definition.decorators !== undefined) &&
      (!(classExtends ?? classDecoratedBy) || owner !== undefined) &&
      (!returnsText || definition.resultType === TEXT_TYPE) &&
      (!named || named.test(definition.name)) &&
      (!path || path.test(run.module.path)) &&
      (!pattern || pattern.test((signature ??= definition.parameters.map(({name}) => name).join()))) &&
      (!decoratedBy || isAmong(run, (own ??= decoratorNames(run, definition.decorators)), decoratedBy)) &&
      (!classDecoratedBy || isAmong(run, decoratorNames(run, owner?.definition.decorators), classDecoratedBy)) &&
      (!classExtends || (owner?.libraryBases.some((name) => classExtends.test(name)) ?? false)) &&
      (!after || after.test(run.module.text.slice(Math.max(0, definition.at - 80), definition.at))) &&
      (!ifFileMatches || run.module.mentions(ifFileMatches)) &&
      (!unlessListedIn || isUnlisted(run, closure, unlessListedIn)),
  )
}

const entryKeys = new WeakMap<Entry, string>()

export function variantFor(solver: Solver, closure: Closure, entry: Entry | undefined): Frame {
  if (!entry) return solver.variantOf(closure)
  if (!entryKeys.has(entry)) entryKeys.set(entry, JSON.stringify([entry.parameters, entry.rest, entry.returns]))
  return solver.variantOf(closure, entryKeys.get(entry), undefined, entry)
}
