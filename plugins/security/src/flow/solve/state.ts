import {NEVER, type Value} from './domain.ts'
import {either, settled} from './facts.ts'
import {type Facts, NO_FACTS, type Subject} from './subject.ts'
import {join} from './value.ts'

/** What one way through some code changed. */
export interface Outcome {
  readonly values: ReadonlyMap<number, Value>
  readonly facts: Facts
}

export const UNCHANGED: Outcome = {values: new Map(), facts: NO_FACTS}

type Change = readonly [variable: number, was: Value | undefined] | readonly [subject: Subject, was: number | undefined]

/** The variables and facts at one point of a function. A branch is run in place and then undone, so it costs only what it changes. */
export class State {
  /** No way leads here. */
  isDead = false
  readonly #values = new Map<number, Value>()
  readonly #facts = new Map<Subject, number>()
  readonly #changes: Change[] = []

  get facts(): Facts {
    return this.#facts
  }

  get(variable: number): Value | undefined {
    return this.#values.get(variable)
  }

  set(variable: number, value: Value): void {
    this.#changes.push([variable, this.#values.get(variable)])
    this.#values.set(variable, value)
  }

  /** Gives a variable of the code around the function the value that it had all along. */
  seed(variable: number, value: Value): void {
    this.#values.set(variable, value)
  }

  assume(facts: Facts): void {
    for (const [subject, mask] of facts) {
      const was = this.#facts.get(subject)
      this.#changes.push([subject, was])
      this.#facts.set(subject, (was ?? 0) | mask)
    }
  }

  settle(value: Value): Value {
    return settled(value, this.#facts)
  }

  mark(): number {
    return this.#changes.length
  }

  since(mark: number): Outcome {
    if (mark === this.#changes.length) return UNCHANGED
    let values: Map<number, Value> | undefined
    let facts: Map<Subject, number> | undefined
    for (let at = mark; at < this.#changes.length; at++) {
      const [key] = this.#changes[at] as Change
      if (typeof key === 'number') (values ??= new Map()).set(key, this.#values.get(key) ?? NEVER)
      else (facts ??= new Map()).set(key, this.#facts.get(key) ?? 0)
    }
    return {values: values ?? UNCHANGED.values, facts: facts ?? NO_FACTS}
  }

  /** Goes back to the mark. Returns what had changed, unless that way had ended. */
  rewind(mark: number): Outcome | undefined {
    const outcome = this.isDead ? undefined : this.since(mark)
    while (this.#changes.length > mark) {
      const [key, was] = this.#changes.pop() as Change
      const table: Map<unknown, unknown> = typeof key === 'number' ? this.#values : this.#facts
      if (was === undefined) table.delete(key)
      else table.set(key, was)
    }
    this.isDead = false
    return outcome
  }

  /** Goes on from where these ways meet. */
  merge(ways: readonly (Outcome | undefined)[]): void {
    const outcomes = ways.filter((outcome) => outcome !== undefined)
    const [first] = outcomes
    if (!first) return void (this.isDead = true)
    const merged = new Map<number, Value>()
    for (const {values} of outcomes) {
      for (const variable of values.keys()) {
        if (merged.has(variable)) continue
        let value = NEVER
        for (const outcome of outcomes) {
          const own = outcome.values.get(variable) ?? this.#values.get(variable) ?? NEVER
          value = join(value, outcome.facts.size > 0 && outcomes.length > 1 ? settled(own, outcome.facts) : own)
        }
        merged.set(variable, value)
      }
    }
    for (const [variable, value] of merged) this.set(variable, value)
    this.assume(outcomes.reduce((facts, outcome) => either(facts, outcome.facts), first.facts))
  }
}
