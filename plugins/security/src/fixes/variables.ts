// A variable's assignments and reads.
import {groupBy} from '@terminal221b/kit/findings'
import type {Syntax} from '../flow/parse/syntax.ts'
import {bare} from './calls.ts'
import {type Definition, definitionsOf, isVariable} from './origins/definitions.ts'
import type {SourceFile} from './source-file.ts'

export interface Assignment {
  /** The assignment or declarator. */
  readonly node: Syntax
  readonly value: Syntax
  /** It is `+=`. */
  readonly appends: boolean
}

interface Variable {
  readonly assignments: Assignment[]
  /** Its other mentions. */
  readonly reads: Syntax[]
  /** It also gets a value that no assignment shows: as a parameter, from a pattern or in a loop. */
  readonly isParameter: boolean
}

const byName = (): Map<string, Map<unknown, Syntax[]>> => new Map()

/** A builder's `append` has its own call for a value, and is a read. */
const isAssigning = ({kind, node, value}: Definition): boolean =>
  kind === 'assigned' || (kind === 'appended' && node !== value)

export function variableOf(file: SourceFile, use: Syntax): Variable {
  const definitions = definitionsOf(file, use)
  const known = file.once(byName)
  const mentions =
    known.get(use.text) ?? groupBy(file.named(use.text).filter(isVariable), (each) => definitionsOf(file, each)[0])
  known.set(use.text, mentions)
  const assigning = definitions.filter(isAssigning)
  const targets = new Set(assigning.map(({name}) => name))
  return {
    assignments: assigning.flatMap(({kind, node, value}) => (value ? {node, value, appends: kind === 'appended'} : [])),
    reads: mentions.get(definitions[0])?.filter((each) => !targets.has(each)) ?? [],
    isParameter: definitions.some(({kind}) => kind === 'parameter' || kind === 'part'),
  }
}

/** What a variable that is assigned just once was given, through any number of such. Anything else is itself. */
export function valueOf(file: SourceFile, node: Syntax, depth = 8): Syntax {
  const inner = bare(node)
  if (inner.kind !== 'identifier' || depth === 0) return inner
  const {assignments, isParameter} = variableOf(file, inner)
  const [only, another] = assignments
  return only && !another && !isParameter && !only.appends ? valueOf(file, only.value, depth - 1) : inner
}
