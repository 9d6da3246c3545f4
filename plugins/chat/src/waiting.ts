/** Waits for work that may never heed the signal, such as a plugin's, but no longer than `graceMs` after it aborts. */
export async function interruptible<Result>(
  work: Promise<Result> | Result,
  signal: AbortSignal,
  graceMs = 0,
): Promise<Result> {
  const done = new AbortController()
  let timer: NodeJS.Timeout | undefined
  const abandoned = new Promise<never>((_, reject) => {
    const giveUp = (): void => void (timer = setTimeout(reject, graceMs, signal.reason))
    if (signal.aborted) giveUp()
    else signal.addEventListener('abort', giveUp, {signal: done.signal})
  })
  try {
    return await Promise.race([work, abandoned])
  } finally {
    done.abort()
    clearTimeout(timer)
  }
}

/** A condition variable: lets some parts wait for a state that others change. */
export class Condition {
  readonly #wakers: (() => void)[] = []

  wake(): void {
    for (const wake of this.#wakers.splice(0)) wake()
  }

  /** Throws the signal's reason if it aborts first. */
  async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    while (!holds()) await interruptible(new Promise<void>((wake) => this.#wakers.push(wake)), signal)
  }
}
