import type {ReportedFinding, Severity} from '@terminal221b/contracts'
import type {TraceStep} from '@terminal221b/contracts/records/finding'
import {isTestPath} from '@terminal221b/kit/findings'
import {Lines} from '../../code/findings.ts'
import type {FlowRule, Match, TextEdit} from '../../code/rule.ts'
import type {SourceModule} from '../link/source-module.ts'
import type {Closure, Frame, Hit} from '../solve/domain.ts'
import {framesInside} from '../solve/functions.ts'
import type {Solver} from '../solve/run.ts'
import {isFromSource} from '../solve/taint.ts'
import {type Note, type Step, stepsOf} from '../solve/trace.ts'
import {LIKELY_CLEAN, type Strength} from '../weaknesses.ts'
import {Exported} from './exported.ts'
import {isIdle} from './idle.ts'

/** What a fix can know of a finding beyond its own file. */
export interface FlowFacts {
  /** The names of the object that the sink is called on, as models write them: `sqlite3.connect().cursor()`. */
  readonly receiver: readonly string[]
  /** For each piece of data that reaches the sink, the text ahead of it, shortened, with `HOLE` for what is not constant. */
  readonly reaching: readonly {readonly strength: Strength; readonly before: string}[]
  /** The whole of the trace that the finding shows, the sink included, by offset. */
  readonly steps: readonly {readonly path: string; readonly at: number; readonly end?: number; readonly note: Note}[]
}

/** One reason to report a place. It is plain data, which a cache can keep. */
export interface Candidate {
  readonly finding: ReportedFinding
  /** Absent for a pattern rule's. */
  readonly strength?: Strength
  readonly edit?: TextEdit
  readonly facts?: FlowFacts
}

const NOTES: Readonly<Record<Note, string>> = {
  source: 'enters here',
  parameter: 'arrives as a parameter',
  joined: 'is joined with other text',
  passed: 'is passed to a function',
  returned: 'is returned',
  stored: 'is stored in an object',
  sink: 'is used here',
}

/** Turns what the solver holds about a file's functions into candidates, wherever their sinks are. */
export class Reporter {
  readonly #solver: Solver
  readonly #exported: Exported
  readonly #lines = new Map<SourceModule, Lines>()

  constructor(solver: Solver) {
    this.#solver = solver
    this.#exported = new Exported(solver)
  }

  candidatesOf(module: SourceModule): Candidate[] {
    const solver = this.#solver
    const top = solver.frameOf(module)
    const frames = new Set<Frame>([top])
    solver.summaryOf(top)
    for (const [index, {outer}] of module.ir.functions.entries()) if (outer === -1) top.closureOf(index)
    const library = isTestPath(module.path) && solver.libraryOf(module.ir.language)
    framesInside(this.#solver, top, (frame) => {
      if (library && frame.module === module && frame.closure && isIdle(frame.closure.definition, module.ir, library))
        return
      solver.summaryOf(frame)
      frames.add(frame)
    })
    this.#exported.of(module)
    solver.finish()
    return [...frames].flatMap(({summary, module: own}) => [
      // A handler's own file reports what pattern rules find in it.
      ...(own === module ? summary.matches : []).map((match) => this.#matched(module, match)),
      ...summary.hits.flatMap((hit) => this.#reached(module, hit) ?? []),
    ])
  }

  #linesOf(module: SourceModule): Lines {
    let lines = this.#lines.get(module)
    if (!lines) this.#lines.set(module, (lines = new Lines(module.text)))
    return lines
  }

  #matched(module: SourceModule, match: Match): Candidate {
    return {finding: this.#linesOf(module).findingOf(match, module.path), edit: match.edit}
  }

  /** A private function's parameter is judged where the function is called, if its own file calls it. */
  #strengthOfParameter(closure: Closure | undefined, module: SourceModule): Strength | undefined {
    if (!closure) return undefined
    if (this.#exported.has(closure)) return 'parameter'
    return closure.scope.module === module && (!closure.isCalled || closure.isStored) ? 'unknown' : undefined
  }

  #reached(module: SourceModule, {location, taint, wantsKey}: Hit): Candidate | undefined {
    const {origin} = taint
    const {sink} = location
    const isWeak = !isFromSource(taint)
    if (
      wantsKey ||
      (origin.frame && origin.index === 0) ||
      (isWeak && (sink.needsSource || taint.cleaned & LIKELY_CLEAN))
    )
      return undefined
    // A key that is simply a parameter or a record's field is nearly always the caller's own index.
    if (isWeak && sink.weakness === 'prototype' && taint.isExact && !/[\]}]$/.test(taint.path)) return undefined
    const strength = origin.frame ? this.#strengthOfParameter(origin.frame.closure, module) : origin.strength
    const rule = strength && this.#solver.libraryOf(location.module.ir.language).ruleFor(sink, strength)
    if (!strength || !rule || rule.flow.needs?.[strength]?.test(taint.before) === false) return undefined

    if (isWeak && rule.flow[strength] === 'low' && isTestPath(location.module.path)) return undefined

    const steps = stepsOf(taint.trace)
    const last: Step = {module: location.module, at: location.at, end: location.end, note: 'sink'}
    const place = steps.findLast(({note, end}) => note === rule.flow.placedAt && end !== undefined) ?? last
    const match = {rule, severity: severityOf(rule, strength), start: place.at, end: place.end ?? place.at}
    const finding = this.#linesOf(place.module).findingOf(match, place.module.path)
    const facts = {
      receiver: location.receiver ?? [],
      reaching: [{strength, before: taint.before}],
      steps: [...steps, last].map(({module, at, end, note}) => ({path: module.path, at, end, note})),
    }
    if (strength === 'unknown') return {finding, strength, facts}
    const words = strength === 'parameter' ? 'a parameter of an exported function' : origin.description
    return {finding: {...finding, origin: words, trace: this.#traceOf([...steps, last])}, strength, facts}
  }

  /** One step for each line in a row. The first and the last always stand. */
  #traceOf(steps: readonly Step[]): [TraceStep, ...TraceStep[]] {
    const trace: TraceStep[] = []
    for (const [index, {module, at, note}] of steps.entries()) {
      if (at === 0 && note === 'source' && steps.length > 2) continue
      const step = {
        path: module.path,
        line: this.#linesOf(module).positionOf(at).line,
        note: NOTES[index === 0 ? 'source' : note],
      }
      const previous = trace.at(-1)
      if (previous?.path !== step.path || previous.line !== step.line) trace.push(step)
      else if (note === 'sink') trace[Math.max(1, trace.length - 1)] = step
    }
    return trace as [TraceStep, ...TraceStep[]]
  }
}

function severityOf({flow, severity}: FlowRule, strength: Strength): Severity {
  return flow[strength] ?? severity
}
