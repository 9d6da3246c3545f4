import type {RunContext} from '@terminal221b/contracts'
import type {PolicyConfig} from '@terminal221b/contracts/config/policy'
import {readConfigFile, userConfigPath} from '../config/files.ts'
import {writePrivateFile} from '../storage/atomic-write.ts'
import {jsonText} from '../storage/json-file.ts'
import {withLock} from '../storage/lock.ts'

export function withRules(policy: PolicyConfig, workspace: string, rules: readonly string[]): PolicyConfig {
  const all = [...new Set([...(policy.workspaces?.[workspace] ?? []), ...rules])]
  return {...policy, workspaces: {...policy.workspaces, [workspace]: all}}
}

/** In the user's config, where they can be read and removed, and for this workspace alone. */
export async function saveRules(rules: readonly string[], {directories, workspace, signal}: RunContext): Promise<void> {
  const path = userConfigPath(directories)
  await withLock(`${path}.lock`, {name: path, signal}, () => {
    const config = readConfigFile(path)?.config ?? {version: 1}
    writePrivateFile(path, jsonText({...config, policy: withRules(config.policy ?? {}, workspace.root, rules)}))
  })
}
