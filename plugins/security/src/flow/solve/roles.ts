import type {Role} from '../models/library.ts'
import {maskOf} from '../weaknesses.ts'
import {editFor, holds, meets, partsAt} from './checks.ts'
import type {Invocation} from './invocation.ts'
import {targetsOf} from './modules.ts'
import type {Run} from './run.ts'
import {checkSink} from './sinks.ts'
import {elementOf} from './value.ts'

function matchPattern(run: Run, {rule, matcher}: Extract<Role, {kind: 'pattern'}>, call: Invocation): void {
  if (
    !call.node ||
    !meets(run, call, matcher) ||
    matcher.prefilter?.some((prefilter) => !run.module.mentions(prefilter))
  )
    return
  run.summary.matches.push({
    rule,
    start: call.node.at,
    end: call.node.end,
    severity: matcher.raise?.find(({when}) => holds(run, call, when))?.to,
    edit: matcher.fix && editFor(run, call, matcher.fix),
  })
}

/** Returns whether the call was given any function. */
function addHandlers(run: Run, {entry}: Extract<Role, {kind: 'entry'}>, call: Invocation): boolean {
  if (!meets(run, call, entry)) return false
  const {option} = entry
  const listed = option ? (call.args[0]?.items ?? []).flatMap(({fields}) => fields?.get(option) ?? []) : []
  const values = [
    ...listed,
    ...partsAt(run, call, option ?? '*').map(({value}) => (value.items ? elementOf(value) : value)),
  ]
  const closures = values.flatMap((value) => targetsOf(run, value)).filter((target) => target.kind === 'closure')
  for (const closure of closures) {
    closure.isFollowed = true
    if (closure.scope.module === run.module) closure.isCalled = true
    if (!run.frame.handlers.some(([known, its]) => known === closure && its === entry))
      run.frame.handlers.push([closure, entry])
  }
  return closures.length > 0
}

export interface Effects {
  /** It is a sink whose result is something else than its arguments. */
  consumes: boolean
  /** Its functions are a framework's to call. */
  registers: boolean
}

/** Does what the models and rules say of a call or an assignment, apart from giving its result. */
export function applyRoles(run: Run, roles: readonly Role[], call: Invocation): Effects {
  const effects = {consumes: false, registers: false}
  for (const role of roles) {
    if (role.kind === 'sink' && meets(run, call, role.sink)) {
      checkSink(run, role.sink, call)
      effects.consumes ||= !role.sink.passes && !role.sink.text
    } else if (role.kind === 'pattern') matchPattern(run, role, call)
    else if (role.kind === 'entry') effects.registers ||= addHandlers(run, role, call)
    else if (role.kind === 'protection' && meets(run, call, role.protection)) {
      run.state.assume(new Map([[run.output, maskOf(role.protection.for)]]))
    }
  }
  return effects
}
