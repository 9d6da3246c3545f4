import {join} from 'node:path'
import type {HostView} from './host-view.ts'
import type {Site} from './site.ts'

/**
 * Git will not commit without an author, and `strict` hides the config that names one. So it gets a config that holds
 * the name and address alone. Returns the variable that points to it.
 */
export function lendGitIdentity(view: HostView, scratch: string, site: Site): Record<string, string> {
  const keys = String.raw`^user\.(name|email)$`
  const listing = site.askGit(['-C', site.workspace.root, 'config', '-z', '--get-regexp', keys])
  const settings = [...listing.matchAll(/user\.(\w+)\n([^\0\n]*)\0/g)].map(
    ([, key, value = '']) => `${key} = "${value.replace(/["\\]/g, '\\$&')}"\n`,
  )
  if (settings.length === 0) return {}
  const path = join(scratch, 'gitconfig')
  site.disk.stage(path, `[user]\n${settings.join('')}`)
  view.add({path, access: 'read'})
  return {GIT_CONFIG_GLOBAL: path}
}
