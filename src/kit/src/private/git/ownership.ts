// Git refuses a checkout that another user owns, as is usual in a container, unless safe.directory names it.
import type {Environment} from '@terminal221b/contracts'
import {decodeText} from '../text/decode.ts'

const KEY = 'safe.directory'
/** A word as git quotes it: in single quotes, which close around an escaped `'` or `!`. */
const QUOTED = String.raw`'[^']*'(?:\\['!]'[^']*')*`
/** `'key'='value'`, or the older `'key=value'`. */
const PARAMETER = new RegExp(`(${QUOTED})(=(?:${QUOTED})?)?`, 'g')

const unquoted = (word: string): string => word.slice(1, -1).replace(/'\\(['!])'/g, '$1')
const quoted = (text: string): string => `'${text.replace(/['!]/g, "'\\$&'")}'`

/** As `key=value`, in the order in which git reads them. */
function* settingsIn(env: Environment): Generator<string> {
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${index}`]; index++) {
    yield `${env[`GIT_CONFIG_KEY_${index}`]}=${env[`GIT_CONFIG_VALUE_${index}`] ?? ''}`
  }
  for (const [, key = '', value] of env.GIT_CONFIG_PARAMETERS?.matchAll(PARAMETER) ?? []) {
    yield unquoted(key) + (value ? `=${unquoted(value.slice(1))}` : '')
  }
}

/** Of the settings in git's variables, only safe.directory. Any other could make git run a program. */
export function safeDirectorySettings(env: Environment): string[] {
  return [...settingsIn(env)].filter((setting) => setting.toLowerCase().startsWith(`${KEY}=`))
}

export function safeDirectoryEnvironment(env: Environment): Environment {
  const kept = safeDirectorySettings(env)
  return kept.length > 0 ? {GIT_CONFIG_PARAMETERS: kept.map(quoted).join(' ')} : {}
}

/** Why git would not work in a folder, in one line, and what to do: `otherwise`, unless the owner is the reason. */
export function refusalOf(stderr: Uint8Array, otherwise: string): {cause: string; fix: string} {
  const said = decodeText(stderr).trim()
  const cause = (/^fatal: (.*)/m.exec(said)?.[1] ?? said).replace(/\.$/, '')
  const [command] = /git config --global --add safe\.directory .*/.exec(said) ?? []
  return {cause, fix: command ? `Another user owns this checkout. If you trust it, run: ${command}` : otherwise}
}
