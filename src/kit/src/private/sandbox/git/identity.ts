import type {Stage} from '../backend.ts'
import {type Additions, NO_ADDITIONS} from '../host-view.ts'
import type {CommandHost} from '../command-host.ts'

/**
 * Git will not commit without an author, and `strict` hides the config that names one. So it gets a config that holds
 * the name and address alone.
 */
export async function lendGitIdentity(stage: Stage, host: CommandHost): Promise<Additions> {
  const keys = String.raw`^user\.(name|email)$`
  const listing = await host.askGit(['-C', host.workspace.root, 'config', '-z', '--get-regexp', keys])
  const settings = [...listing.matchAll(/user\.(\w+)\n([^\0\n]*)\0/g)].map(
    ([, key, value = '']) => `${key} = "${value.replace(/["\\]/g, '\\$&')}"\n`,
  )
  if (settings.length === 0) return NO_ADDITIONS
  const path = stage('gitconfig', `[user]\n${settings.join('')}`)
  return {layers: [{path, access: 'read'}], env: {GIT_CONFIG_GLOBAL: path}}
}
