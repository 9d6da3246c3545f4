import type {RunContext} from '@terminal221b/contracts'
import type {Config} from '@terminal221b/contracts/records/config'
import {ConfinedFolder} from '../storage/confined-folder.ts'
import {jsonText} from '../storage/json-file.ts'
import {readConfigFile, userConfigPath} from './files.ts'

type Context = Pick<RunContext, 'directories' | 'signal'>

/** Runs `work` while no other process changes a config, and gives it the way to save the user's. */
export function withConfigLock<T>(
  {directories, signal}: Context,
  name: string,
  work: (save: (config: object) => void) => T,
): Promise<T> {
  const files = new ConfinedFolder(directories.config)
  const path = userConfigPath(directories)
  return files.withLock(`${path}.lock`, {name, signal}, () => work((config) => files.replace(path, jsonText(config))))
}

export function changeUserConfig(context: Context, change: (config: Config) => Config): Promise<void> {
  const path = userConfigPath(context.directories)
  return withConfigLock(context, path, (save) => save(change(readConfigFile(path)?.config ?? {version: 1})))
}
