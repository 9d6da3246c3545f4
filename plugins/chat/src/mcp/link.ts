import type {Transport} from '@modelcontextprotocol/client'
import {CliError, type RunContext} from '@terminal221b/contracts'
import {MB} from '@terminal221b/kit/text'

export const MAX_MESSAGE_BYTES = 16 * MB

/** One way to a server. */
export interface Link {
  readonly transport: Transport
  /** Resolves once nothing of the server is left on our side. */
  end(): Promise<void>
}

/** Told why, when a link finds that its server is gone. */
export type OnLost = (reason: CliError) => void

/** Fills in `${workspace}` and `${VARIABLE}`. A variable is taken for a secret, and its value joins `secrets`. */
export function expanded(
  values: Readonly<Record<string, string>> = {},
  {env, workspace}: RunContext,
  secrets: Set<string>,
): Record<string, string> {
  const valueOf = (_: string, name: string): string => {
    if (name === 'workspace') return workspace.root
    const value = env[name]
    if (value === undefined) throw new CliError('invalid_config', `The variable ${name} is not set.`)
    if (!value.startsWith('/')) secrets.add(value)
    return value
  }
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, text.replace(/\$\{(\w+)\}/g, valueOf)]))
}
