import {type Call, CONSTRUCTOR, type Node, NUMBER_TYPE, TEXT_TYPE} from '../ir.ts'
import {lastNameOf} from '../link/outline.ts'
import {BITS} from '../weaknesses.ts'
import {classesOffering, classIn} from './classes.ts'
import {type Closure, NEVER, NONE, type ProjectClass, type Reference, type Value} from './domain.ts'
import {hinted} from './hints.ts'
import type {Invocation} from './invocation.ts'
import {callLibrary, hasModel} from './library-calls.ts'
import {memberNames, methodOf} from './members.ts'
import {targetsOf} from './modules.ts'
import {extendedNames, named, writtenWord} from './names.ts'
import {checkSetting, isSuper} from './places.ts'
import {noteDescent} from './prototypes.ts'
import type {Run} from './run.ts'
import {afterSchema} from './schema-behaviours.ts'
import {checkSecretName} from './sinks.ts'
import {callClosure} from './summaries.ts'
import {instanceOf} from './types.ts'
import {elementOf, HARMLESS, join, madeFrom, opened, taintsIn, valueWith, withFields} from './value.ts'
import {inheritedMember, readVariable, selfVariable} from './variables.ts'
import {UNKNOWN_ORIGIN} from './taint.ts'

/** Too common for a project's method of the name to be the one that is meant. */
const COMMON_METHOD =
  /^.{0,5}$|^(to[A-Z_]|__)|^(append|extend|update|remove|delete|insert|filter|format|replace|render|encode|decode|create|execute|handle|process|resolve|reject|values|search|concat|splice|forEach|reduce|includes|indexOf|connect|destroy|listen|request|redirect|select|findOne|findAll|findById|constructor|validate|setdefault)$/

function invocationOf(run: Run, node: Call, receiver?: Value, receiverNode?: Node): Invocation & {node: Call} {
  const args: Value[] = []
  const places: (number | undefined)[] = []
  let keywords: Map<string, Value> | undefined
  let spread: Value | undefined
  for (let index = 0; index < node.args.length; index++) {
    const arg = node.args[index] as Node
    const value = run.evaluate(arg)
    const op = typeof arg === 'object' ? arg.op : undefined
    if (typeof arg === 'object' && arg.op === 'entry') {
      const name = String((arg.key as {value?: unknown}).value)
      checkSetting(run, arg, name, value, () => [`{}.${name}`])
      ;(keywords ??= new Map()).set(name, value)
    } else if (op !== 'spread') {
      if (op === 'function') Object.assign(value.references[0] ?? {}, {isArgument: true})
      places[args.push(value) - 1] = index
    } else if (value.items) args.push(...value.items)
    else {
      for (const [name, field] of value.fields ?? NONE) (keywords ??= new Map()).set(name, field)
      spread = join(spread ?? NEVER, elementOf(valueWith(value, {fields: undefined})))
    }
  }
  return {node, at: node.at, receiver, receiverNode, args, places, keywords, spread}
}

function construct(run: Run, made: ProjectClass, call: Invocation): Value {
  const instance = instanceOf(made, true)
  const builders = fitting(made.methods(CONSTRUCTOR), call)
  if (builders.length > 0) {
    const own = {...call, receiver: instance, receiverNode: undefined, builds: true}
    return builders.map((builder) => callClosure(run, builder, own)).reduce(join)
  }
  // A dataclass or a library's model takes its fields as arguments.
  const {fields} = made.definition
  if (run.module.ir.language === 'python' && call.args.length <= fields.length) {
    const positional = call.args.map((arg, index) => [fields[index]?.name ?? '', arg] as const)
    return withFields(valueWith(instance, {taints: call.spread?.taints ?? NONE}), [
      ...positional,
      ...(call.keywords ?? NONE),
    ])
  }
  return valueWith(instance, {taints: madeFrom([...call.args, ...(call.keywords?.values() ?? NONE)]).taints})
}

/** How well the arguments suit a Java method's declared types. Where nothing is known of them, all overloads tie. */
function fitness({definition, scope: {module}}: Closure, args: readonly Value[]): number {
  let score = 0
  for (const [index, {type}] of (module.ir.language === 'java' ? definition.parameters : NONE).entries()) {
    const {names, references, text, constants, taints} = args[index] ?? HARMLESS
    const classes = [
      ...names.flatMap((name) => /(?:^|\.)(?!String\()([A-Z]\w*)\(\)$/.exec(name)?.[1] ?? NONE),
      ...references.flatMap((each) =>
        each.kind === 'instance' ? each.of.lineage.map((one) => one.definition.name) : NONE,
      ),
    ]
    const isText =
      text !== '' ||
      typeof constants[0] === 'string' ||
      (taints.length > 0 && taints.every(({cleaned}) => cleaned & BITS.nosql))
    if (type === undefined) score += 1
    else if (type === TEXT_TYPE) score += classes.length > 0 ? -1 : isText ? 2 : 1
    else if (type === NUMBER_TYPE) score += classes.length > 0 || isText ? -1 : 1
    else score += [...classes, ...names].some((name) => name.includes(lastNameOf(type, module.ir))) ? 2 : 1
  }
  return score
}

/** Of Java's overloads, those that suit the arguments best. */
function fitting<Target extends Reference>(targets: readonly Target[], {args}: Invocation): readonly Target[] {
  if (targets.length < 2) return targets
  const fit = targets.filter(
    (each) =>
      each.kind !== 'closure' ||
      each.scope.module.ir.language !== 'java' ||
      each.definition.parameters.length === args.length,
  )
  if (fit.length < 2) return fit.length > 0 ? fit : targets
  const scores = fit.map((each) => (each.kind === 'closure' ? fitness(each, args) : 0))
  const best = Math.max(...scores)
  return fit.filter((_, index) => scores[index] === best)
}

function callTarget(run: Run, target: Reference, call: Invocation): Value {
  if (target.kind === 'resolver') {
    target.value = join(target.value, run.state.settle(call.args[0] ?? HARMLESS))
    return HARMLESS
  }
  const {node, receiver} = call
  const isNew = node?.op === 'call' && node.isNew
  const made = target.kind === 'class' || isNew || !receiver ? classIn(target) : undefined
  if (made) return construct(run, made, call)
  if (target.kind !== 'closure') return NEVER
  if (isNew) return callClosure(run, target, {...call, receiver: HARMLESS, receiverNode: undefined, builds: true})
  // `Base.method(self, x)`.
  if (
    run.module.ir.language === 'python' &&
    receiver?.references[0]?.kind === 'class' &&
    target.definition.self &&
    !target.definition.isStatic
  ) {
    const [self, ...args] = call.args
    const receiverNode = node?.op === 'call' ? node.args[0] : undefined
    return callClosure(run, target, {...call, receiver: self, receiverNode, args, places: call.places?.slice(1)})
  }
  return callClosure(run, target, call)
}

/** Calls what the value may be, as far as that is the project's own. Undefined if it is none of that. */
export function callProject(run: Run, callee: Value, call: Invocation): Value | undefined {
  return callTargets(run, targetsOf(run, callee), call)
}

function callTargets(run: Run, all: readonly Reference[], call: Invocation): Value | undefined {
  const targets = fitting(all, call)
  const [only] = targets
  if (targets.length <= 1) return only && callTarget(run, only, call)
  let value = NEVER
  run.state.merge(targets.map((target) => run.branch(() => (value = join(value, callTarget(run, target, call))))))
  return opened(value)
}

/** Where nothing tells the receiver's class, a method whose name the project has only once is taken to be meant. */
function guessedMethods(run: Run, name: string, {receiver, args}: Invocation): readonly Closure[] {
  const {language} = run.module.ir
  if (language !== 'javascript' && language !== 'python') return NONE
  if (COMMON_METHOD.test(name) || !receiver || receiver.names.some((each) => !/^[~.]/.test(each))) return NONE
  if (
    receiver.references.length > 0 ||
    !args.some((arg) => taintsIn(arg).some(({origin}) => origin !== UNKNOWN_ORIGIN))
  )
    return NONE
  const methods = classesOffering(run.solver, `method ${name}`, 1).flatMap((each) =>
    each.scope.module.ir.language === language ? each.methods(name) : NONE,
  )
  const [first] = methods
  return first && methods.every((each) => each === first) && first.definition.outer === -1 ? [first] : NONE
}

function inherited(run: Run, name: string): [self: Value, method: Value] {
  const variable = selfVariable(run)
  const self = variable === undefined ? HARMLESS : readVariable(run, variable)
  let closure = run.frame.closure
  while (closure && !closure.owner) closure = closure.scope.closure
  return [self, valueWith(HARMLESS, {references: closure?.owner?.methods(name, true) ?? NONE})]
}

function invoke(run: Run, callee: Value, names: readonly string[], word: string, call: Invocation): Value {
  const result = resultOf(run, callee, names, word, call)
  const {hint} = run.library.word(word)
  return hint ? hinted(run, hint, result, call) : result
}

/** `names` is empty for a call of which no model can have anything to say. */
function resultOf(run: Run, callee: Value, names: readonly string[], word: string, call: Invocation): Value {
  if (run.module.ir.language === 'javascript') noteDescent(run, word, callee, call)
  if (call.node && call.args[0]?.taints.length && word.startsWith('set'))
    checkSecretName(run, word, call.args[0], call.node)
  const targets = targetsOf(run, callee)
  if (targets.length === 0) return callLibrary(run, callee, names, word, call, false) ?? HARMLESS
  const modelled = names.length > 0 && hasModel(run, names) && callLibrary(run, callee, names, word, call, true)
  if (modelled) return modelled
  let result = callTargets(run, targets, call) ?? HARMLESS
  if (run.module.ir.language === 'javascript' && call.args.length > 1) result = afterSchema(result, call.args)
  if (call.receiver?.references.some((each) => each.kind === 'instance' && !each.isExact)) result = opened(result)
  const imported = names.length > 0 && run.library.word(word).hasResult ? names.filter(isImported) : NONE
  return imported.length > 0 ? named(run, result, extendedNames(imported, '()'), call.at, true) : result
}

const isImported = (name: string): boolean => !/^[~.]|\(/.test(name)

export function evaluateCall(run: Run, node: Call): Value {
  const {language} = run.module.ir
  let calleeNode = (typeof node.callee === 'string' && inheritedMember(run, node.callee)) || node.callee
  if (calleeNode === 'super' && language === 'javascript')
    calleeNode = {op: 'member', object: 'super', name: CONSTRUCTOR, at: node.at}
  if (typeof calleeNode !== 'object' || calleeNode.op !== 'member') {
    const callee = run.evaluate(calleeNode)
    if (typeof calleeNode === 'object' && calleeNode.op === 'function')
      Object.assign(callee.references[0] ?? {}, {isArgument: true})
    const word = writtenWord(run, calleeNode)
    const names =
      typeof calleeNode === 'string' && callee.names.length > 0 ? callee.names : [...callee.names, `~${word}`]
    return invoke(run, callee, names, word, invocationOf(run, node))
  }
  const {object, at} = calleeNode
  const name = calleeNode.name === '__init__' ? CONSTRUCTOR : calleeNode.name
  const [receiver, found] = isSuper(object) ? inherited(run, name) : [run.evaluate(object)]
  const {isCall, hasResult} = run.library.word(name)
  let method = found ?? methodOf(run, receiver, name, at)
  const call = invocationOf(run, node, receiver, object)
  if (method === NEVER && (language === 'javascript' ? /^(call|apply|bind)$/.test(name) : language === 'java')) {
    const indirect = callIndirectly(run, receiver, name, call)
    if (indirect) return indirect
  }
  if (method.references.length === 0 && !isCall) {
    const guessed = guessedMethods(run, name, call)
    if (guessed.length > 0) method = valueWith(HARMLESS, {references: guessed})
  }
  let names = method.names
  // What a library's function gives is worth its name even so, since a rule may ask what an argument is.
  if (isCall || hasResult || (method === NEVER && receiver.names.some(isImported))) {
    names = [...names, ...memberNames(receiver, name), `~${writtenWord(run, object)}.${name}`]
  }
  return invoke(run, method, names, name, call)
}

/** `f.call(self, x)`, `f.apply(self, list)` and `f.bind(self)`, or the one method of a Java lambda. */
function callIndirectly(run: Run, callee: Value, name: string, call: Invocation & {node: Call}): Value | undefined {
  if (run.module.ir.language === 'java') {
    return callee.references[0]?.kind === 'closure'
      ? callProject(run, callee, {...call, receiver: undefined, receiverNode: undefined})
      : undefined
  }
  const [self = HARMLESS, ...rest] = call.args
  if (name === 'bind')
    return callee.references.length + callee.names.length > 0 && rest.length === 0 ? callee : undefined
  if (typeof call.receiverNode === 'object' && call.receiverNode.op === 'function')
    Object.assign(callee.references[0] ?? {}, {isArgument: true})
  const [list = HARMLESS] = rest
  const operands =
    name === 'call'
      ? {args: rest, places: call.places?.slice(1)}
      : {args: list.items ?? NONE, places: NONE, spread: list.items ? undefined : elementOf(list)}
  const word = writtenWord(run, call.receiverNode)
  return invoke(run, callee, [...callee.names, `~${word}`], word, {
    ...call,
    receiver: self,
    receiverNode: call.node.args[0],
    ...operands,
  })
}
