import {CONSTRUCTOR} from '../ir.ts'
import type {Closure, ProjectClass, Reference} from './domain.ts'
import type {Solver} from './run.ts'
const MAX_FILES_SEARCHED = 24

export const hasBody = ({definition}: Closure): boolean => definition.body !== undefined

/** The class that it is, or whose constructor function it is. */
export function classIn(reference: Reference): ProjectClass | undefined {
  if (reference.kind === 'class') return reference
  return reference.kind === 'closure' && reference.definition.name === CONSTRUCTOR ? reference.owner : undefined
}

/** The classes of the files that offer something, without running those files. */
export function classesOffering(solver: Solver, offer: string, most = MAX_FILES_SEARCHED): ProjectClass[] {
  const paths = solver.project.offering(offer)
  return (paths.length > most ? [] : paths).flatMap((path) => {
    const module = solver.project.module(path)
    if (module) solver.project.units.use(module.unit('%classes'))
    return module ? [...module.ir.classes.keys()].map((index) => solver.frameOf(module).classOf(index)) : []
  })
}
