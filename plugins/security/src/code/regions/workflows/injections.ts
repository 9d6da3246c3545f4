import {isMap, isScalar, isSeq, type Scalar} from 'yaml'
import {type Span, UnreadableSource} from '../../rule.ts'
import {stringOf, type WorkflowDocument} from './document.ts'
import {githubContext, mayComeFromOutsider} from './event.ts'
import {type Expression, expressionsIn, type Scope, taintOfExpression, taintOfValue} from './expressions.ts'
import {effectsOfGithubScript} from './github-script.ts'
import {type Effects, MARK, noEffects, type ScriptEnvironment} from './script.ts'
import {effectsOfShell} from './shell.ts'
import {CLEAN, either, fieldOf, objectOf, printsText, type Taint, TEXT} from './taint.ts'

/** Only the names that hold an outsider's text. */
type Names = Map<string, Taint>

/** Aliases can repeat a long job for many others. This is several times the work of the largest file without them. */
const MAX_WORK = 5_000_000
const MAX_MATRIX_DEPTH = 5
const SHELLS = /^(?:$|(?:\S*\/)?(?:(?:ba|da|k|z)?sh|pwsh|powershell)\b|\$\{\{)/

function put(names: Names, name: string, taint: Taint): void {
  if (taint.length > 0) names.set(name, taint)
  else names.delete(name)
}

/** The script as its interpreter gets it, at the same length. */
function expanded(script: string, expressions: readonly Expression[]): string {
  let text = ''
  for (const {start, end, taint} of expressions)
    text += script.slice(text.length, start) + (printsText(taint) ? MARK : '_').repeat(end - start)
  return text + script.slice(text.length)
}

/** Follows an outsider's text through the jobs and steps of one workflow or action, in the order that they run. */
class Flow {
  readonly injections: Span[] = []
  readonly #document: WorkflowDocument
  readonly #github = githubContext()
  readonly #hasOutsiders: boolean
  #work = 0

  constructor(document: WorkflowDocument) {
    this.#document = document
    this.#hasOutsiders = mayComeFromOutsider(document.triggers)
    const {root} = document
    const env = this.#withEnv(new Map(), root, {})
    this.#job(document.get(root, 'runs'), env, CLEAN)

    const finished = new Map<string, Taint>()
    let waiting = document.entries(document.get(root, 'jobs')).map(([name, job]) => {
      const needs = document.names(document.get(job, 'needs')).map((need) => need.toLowerCase())
      this.#charge(needs.length)
      return {name: name.toLowerCase(), job, needs}
    })
    while (waiting.length > 0) {
      for (const {needs} of waiting) this.#charge(1 + needs.length)
      const ready = waiting.filter(({needs}) => needs.every((need) => finished.has(need)))
      // Jobs that need each other, or one that is not there, are still read.
      const next = new Set(ready.length > 0 ? ready : waiting)
      for (const {name, job, needs} of next)
        finished.set(name, this.#job(job, env, objectOf(needs.map((need) => [need, finished.get(need) ?? CLEAN]))))
      waiting = waiting.filter((each) => !next.has(each))
    }
  }

  /** Gives what later jobs see of it. */
  #job(job: unknown, outer: Names, needs: Taint): Taint {
    const document = this.#document
    const matrix = this.#matrix(document.get(document.get(job, 'strategy'), 'matrix'), this.#scope({needs}))
    const env = this.#withEnv(outer, job, {needs, matrix})
    const steps: Names = new Map()
    const contexts = (): Record<string, Taint> => ({needs, matrix, steps: objectOf(steps)})
    for (const step of document.values(document.get(job, 'steps'))) {
      this.#charge(steps.size)
      const effects = this.#step(step, this.#withEnv(env, step, contexts()), contexts())
      const maySkip = document.get(step, 'if') !== undefined
      for (const [name, isTainted] of effects.env) if (isTainted || !maySkip) put(env, name, isTainted ? TEXT : CLEAN)
      const outputs = objectOf(Array.from(effects.outputs, ([name, isTainted]) => [name, isTainted ? TEXT : CLEAN]))
      put(steps, stringOf(document.get(step, 'id')), objectOf([['outputs', outputs]]))
    }
    const scope = this.#scope({...contexts(), env: objectOf(env)})
    const outputs = document.entries(document.get(job, 'outputs'))
    return objectOf([['outputs', objectOf(outputs.map(([name, value]) => [name, this.#taintOf(value, scope)]))]])
  }

  #step(step: unknown, env: Names, contexts: Record<string, Taint>): Effects {
    const document = this.#document
    const {node, isGithubScript} = document.scriptOf(step)
    if (!isScalar(node)) return noEffects()
    const script = stringOf(node)
    this.#charge(script.length)
    const scope = this.#scope({...contexts, env: objectOf(env)})
    const expressions = expressionsIn(script, scope)
    const environment: ScriptEnvironment = {
      isTainted: (name) => printsText(env.get(name) ?? CLEAN) || name === 'GITHUB_HEAD_REF',
      isTaintedField: (path) => printsText(taintOfExpression(`github.event${path}`, scope)),
    }
    const isShell = SHELLS.test(stringOf(document.get(step, 'shell')))
    const read = isGithubScript ? effectsOfGithubScript : isShell ? effectsOfShell : noEffects
    const text = expanded(script, expressions)
    const effects = read(text, environment)
    // Where the text is pasted in, that is the fault, whatever the script then does with it.
    const runs = effects.runs.filter(({start, end}) => !text.slice(start, end).includes(MARK))
    this.#report(node, [...expressions.filter(({taint}) => printsText(taint)), ...runs])
    return effects
  }

  #report(node: Scalar, spans: readonly Span[]): void {
    const places = spans.length > 0 ? this.#document.spansOf(node) : []
    for (const {start, end} of spans)
      this.injections.push({start: places[start]?.start ?? 0, end: (places[end - 1] ?? places.at(-1))?.end ?? 0})
  }

  /** The values of one `env` see the variables around it, and not each other. */
  #withEnv(outer: Names, part: unknown, contexts: Record<string, Taint>): Names {
    this.#charge(1 + outer.size + (isMap(part) ? part.items.length : 0))
    const scope = this.#scope({...contexts, env: objectOf(outer)})
    const env = new Map(outer)
    for (const [name, value] of this.#document.entries(this.#document.get(part, 'env'))) {
      const taint = this.#taintOf(value, scope)
      put(env, name, printsText(taint) ? taint : CLEAN)
    }
    return env
  }

  /** One combination of a matrix: an item of each list, and the fields of an item of `include`. */
  #matrix(node: unknown, scope: Scope): Taint {
    const whole = this.#taintOf(node, scope)
    const lists = whole.map((shape) =>
      shape.kind === 'object' ? objectOf(Array.from(shape.fields, ([name, list]) => [name, fieldOf(list)])) : [shape],
    )
    return either([...lists, fieldOf(fieldOf(whole, 'include'))])
  }

  #taintOf(node: unknown, scope: Scope, depth = 0): Taint {
    this.#charge(1 + stringOf(node).length)
    if (isScalar(node)) return taintOfValue(stringOf(node), scope)
    if (depth > MAX_MATRIX_DEPTH) return CLEAN
    const document = this.#document
    const entries = isSeq(node) ? document.values(node).map((item) => ['*', item] as const) : document.entries(node)
    return objectOf(entries.map(([name, value]) => [name, this.#taintOf(value, scope, depth + 1)]))
  }

  #scope(contexts: Record<string, Taint>): Scope {
    return {contexts: objectOf(Object.entries({...contexts, github: this.#github})), hasOutsiders: this.#hasOutsiders}
  }

  #charge(work: number): void {
    this.#work += work
    if (this.#work > MAX_WORK) throw new UnreadableSource('too many steps and variables, so no workflow rule ran')
  }
}

/** The places in the file where an outsider's text becomes code. */
export function injectionsIn(document: WorkflowDocument): Span[] {
  return new Flow(document).injections
}
