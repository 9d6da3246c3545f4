import type {Access, RunContext} from '@terminal221b/contracts'
import type {PolicyConfig} from '@terminal221b/contracts/config/policy'
import {changeUserConfig} from '../config/change.ts'
import {unionOf} from './grants.ts'

export function withRules(policy: PolicyConfig, workspace: string, rules: readonly string[]): PolicyConfig {
  const all = [...new Set([...(policy.workspaces?.[workspace] ?? []), ...rules])]
  return {...policy, workspaces: {...policy.workspaces, [workspace]: all}}
}

/** In the user's config, where they can be read and removed, and for this workspace alone. */
export function saveRules(rules: readonly string[], context: RunContext): Promise<void> {
  return changeUserConfig(context, (config) => ({
    ...config,
    policy: withRules(config.policy ?? {}, context.workspace.root, rules),
  }))
}

export function saveGrant(access: Access, context: RunContext): Promise<void> {
  const {root} = context.workspace
  return changeUserConfig(context, (config) => {
    const {sandbox = {}} = config
    const all = unionOf([sandbox.workspaces?.[root] ?? {}, access])
    const granted = Object.fromEntries(Object.entries(all).filter(([, list]) => list.length > 0))
    return {...config, sandbox: {...sandbox, workspaces: {...sandbox.workspaces, [root]: granted}}}
  })
}
