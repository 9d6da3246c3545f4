import type {Environment} from './environment.ts'
import {CliError} from './errors.ts'

export const PROFILE_VARIABLE = 'TERMINAL221B_PROFILE'
export const PROFILE_SUMMARY = 'Use the separate config and state of this profile.'

/** In lower case, since some file systems would take `Work` and `work` for one folder. */
const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,47}$/

/** Undefined for the usual folders, which `default` also names. */
export function profileOf(env: Environment): string | undefined {
  const name = env[PROFILE_VARIABLE]
  if (!name || name === 'default') return undefined
  if (PROFILE_NAME.test(name)) return name
  throw new CliError('usage', `"${name}" cannot name a profile (--profile, or ${PROFILE_VARIABLE}).`, [
    'Use 1 to 48 of a-z, 0-9, - and _, starting with a letter or digit.',
  ])
}

/** How a command that is suggested to the user must start if it is to find the same state. */
export function programFor(env: Environment): string {
  const profile = profileOf(env)
  return profile ? `terminal221b --profile ${profile}` : 'terminal221b'
}
