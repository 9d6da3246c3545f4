import {ranOutOfTime, TimeLimit} from '../../time-limit.ts'

/** One piece of work is cut off by the wall clock, at this many times what is left. */
const PATIENCE = 2
const GRACE_MS = 1000
/** A copy of Gitleaks' default config, with 220 rules, takes about 1 s for a megabyte. */
const MS_PER_MEGABYTE = {least: 2000, perRule: 40, most: 10_000}

export function msPerMegabyteFor(rules: number): number {
  return Math.min(MS_PER_MEGABYTE.most, MS_PER_MEGABYTE.least + MS_PER_MEGABYTE.perRule * rules)
}

function now(): {wall: number; cpu: number} {
  const {user, system} = process.cpuUsage()
  return {wall: performance.now(), cpu: (user + system) / 1000}
}

/** What `TimeBudget.spend` throws. */
export class OutOfTime<Spender> extends Error {
  readonly slowest: Spender

  constructor(slowest: Spender) {
    super('The time is up.')
    this.slowest = slowest
  }
}

/**
 * The time that a project's regexes may use together. One search is linear, but finding every match is not, and a
 * project that nobody trusts may bring hundreds of rules.
 */
export class TimeBudget<Spender> {
  readonly #limit = new TimeLimit()
  readonly #spent = new Map<Spender, number>()
  readonly #msPerMegabyte: number
  #msLeft: number

  constructor(baseMs: number, msPerMegabyte: number) {
    this.#msLeft = baseMs
    this.#msPerMegabyte = msPerMegabyte
  }

  /** Does the work of each spender on a text of that length, and stops once the time is up. */
  spend(length: number, spenders: readonly Spender[], work: (spender: Spender) => void): void {
    let current = spenders[0]
    if (current === undefined) return
    this.#msLeft += (this.#msPerMegabyte * length) / 1e6
    const workOfAll = (): void => {
      let since = now()
      for (current of spenders) {
        work(current)
        const until = now()
        // A busy machine stretches the one clock, and other threads the other.
        this.#charge(current, Math.min(until.wall - since.wall, until.cpu - since.cpu))
        since = until
      }
    }
    try {
      const timeout = Math.ceil(PATIENCE * Math.max(0, this.#msLeft)) + GRACE_MS
      this.#limit.run(timeout, workOfAll)
    } catch (error) {
      throw ranOutOfTime(error) ? new OutOfTime(current) : error
    }
  }

  #charge(spender: Spender, ms: number): void {
    this.#spent.set(spender, (this.#spent.get(spender) ?? 0) + ms)
    this.#msLeft -= ms
    if (this.#msLeft < 0) throw new OutOfTime([...this.#spent].reduce((a, b) => (b[1] > a[1] ? b : a))[0])
  }
}
