import {CliError, reportOf, type TurnResult} from '@terminal221b/contracts'
import {parseModel} from '@terminal221b/kit/config'
import {errorText} from '../sessions/transcript.ts'
import {NO_USAGE} from '../sessions/usage.ts'
import type {Engine} from './engine.ts'
import {Turn} from './loop.ts'

interface Queued {
  readonly id: string
  text: string
  readonly resolve: (result: TurnResult) => void
}

const UNSENT: TurnResult = {ended: 'interrupted', text: '', usage: NO_USAGE, refused: []}

async function takeTurn(prompt: string, engine: Engine, signal: AbortSignal): Promise<TurnResult> {
  const {provider} = parseModel(engine.settings.model)
  if (!engine.context.extensions.ids('runtimes').includes(provider)) return new Turn(engine, signal).run(prompt)
  return (await import('../runtimes/turn.ts')).runtimeTurn(prompt, engine, signal)
}

/** A session does one thing at a time. Prompts wait for their turn; anything else is refused while it is busy. */
export class WorkQueue {
  readonly #engine: Engine
  readonly #queued: Queued[] = []
  #current: {readonly stop: AbortController; readonly done: Promise<unknown>} | undefined
  #count = 0

  constructor(engine: Engine) {
    this.#engine = engine
  }

  async alone<Result>(
    activity: 'model' | 'tools' | 'compacting',
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const {context} = this.#engine
    context.signal.throwIfAborted()
    if (this.#current) throw new CliError('busy', 'The session is at work.', ['Wait for it, or interrupt it first.'])
    const stop = new AbortController()
    const result = Promise.resolve()
      .then(() => work(AbortSignal.any([stop.signal, context.signal])))
      .finally(() => {
        this.#current = undefined
        if (this.#queued.length > 0) this.#startNext()
        else this.#engine.update({activity: 'idle', running: []})
      })
    this.#current = {stop, done: result.catch(() => {})}
    this.#engine.update({activity})
    return result
  }

  send(text: string): Promise<TurnResult> {
    return new Promise((resolve) => {
      this.#queued.push({id: String(++this.#count), text, resolve})
      if (this.#current) this.#announce()
      else this.#startNext()
    })
  }

  requeue(id: string, text?: string): void {
    const queued = this.#queued.find((prompt) => prompt.id === id)
    if (!queued) throw new CliError('stale', 'That prompt is no longer queued.')
    if (text?.trim()) queued.text = text
    else this.#queued.splice(this.#queued.indexOf(queued), 1)[0]?.resolve(UNSENT)
    this.#announce()
  }

  async interrupt(): Promise<string[]> {
    const dropped = this.#queued.splice(0)
    for (const {resolve} of dropped) resolve(UNSENT)
    this.#announce()
    this.#current?.stop.abort(new CliError('interrupted', 'Interrupted.'))
    await this.#current?.done
    return dropped.map(({text}) => text)
  }

  #announce(): void {
    this.#engine.update({queue: this.#queued.map(({id, text}) => ({id, text}))})
  }

  #startNext(): void {
    const next = this.#queued.shift()
    if (!next) return
    const engine = this.#engine
    this.alone('model', (signal) => takeTurn(next.text, engine, signal)).then(next.resolve, (thrown: unknown) => {
      const error = reportOf(thrown)
      const ended = error.code === 'interrupted' ? 'interrupted' : 'failed'
      engine.broadcast.notify(ended === 'failed' ? 'error' : 'warning', errorText(error))
      next.resolve({...UNSENT, ended, error})
      if (!this.#current) this.#startNext()
    })
    this.#announce()
  }
}
