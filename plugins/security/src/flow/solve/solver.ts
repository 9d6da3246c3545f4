import {isMainThread} from 'node:worker_threads'
import type {FlowLanguage, FunctionDefinition} from '../ir.ts'
import type {Project} from '../link/project.ts'
import type {SourceModule} from '../link/source-module.ts'
import type {Library} from '../models/library.ts'
import type {Entry} from '../models/model.ts'
import {type ClassResolver, type Closure, Frame, type Summary, type Value} from './domain.ts'
import {runFrame} from './functions.ts'
import {Interpreter} from './interpreter.ts'
import {ResolvedClass} from './resolved-class.ts'
import {OverBudget, type Run, type Solver} from './run.ts'
import {isFromSource} from './taint.ts'
import {taintsIn} from './value.ts'

/** How deep callees are analysed on the real stack. A deeper one waits its turn, and its caller is run again. Our thread has a larger stack. */
const MAX_DEPTH = isMainThread ? 24 : 200
/** How often a function in a cycle is run. Each run follows data once more around it. */
const MAX_RUNS = 3
/** For all of one function's frames. An inner function has one for each frame of the function around it. */
const MAX_RUNS_OF_DEFINITION = 48
/** For how many kinds of argument one function is analysed apart. */
const MAX_VARIANTS = 32
const STEPS_AT_LEAST = 2_000_000
const STEPS_PER_CHARACTER = 4

const hasSource = (value: Value): boolean => taintsIn(value).some(isFromSource)

/** Differs for two summaries of a function if its callers could find something with one and not with the other. */
export function signatureOf({result, hits, changes, stored, writes}: Summary): string {
  const reached = hits.flatMap(({location, taint: {origin}}) =>
    origin.frame && origin.index > 0 ? `${location.at} ${origin.index}` : [],
  )
  const givesSource = [result, ...changes.values(), ...stored.values(), ...writes.values()].some(hasSource)
  const givesTyped = [...stored.values(), ...writes.values()].some(({references}) =>
    references.some(({kind}) => kind === 'instance'),
  )
  return `${[...new Set(reached)].sort()} ${givesSource} ${givesTyped}`
}

/** Analyses a callee where it is called, and keeps a list of the frames that must run later or again. */
export class WorklistSolver implements Solver {
  readonly project: Project
  readonly libraryOf: (language: FlowLanguage) => Library
  readonly cutShort = new Map<string, string>()
  readonly definitions = new Map<SourceModule, Map<number | string, Value>>()
  guesses = 0
  readonly #modules = new Map<SourceModule, Frame>()
  readonly #waiting = new Set<Frame>()
  /** Those that were too deep to be run when they were first called. */
  readonly #late = new Set<Frame>()
  readonly #runs = new Map<FunctionDefinition, number>()
  readonly #stack: Frame[] = []
  readonly #outsides = new Map<Frame, Run>()
  readonly #resolveClass: ClassResolver = (definition, scope) => new ResolvedClass(this, definition, scope)
  #stepsLeft: number

  constructor(project: Project, libraryOf: Solver['libraryOf'], characters: number) {
    this.project = project
    this.libraryOf = libraryOf
    this.#stepsLeft = STEPS_AT_LEAST + STEPS_PER_CHARACTER * characters
  }

  frameOf(module: SourceModule): Frame {
    let frame = this.#modules.get(module)
    if (!frame) this.#modules.set(module, (frame = new Frame(this.#resolveClass, module)))
    return frame
  }

  variantOf(closure: Closure, key = '', shapes?: Frame['shapes'], entry?: Entry): Frame {
    if (!key) return (closure.general ??= new Frame(this.#resolveClass, closure.scope.module, closure))
    let frame = closure.frames.get(key)
    if (frame) return frame
    if (!entry && (closure.frames.size > MAX_VARIANTS || this.#isSpent(closure.scope))) return this.variantOf(closure)
    frame = new Frame(this.#resolveClass, closure.scope.module, closure, shapes, entry)
    closure.frames.set(key, frame)
    return frame
  }

  summaryOf(frame: Frame): Summary {
    this.project.units.use(frame.unit)
    if (frame.status === 'new') {
      if (this.#stack.length < MAX_DEPTH || !frame.closure) this.#run(frame)
      else for (const frames of [this.#late, this.#waiting]) frames.add(frame)
    }
    if (frame.status !== 'done') this.guesses++
    const caller = this.#stack.at(-1)
    if (caller && frame.closure && (frame.status !== 'done' || frame.isTentative)) frame.dependents.set(caller, true)
    if (caller && (frame.status !== 'done' || frame.isTentative)) caller.isTentative = true
    return frame.summary
  }

  outside(frame: Frame): Run {
    let run = this.#outsides.get(frame)
    if (!run) this.#outsides.set(frame, (run = new Interpreter(this, frame)))
    run.steps = 0
    return run
  }

  waitFor(frame: Frame): void {
    const caller = this.#stack.at(-1)
    this.guesses++
    if (!caller || caller === frame || frame.closure) return
    frame.dependents.set(caller, true)
    caller.isTentative = true
  }

  finish(): void {
    for (const frame of this.#waiting) {
      this.#waiting.delete(frame)
      this.#run(frame)
    }
  }

  #isSpent({module}: Frame): boolean {
    if (this.#stepsLeft > 0) return false
    this.cutShort.set(
      module.path,
      "the project's budget for data flow ran out, so some calls were followed only roughly",
    )
    return true
  }

  #run(frame: Frame): void {
    if (frame.closure) {
      const runs = this.#runs.get(frame.closure.definition) ?? 0
      this.#runs.set(frame.closure.definition, runs + 1)
      if (runs >= MAX_RUNS_OF_DEFINITION && frame.closure.scope.closure) return
    }
    const run = new Interpreter(this, frame)
    frame.status = 'running'
    frame.runs++
    this.#stack.push(frame)
    try {
      this.project.units.within(frame.unit, () => runFrame(run))
    } catch (error) {
      // The stack can overflow where deep calls meet deep expressions.
      const isTooMuch = error instanceof OverBudget || error instanceof RangeError
      // A fault of ours on one function should not cost the findings of all the others.
      if (!isTooMuch && !(error instanceof TypeError)) throw error
      const cause = isTooMuch ? 'is too complex' : 'met a fault in terminal221b'
      this.cutShort.set(frame.module.path, `a function ${cause}, so data was followed through only a part of it`)
    } finally {
      this.#stack.pop()
    }
    this.#stepsLeft -= run.steps
    const before = frame.summary
    frame.summary = run.summary
    frame.status = 'done'
    if (frame.dependents.size === 0) return
    if (!this.#late.delete(frame) && frame.closure && signatureOf(before) === signatureOf(run.summary)) return
    for (const dependent of frame.dependents.keys()) {
      if (dependent.runs < MAX_RUNS && !this.#isSpent(dependent)) this.#waiting.add(dependent)
    }
    frame.dependents.clear()
  }
}
