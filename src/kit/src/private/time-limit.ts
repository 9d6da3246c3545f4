import {createContext, Script} from 'node:vm'

/** Stops code that never yields, such as a regex that backtracks, which only a script's timeout can. Keep one for many uses. */
export class TimeLimit {
  readonly #script = new Script('work()')
  readonly #globals = createContext({})

  /** When the time is up, throws an error for which `ranOutOfTime` holds. */
  run<Result>(ms: number, work: () => Result): Result {
    this.#globals.work = work
    return this.#script.runInContext(this.#globals, {timeout: ms})
  }
}

/** That error is of the script's realm, and so no instance of our Error. */
export const ranOutOfTime = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
