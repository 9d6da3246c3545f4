import type {Effort} from '@terminal221b/contracts/records/model'
import {APIError} from 'openai/core/error'
import {wordsIn} from '../failures.ts'

export interface ReasoningOptions {
  readonly effort?: Effort
  /** Asks for a summary of the reasoning, to show. */
  readonly summary?: boolean
  /** Asks for the reasoning in a form that can be sent back. */
  readonly encrypted?: boolean
}

const NEXT_LOWER: Partial<Record<Effort, Effort>> = {max: 'xhigh', xhigh: 'high'}

/** What to ask for after this error, if it was about one of the options. */
function lessThan(asked: ReasoningOptions, error: unknown): ReasoningOptions | undefined {
  if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return undefined
  const words = `${wordsIn(error.error)} ${/"(?:param|loc)":[^:]*/.exec(JSON.stringify(error.error ?? ''))}`
  if (asked.summary && /summar/i.test(words)) return {...asked, summary: false}
  if (asked.encrypted && /encrypted.content/i.test(words)) return {...asked, encrypted: false}
  if (!/reasoning|thinking|effort/i.test(words)) return undefined
  if (asked.effort) return {...asked, effort: NEXT_LOWER[asked.effort]}
  return asked.summary ? {...asked, summary: false} : undefined
}

/**
 * These APIs do not say which reasoning options a model takes, and refuse the others. So a refused option is lowered or
 * left out, and what a model took is remembered for the run.
 */
export class Negotiation {
  readonly #accepted = new Map<string, ReasoningOptions>()

  async attempt<Result>(
    model: string,
    wanted: ReasoningOptions,
    send: (options: ReasoningOptions) => Promise<Result>,
  ): Promise<{result: Result; warning?: string}> {
    const wish = JSON.stringify([model, wanted])
    for (let options = this.#accepted.get(wish) ?? wanted; ;) {
      try {
        const result = await send(options)
        this.#accepted.set(wish, options)
        const used = options.effort ?? 'its default'
        return {
          result,
          warning:
            options.effort === wanted.effort
              ? undefined
              : `${model} refused the effort ${wanted.effort}, so it runs at ${used}.`,
        }
      } catch (error) {
        const less = lessThan(options, error)
        if (!less) throw error
        options = less
      }
    }
  }
}
