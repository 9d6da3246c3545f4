import {existsSync, type Stats, statSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {CliError, type Directories, hasCode, validated} from '@terminal221b/contracts'
import type {Config} from '@terminal221b/contracts/records/config'
import validateConfig from '@terminal221b/contracts/validators/config'
import {digestOf} from '../digest.ts'
import {readInputFile} from '../storage/input-file.ts'
import {MAX_JSON_BYTES, parseJson} from '../storage/json-file.ts'

export interface ConfigFile {
  readonly config: Config
  readonly digest: string
}

export const PROJECT_CONFIG = '.terminal221b/config.json'

export const userConfigPath = (directories: Directories): string => join(directories.config, 'config.json')
export const projectConfigPath = (root: string): string => join(root, PROJECT_CONFIG)

/**
 * A CI job's home is often /dev/null or another user's, and then there is no config. One that cannot be read inside
 * a folder that can be seen is an error, since it may hold deny rules.
 */
function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, {throwIfNoEntry: false})
  } catch (error) {
    if (hasCode(error, 'ENOTDIR') || (hasCode(error, 'EACCES') && !existsSync(dirname(dirname(path))))) return undefined
    throw error
  }
}

export function readConfigFile(path: string): ConfigFile | undefined {
  const stats = statsOf(path)
  if (!stats) return undefined
  // A project could ship a link to a device or a pipe, which would never end.
  if (!stats.isFile()) throw new CliError('invalid_config', `${path} is not a regular file.`, ['Replace or remove it.'])
  return parseConfig(readInputFile(path, MAX_JSON_BYTES), path)
}

export function parseConfig(bytes: Uint8Array, path: string): ConfigFile {
  const subject = {name: path, code: 'invalid_config', suggestions: ['Correct or remove that setting.']} as const
  return {config: validated(validateConfig, parseJson(bytes, path, subject.code), subject), digest: digestOf(bytes)}
}
