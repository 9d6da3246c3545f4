import type {OpenAI} from 'openai/client'
import {LOOK_UP, tokenLimit} from '../look-up.ts'

interface Loaded {
  readonly models?: readonly {readonly name?: string; readonly context_length?: unknown}[] | null
}

/** Ollama picks a context, often far below the model's own, when it loads a model. Only its own API tells which. */
export async function loadedContext(client: OpenAI, model: string, signal: AbortSignal): Promise<number | undefined> {
  const {models} = await client.get<Loaded>(`${client.baseURL.replace(/\/v1$/, '')}/api/ps`, {...LOOK_UP, signal})
  return tokenLimit(models?.find(({name}) => name === model || name === `${model}:latest`)?.context_length)
}
