// A summary is used at every call, so it keeps only what a caller can do something with.
import {type Frame, NONE, type Taint, type Value} from './domain.ts'
import {derived, isFromSource, isInert, union, UNKNOWN_ORIGIN} from './taint.ts'
import {HARMLESS, mapContents, taintsIn, valueWith} from './value.ts'

const MAX_DEPTH = 2
const MAX_FIELDS_WITH_DATA = 12
const MAX_OTHER_PARAMETERS = 1

/** Without the parameters of other functions, which no caller can replace. One stays, for a weak finding to name. */
function fewer(taints: readonly Taint[], frame: Frame | undefined): readonly Taint[] {
  if (taints.length === 0) return taints
  let others = 0
  let unknown = 0
  const kept = taints.filter((taint) => {
    const {origin} = taint
    if (origin === UNKNOWN_ORIGIN) return !isInert(taint) && unknown++ === 0
    if (!origin.frame || frame?.isWithin(origin.frame)) return true
    return origin.index > 0 && others++ < MAX_OTHER_PARAMETERS
  })
  return kept.length === taints.length ? taints : kept
}

/** `frame` is the one whose parameters it may still speak of. */
export function compacted(value: Value, frame: Frame | undefined, depth = MAX_DEPTH): Value {
  const taints = fewer(value.taints, frame)
  const own = taints === value.taints ? value : valueWith(value, {taints})
  if (value.depth === 0 || taintsIn(value).length === 0) return own
  let withData = 0
  for (const field of value.fields?.values() ?? NONE)
    if (taintsIn(field).some(({origin}) => origin !== UNKNOWN_ORIGIN)) withData++
  if (depth > 0 && (withData <= MAX_FIELDS_WITH_DATA || depth === MAX_DEPTH))
    return mapContents(own, (inner) => compacted(inner, frame, depth - 1))
  const inner = fewer(taintsIn(valueWith(value, {taints: NONE})), frame).map((taint) => derived(taint, true))
  return valueWith(HARMLESS, {names: value.names, references: value.references, taints: union(taints, inner)})
}

/** Of what a function leaves in an argument, the part that holds data from elsewhere. Undefined if none does. */
export function addedTo(changed: Value, frame: Frame, index: number): Value | undefined {
  const isNew = (taint: Taint): boolean =>
    isFromSource(taint) || (taint.origin.frame === frame && taint.origin.index !== index)
  const holdsNew = (value: Value): boolean => taintsIn(value).some(isNew)
  if (!holdsNew(changed)) return undefined
  const fields = changed.fields && new Map([...changed.fields].filter(([, field]) => holdsNew(field)))
  return compacted(
    valueWith(changed, {fields, rest: changed.rest && holdsNew(changed.rest) ? changed.rest : undefined}),
    frame,
  )
}
