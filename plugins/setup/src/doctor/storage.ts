import {accessSync, constants, existsSync, statSync} from 'node:fs'
import {dirname} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import {userConfigPath} from '@terminal221b/kit/config'
import {credentialsPath} from '@terminal221b/kit/credentials'
import {ok, problem, type Verdict} from './checkup.ts'

const ANY_ACCESS = 0o077
const WRITE_ACCESS = 0o022

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)))

export function checkStorage({directories, extensions}: RunContext): Verdict {
  const {state, data, config} = directories
  for (const folder of [state, data, config]) accessSync(nearestExisting(folder), constants.W_OK)
  if (process.platform === 'win32') return ok('Writable. Who else can read it is not checked on Windows.')

  const having = (bits: number, paths: string[]): string[] =>
    paths.filter((path) => (statSync(path, {throwIfNoEntry: false})?.mode ?? 0) & bits)
  // Whoever can change the config or the plugins can run code as the user.
  const exposed = [
    ...having(ANY_ACCESS, [state, data, credentialsPath(directories)]),
    ...having(WRITE_ACCESS, [config, userConfigPath(directories), extensions.installation.pluginsFolder]),
  ]
  return exposed.length === 0
    ? ok(`Private to you: ${state}`)
    : problem(
        `Other users have access to ${exposed.join(', ')}.`,
        `Run: chmod go-rwx ${exposed.map(shellQuoted).join(' ')}`,
      )
}
