import type {RunContext} from '@terminal221b/contracts'
import type {InterfaceConfig} from '@terminal221b/contracts/config/interface'
import {readConfigFile, userConfigPath} from '@terminal221b/kit/config'
import {jsonText} from '@terminal221b/kit/json'
import {withLock, writePrivateFile} from '@terminal221b/kit/storage'

/** From the user's config alone: they are needed before the project's can be offered for trust. */
export function readPreferences({directories}: RunContext): Required<InterfaceConfig> {
  return {theme: 'auto', bell: true, ...readConfigFile(userConfigPath(directories))?.config.interface}
}

export async function savePreferences(change: InterfaceConfig, {directories, signal}: RunContext): Promise<void> {
  const path = userConfigPath(directories)
  await withLock(`${path}.lock`, {name: path, signal}, () => {
    const config = readConfigFile(path)?.config ?? {version: 1}
    writePrivateFile(path, jsonText({...config, interface: {...config.interface, ...change}}))
  })
}
