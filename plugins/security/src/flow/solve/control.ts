// Branches, loops and jumps.
import type {If, Loop, Node, Switch, Try} from '../ir.ts'
import {NEVER, NONE, type Value} from './domain.ts'
import {equality, noteTested} from './equality.ts'
import {either, factsIf} from './facts.ts'
import {applyRoles} from './roles.ts'
import type {JumpTarget, Run} from './run.ts'
import {checkReturnedHtml, checkSecretName} from './sinks.ts'
import {type Outcome, UNCHANGED} from './state.ts'
import {NO_FACTS, type Subject} from './subject.ts'
import {ELEMENT, stepped, UNKNOWN_ORIGIN} from './taint.ts'
import {HARMLESS, join, mapOwnTaints, NULL, opened, taintsIn, truthOf, valueWith, withElement} from './value.ts'

/** Loops nested deeper are run once, since each level doubles the work. */
const MAX_REPEATED_DEPTH = 3

export function execute(run: Run, nodes: readonly Node[]): Value {
  let value = NULL
  for (const node of nodes) {
    if (run.state.isDead) break
    value = run.evaluate(node)
  }
  return run.state.isDead ? NEVER : value
}

export function recordExit(run: Run, given: Value, place?: {at: number; end: number}): void {
  const {state, activation, frame, summary} = run
  const {definition, entry, outer} = activation
  let value = state.settle(given)
  if (place && definition) {
    checkSecretName(run, definition.name, value, place, true)
    if (!entry) checkReturnedHtml(run, value, place)
    const roles = entry?.returns ? run.library.calls.find([entry.returns]) : NONE
    const node = {op: 'call' as const, callee: '', args: [], at: place.at, end: place.end, spans: []}
    // Flask takes a body with a status, too.
    if (roles.length > 0)
      applyRoles(run, roles, {
        node,
        at: place.at,
        args: (run.module.ir.language === 'python' && value.items) || [value],
      })
    const step = run.step(place.at, 'returned')
    value = mapOwnTaints(value, (taint) => stepped(taint, step))
  }
  if (outer) {
    const outcome = state.since(activation.mark)
    return void activation.exits.push({value, facts: outcome.facts, outcome})
  }
  activation.exits.push({value, facts: state.facts.size > 0 ? new Map(state.facts) : NO_FACTS})
  for (const variable of frame.cells.keys()) {
    const now = state.get(variable)
    if (now) run.finalCells.set(variable, join(run.finalCells.get(variable) ?? NEVER, state.settle(now)))
  }
  for (const variable of run.mutated) {
    const index = variable - (definition?.firstVariable ?? Infinity)
    const now = state.get(variable)
    if (!now || index < 0 || index > (definition?.parameters.length ?? 0)) continue
    const isArgument = now.taints.some(
      ({origin, path, isExact}) => origin.frame === frame && origin.index === index && isExact && !path,
    )
    if (isArgument || now.text) summary.changes.set(index, join(summary.changes.get(index) ?? NEVER, state.settle(now)))
  }
}

export function leave(run: Run, value: Value, place: {at: number; end: number}): Value {
  recordExit(run, value, place)
  run.state.isDead = true
  return NEVER
}

export function jump(run: Run, kind: JumpTarget['takes']): Value {
  const target = run.activation.targets.findLast(({takes}) => takes === kind)
  target?.outcomes.push(run.state.since(target.mark))
  // A `break` with nowhere to go leaves a labelled block, after which the code goes on.
  run.state.isDead = target !== undefined || kind === 'throw'
  return NEVER
}

/** The ways in which `work` jumped. */
function catching(run: Run, takes: JumpTarget['takes'], work: () => void): Outcome[] {
  const target = {takes, mark: run.state.mark(), outcomes: []}
  run.activation.targets.push(target)
  work()
  run.activation.targets.pop()
  return target.outcomes
}

export function evaluateIf(run: Run, node: If): Value {
  const {state} = run
  const test = run.evaluate(node.test)
  const truth = truthOf(test)
  if (truth !== undefined) return execute(run, truth ? node.then : node.else)
  noteTested(run, test)
  let value = NEVER
  const outcomes = [true, false].map((side) =>
    run.branch(() => {
      run.conditions.push(node.test)
      state.assume(factsIf(test, side))
      value = join(value, state.settle(execute(run, side ? node.then : node.else)))
    }),
  )
  state.merge(outcomes)
  // After `if not insecure: return`, the rest of the function is under that condition.
  if (outcomes.includes(undefined)) run.conditions.push(node.test)
  return value
}

const weightOf = (value: Value): number =>
  taintsIn(value).filter(({origin}) => origin !== UNKNOWN_ORIGIN).length +
  value.chosenBy.length +
  value.references.length

export const isElement = (subject: Subject | undefined): boolean =>
  subject !== undefined && (subject.name === ELEMENT || isElement(subject.parent))

export function evaluateLoop(run: Run, node: Loop): Value {
  const {state} = run
  const weights = new Map<number, number>()
  for (const variable of node.assigned ?? []) {
    const value = state.get(variable)
    if (!value) continue
    weights.set(variable, weightOf(value))
    // How often it runs is not known, so neither is a counter or the order of a list.
    const isCounter = value.constants.some((constant) => typeof constant === 'number')
    state.set(
      variable,
      isCounter ? valueWith(opened(value), {constants: []}) : value.items ? withElement(value, NEVER) : opened(value),
    )
  }
  let proven = NO_FACTS
  let isGuard = false
  const mark = state.mark()
  const round = (): void => {
    const test = node.test === undefined ? HARMLESS : run.evaluate(node.test)
    if (truthOf(test) === false) return
    isGuard = (test.test?.whenFalse.size ?? 0) > 0
    const ended = run.branch(() => {
      state.assume(factsIf(test, true))
      let last: Outcome | undefined
      const continued = catching(run, 'continue', () => (last = run.branch(() => execute(run, node.body))))
      state.merge([last, ...continued])
      if (node.update !== undefined && !state.isDead) run.evaluate(node.update)
    })
    proven = ended?.facts ?? NO_FACTS
    state.merge([ended, UNCHANGED])
  }
  run.loopDepth++
  const exits = catching(run, 'break', () => {
    round()
    const hasGrown = [...weights].some(([variable, weight]) => weightOf(state.get(variable) ?? NEVER) > weight)
    if (hasGrown && run.loopDepth <= MAX_REPEATED_DEPTH) round()
  })
  run.loopDepth--
  state.merge([state.rewind(mark), ...exits])
  // It went on until the test failed, as when something is taken out while any is left.
  if (isGuard && exits.length === 0 && node.test !== undefined) state.assume(factsIf(run.evaluate(node.test), false))
  // What each round shows of its element is true of them all, and of none if there were none.
  if (exits.length === 0) state.assume(new Map([...proven].filter(([subject]) => isElement(subject))))
  return HARMLESS
}

export function evaluateSwitch(run: Run, node: Switch): Value {
  const {state} = run
  const subject = run.evaluate(node.subject)
  noteTested(run, subject)
  const tests = node.cases.map((each) => each.tests.map((test) => equality(run, subject, run.evaluate(test))))
  const certain = tests.findIndex((results) => results.some((result) => truthOf(result) === true))
  const unmatched = (): void => tests.flat().forEach((result) => state.assume(factsIf(result, false)))
  const ends: (Outcome | undefined)[] = []
  let value = NEVER
  const breaks = catching(run, 'break', () => {
    let fallen: Outcome | undefined
    for (const [index, each] of node.cases.entries()) {
      const results = (tests[index] ?? []).filter((result) => truthOf(result) !== false)
      const isTaken = certain >= 0 ? index === certain : results.length > 0 || each.tests.length === 0
      const entered = isTaken
        ? run.branch(() =>
            results.length > 0
              ? state.assume(results.map((result) => factsIf(result, true)).reduce(either))
              : unmatched(),
          )
        : undefined
      if (!entered && !fallen) continue
      const ended = run.branch(() => {
        state.merge([entered, fallen])
        run.conditions.push(node.subject, ...each.tests)
        value = join(value, state.settle(execute(run, each.body)))
      })
      if (node.fallsThrough) fallen = ended
      else ends.push(ended)
    }
    ends.push(fallen)
  })
  if (certain < 0 && node.cases.every((each) => each.tests.length > 0)) ends.push(run.branch(unmatched))
  state.merge([...ends, ...breaks])
  return value
}

export function evaluateTry(run: Run, node: Try): Value {
  const {state} = run
  const mark = state.mark()
  let value = NEVER
  let thrown: Outcome[] = []
  if (node.handlers.length > 0) thrown = catching(run, 'throw', () => (value = execute(run, node.body)))
  else value = execute(run, node.body)
  // Any call may throw, so a handler starts from anywhere in the body, with none of its tests passed.
  const partway = {values: state.since(mark).values, facts: NO_FACTS}
  const ends = [state.rewind(mark)]
  for (const handler of node.handlers) {
    ends.push(
      run.branch(() => {
        state.merge([UNCHANGED, partway, ...thrown])
        execute(run, handler)
      }),
    )
  }
  state.merge(ends)
  if (node.final.length > 0) {
    const {isDead} = state
    state.isDead = false
    if (isDead) state.merge([UNCHANGED, partway])
    execute(run, node.final)
    state.isDead ||= isDead
  }
  return value
}
