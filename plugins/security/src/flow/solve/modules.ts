// What imports and undeclared names mean, by each language's rules.
import {posix} from 'node:path'
import type {SourceModule} from '../link/source-module.ts'
import {EXPORTS} from '../lower/bind.ts'
import {hasBody} from './classes.ts'
import {NONE, type Reference, type Value} from './domain.ts'
import {named} from './names.ts'
import type {Run, Solver} from './run.ts'
import {HARMLESS, opened, referenceTo, withNames} from './value.ts'

const MAX_REEXPORTS = 6

function topLevelOf(solver: Solver, module: SourceModule | undefined, name: string): Value | undefined {
  const variable = module?.topLevel(name)
  return module && variable !== undefined ? solver.outside(solver.frameOf(module)).readVariable(variable) : undefined
}

function fileReference({project}: Solver, path: string | undefined): Reference | undefined {
  const module = project.module(path)
  return module && {kind: 'module', module}
}

function pythonReference(solver: Solver, found: {file: string} | {folder: string} | undefined): Reference | undefined {
  return found && ('file' in found ? fileReference(solver, found.file) : {kind: 'package', folder: found.folder})
}

/** A Java class by its full name, which may be that of a nested class. */
export function javaClass(run: Run, name: string): Value | undefined {
  const {solver} = run
  const dot = name.lastIndexOf('.')
  const paths = solver.project.offering(`class ${name}`)
  // Two modules of one repository may each have the class, and the nearer is meant.
  const shared = (path: string): number => [...path].findIndex((character, at) => character !== run.module.path[at])
  const [path] = paths.length > 1 ? paths.toSorted((a, b) => shared(b) - shared(a)) : paths
  if (path) return topLevelOf(solver, solver.project.module(path), name.slice(dot + 1))
  const outer = /\.[A-Z]\w*\.\w+$/.test(name) ? javaClass(run, name.slice(0, dot)) : undefined
  return outer && run.memberOf(outer, name.slice(dot + 1), 0)
}

export function imported(run: Run, specifier: string): Value {
  const {solver, module} = run
  const {imports} = solver.project
  let name = specifier
  let reference: Reference | undefined
  switch (module.ir.language) {
    case 'javascript':
      reference = fileReference(solver, imports.javascript(specifier, module.path))
      break
    case 'python': {
      const found = imports.python(specifier, module.path)
      reference = pythonReference(solver, found)
      if (found && specifier.startsWith('.')) name = imports.pythonName('file' in found ? found.file : found.folder)
      break
    }
    case 'go': {
      const folder = imports.go(specifier)
      if (folder !== undefined) reference = {kind: 'package', folder}
      name = specifier.replace(/\/v\d+(?=\/|$)/, '')
      break
    }
    case 'java':
      return withNames(javaClass(run, specifier) ?? HARMLESS, [specifier])
    default:
  }
  return named(run, reference ? referenceTo(reference) : HARMLESS, [name], 0)
}

/** What `require` gives for a module that is not an ES module. */
export function commonJsExports(solver: Solver, module: SourceModule): Value {
  return module.ir.exports ? HARMLESS : (topLevelOf(solver, module, EXPORTS) ?? HARMLESS)
}

function throughWildcards(run: Run, module: SourceModule, name: string, depth: number): Value | undefined {
  if (depth > MAX_REEXPORTS || module.ir.wildcards.length === 0) return undefined
  const inModule = module === run.module ? run : run.solver.outside(run.solver.frameOf(module))
  for (const specifier of module.ir.wildcards) {
    const {references, names} = imported(inModule, specifier)
    const found = references[0] && exportOf(run, references[0], name, depth + 1)
    if (found)
      return withNames(
        found,
        names.map((each) => `${each}.${name}`),
      )
  }
  return undefined
}

function goName({solver}: Run, folder: string, name: string): Value | undefined {
  const [path] = solver.project.offering(`name ${folder}/${name}`)
  return topLevelOf(solver, solver.project.module(path), name)
}

/** A name of a module or a package. Undefined for other references, and for a name that it lacks. */
export function exportOf(run: Run, reference: Reference, name: string, depth = 0): Value | undefined {
  const {solver} = run
  if (reference.kind === 'package') {
    if (run.module.ir.language === 'go') return goName(run, reference.folder, name)
    const inner = pythonReference(solver, solver.project.imports.pythonAt(posix.join(reference.folder, name)))
    const index = fileReference(solver, posix.join(reference.folder, '__init__.py'))
    const own = index && exportOf(run, index, name, depth)
    // `from . import x` in the package's own file names the module x, and not itself.
    return own && (own.references.length > 0 || !inner) ? own : inner && referenceTo(inner)
  }
  if (reference.kind !== 'module') return undefined
  const {module} = reference
  let found: Value | undefined
  if (module.ir.language !== 'javascript') found = topLevelOf(solver, module, name)
  else if (module.ir.exports) {
    solver.project.units.use(module.unit(name))
    const local = module.ir.exports.find(([exported]) => exported === name)?.[1]
    found = local === undefined ? undefined : topLevelOf(solver, module, local)
  } else {
    const exports = commonJsExports(solver, module)
    if (name === 'default' && !exports.fields?.has(name)) return referenceTo(reference)
    if (exports.references.every((each) => each.kind !== 'module') || depth < MAX_REEXPORTS) {
      const inner = exports.references.find(({kind}) => kind === 'module')
      found =
        inner && !exports.fields?.has(name) ? exportOf(run, inner, name, depth + 1) : run.memberOf(exports, name, 0)
    }
  }
  // Another file may set it, as tests and settings do.
  return found ? opened(found) : throughWildcards(run, module, name, depth)
}

function javaName(run: Run, name: string): Value | undefined {
  const {package: own, wildcards} = run.module.ir
  const prefixes = [own ? `${own}.` : '', ...wildcards.map((wildcard) => `${wildcard}.`)]
  for (const prefix of /^[A-Z]/.test(name) ? prefixes : NONE) {
    const found = /\.[A-Z]\w*\.$/.test(prefix) ? undefined : javaClass(run, prefix + name)
    if (found) return found
  }
  for (const wildcard of wildcards.filter((each) => /\.[A-Z]\w*$/.test(each))) {
    const holder = javaClass(run, wildcard)
    if (holder?.references.some((each) => each.kind === 'class' && each.declares(name)))
      return run.memberOf(holder, name, 0)
  }
  return undefined
}

/** A name that the file uses and does not declare, if the project has it. */
export function projectName(run: Run, name: string): Value | undefined {
  const {module} = run
  run.solver.project.units.use(module.unit(name))
  switch (module.ir.language) {
    case 'python':
      return throughWildcards(run, module, name, 0)
    case 'go':
      return goName(run, posix.dirname(module.path), name) ?? throughWildcards(run, module, name, 0)
    case 'java':
      return javaName(run, name)
    default:
      return undefined
  }
}

export function targetsOf(run: Run, {references}: Value): readonly Reference[] {
  if (references.every((each) => each.kind === 'class' || (each.kind === 'closure' && hasBody(each)))) return references
  return references
    .flatMap((each) => (each.kind === 'module' ? commonJsExports(run.solver, each.module).references : each))
    .flatMap((each) =>
      each.kind === 'instance' && run.module.ir.language === 'python' ? each.of.methods('__call__') : each,
    )
    .filter((each) => each.kind === 'class' || each.kind === 'resolver' || (each.kind === 'closure' && hasBody(each)))
}
