import type {Node} from '../ir.ts'
import type {Behaviour} from '../models/behaviour.ts'
import {callProject} from './calls.ts'
import {COLLECTION_BEHAVIOURS} from './collection-behaviours.ts'
import type {Closure, Value} from './domain.ts'
import {evaluate} from './evaluate.ts'
import {GO_BEHAVIOURS} from './go-behaviours.ts'
import type {Invocation} from './invocation.ts'
import {memberOf} from './members.ts'
import {type Behaviours, type Operands, Run} from './run.ts'
import {SCHEMA_BEHAVIOURS} from './schema-behaviours.ts'
import {callClosure} from './summaries.ts'
import {TEXT_BEHAVIOURS} from './text-behaviours.ts'
import {readVariable} from './variables.ts'

/** What the functions of the languages' own libraries do with data. Models say which function has which behaviour. */
const BEHAVIOURS: Behaviours<Behaviour> = {
  ...TEXT_BEHAVIOURS,
  ...COLLECTION_BEHAVIOURS,
  ...GO_BEHAVIOURS,
  ...SCHEMA_BEHAVIOURS,
}

export class Interpreter extends Run {
  evaluate(node: Node): Value {
    return evaluate(this, node)
  }

  readVariable(variable: number): Value {
    return readVariable(this, variable)
  }

  memberOf(object: Value, name: string, at: number): Value {
    return memberOf(this, object, name, at)
  }

  callClosure(closure: Closure, call: Invocation): Value {
    return callClosure(this, closure, call)
  }

  callProject(callee: Value, call: Invocation): Value | undefined {
    return callProject(this, callee, call)
  }

  behave(behaviour: Behaviour, operands: Operands): Value | undefined {
    return BEHAVIOURS[behaviour](operands)
  }
}
