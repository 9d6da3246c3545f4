import type {FlowLanguage, FunctionDefinition, Node} from '../ir.ts'
import type {Project} from '../link/project.ts'
import type {SourceModule} from '../link/source-module.ts'
import type {Behaviour} from '../models/behaviour.ts'
import type {Entry} from '../models/model.ts'
import type {Library} from '../models/library.ts'
import {type Closure, type Frame, type SinkLocation, Summary, type Taint, type Value} from './domain.ts'
import type {Invocation} from './invocation.ts'
import {SparseMap} from './sparse-map.ts'
import {type Outcome, State} from './state.ts'
import {type Facts, Subject} from './subject.ts'
import type {Note, Step} from './trace.ts'

/** One way out of a function. */
export interface Exit {
  readonly value: Value
  readonly facts: Facts
  /** For a function that is run in place. */
  readonly outcome?: Outcome
}

/** A function's body being run: the frame's own, or one that is run in place inside it. */
export interface Activation {
  readonly definition: FunctionDefinition | undefined
  readonly outer: Activation | undefined
  readonly entry: Entry | undefined
  readonly mark: number
  readonly exits: Exit[]
  /** Where `break`, `continue` and `throw` go, innermost last. */
  readonly targets: JumpTarget[]
  yielded?: Value
}

export interface JumpTarget {
  readonly takes: 'break' | 'continue' | 'throw'
  readonly mark: number
  readonly outcomes: Outcome[]
}

/** What a run has seen of a deep merge, whose write and whose descent can come in either order. */
export class Merges {
  readonly writes: {readonly location: SinkLocation; readonly keys: readonly Taint[]}[] = []
  readonly descents = new Set<Taint['subject']>()
}

/** Gives each function a summary when one is first asked for, and runs those in a cycle until they agree. */
export interface Solver {
  readonly project: Project
  /** The files in which a budget ran out, with the reason. */
  readonly cutShort: Map<string, string>
  /** Values that need no run, by module and variable. */
  readonly definitions: Map<SourceModule, Map<number | string, Value>>
  /** Rises whenever an unfinished summary is used, which tells a caller not to keep what it made of it. */
  guesses: number
  libraryOf(language: FlowLanguage): Library
  /** The frame of a file's top level, which may not have run. */
  frameOf(module: SourceModule): Frame
  /** The general frame, unless a key says what is special about the shapes or the entry. */
  variantOf(closure: Closure, key?: string, shapes?: Frame['shapes'], entry?: Entry): Frame
  summaryOf(frame: Frame): Summary
  /** For evaluating names and types as they are once the frame's code has run. */
  outside(frame: Frame): Run
  /** Runs the frame in hand again once this one, whose variable it found unset, is done. */
  waitFor(frame: Frame): void
  /** Runs what had to wait, and what used a summary that has changed since. */
  finish(): void
}

/**
 * The state of one pass over a frame. Code nests, so evaluating it is recursive: a file that needs a step from a file
 * that imports it calls one of the abstract methods, which interpreter.ts supplies.
 */
export abstract class Run {
  readonly solver: Solver
  readonly frame: Frame
  readonly module: SourceModule
  readonly library: Library
  readonly state = new State()
  readonly summary = new Summary()
  activation: Activation = {definition: undefined, outer: undefined, entry: undefined, mark: 0, exits: [], targets: []}
  /** The parent of what has no other: globals and sources, by name. */
  readonly world = new Subject(undefined, 0, 0)
  /** Facts about this one say which sinks are protected. */
  readonly output = new Subject()
  /** The tests that decide whether the code in hand runs. */
  readonly conditions: Node[] = []
  /** How often each function has been entered. Their variables are this run's own. */
  readonly entered = new Map<number, number>()
  /** The variables whose contents have been changed. */
  readonly mutated = new Set<number>()
  /** The captured variables as they were at the exits. */
  readonly finalCells = new SparseMap<number, Value>()
  /** The places among the summary's hits of those at each offset. */
  hitsAt: Map<number, number[]> | undefined
  merges: Merges | undefined
  loopDepth = 0
  /** How many calls of parameters are being made, one for another. A wrapper may be given itself. */
  callbackDepth = 0
  steps = 0

  constructor(solver: Solver, frame: Frame) {
    this.solver = solver
    this.frame = frame
    this.module = frame.module
    this.library = solver.libraryOf(frame.module.ir.language)
  }

  abstract evaluate(node: Node): Value
  abstract readVariable(variable: number): Value
  abstract memberOf(object: Value, name: string, at: number): Value
  abstract callClosure(closure: Closure, call: Invocation): Value
  abstract callProject(callee: Value, call: Invocation): Value | undefined
  abstract behave(behaviour: Behaviour, operands: Operands): Value | undefined

  step(at: number, note: Note, end?: number): Step {
    return {module: this.module, at, end, note}
  }

  /** Runs `work` as one of several ways, and undoes it. */
  branch(work: () => void): Outcome | undefined {
    const mark = this.state.mark()
    const conditions = this.conditions.length
    work()
    this.conditions.length = conditions
    return this.state.rewind(mark)
  }
}

/** One function has taken too many steps. */
export class OverBudget extends Error {}

export interface Operands {
  readonly run: Run
  readonly call: Invocation
  /** What it works on. */
  readonly target: Value
  /** The code that gave the target, for a behaviour that changes it. */
  readonly place: Node | undefined
  readonly others: readonly Value[]
  /** The call's own data, if it is a source. */
  readonly own: Value
}

/** Each gives the call's result, or undefined if the operands show that the function is another of the same name. */
export type Behaviours<Name extends Behaviour> = Readonly<Record<Name, (operands: Operands) => Value | undefined>>
