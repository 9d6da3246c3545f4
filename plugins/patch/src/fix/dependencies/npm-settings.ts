// The registry that npm is to use, and keeping its address out of the lock file.
import {join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {groupBy} from '@terminal221b/kit/findings'
import {firstFile} from './settings.ts'

/** All that a project may set. Its other settings could run a program, or send the user's token elsewhere. */
const PROJECT_SETTING =
  /^\s*((@[^:\s]+:)?registry|\/\/\S+:(_authToken|_auth|_password|username)|(legacy|strict)-peer-deps|install-(links|strategy)|before|min-release-age)\s*=/

/** Only the user's own file has variables filled in here. In the project's, npm sees those that the sandbox passes on. */
export function npmrcFor(folder: string, {env, directories, workspace}: RunContext): string {
  const users = firstFile(env.npm_config_userconfig, env.NPM_CONFIG_USERCONFIG, join(directories.home, '.npmrc')) ?? ''
  const projects = firstFile(join(workspace.root, folder, '.npmrc')) ?? ''
  const variables = Object.entries(env).flatMap(([name, value]) => {
    const key = /^npm_config_(.*(?:registry|:_authToken|:_auth))$/i.exec(name)?.[1]
    return key ? `${key.startsWith('//') ? key : key.toLowerCase().replaceAll('_', '-')}=${value}` : []
  })
  return [
    users.replace(/\$\{(\w+)\??\}/g, (whole, name: string) => env[name] ?? whole),
    ...projects.split(/[\r\n]+/).filter((line) => PROJECT_SETTING.test(line)),
    ...variables,
  ].join('\n')
}

/** A registry's address is the part before the package's name. */
const TARBALL = /^(https?:\/\/.*?\/)((?:(@[^/]+)\/)?[^/]+)\/-\/.*\.tgz$/

/** Every `resolved` in a lock file of any version. */
const RESOLVED = /(?<="resolved": *")[^"]+/g

export const hasAddresses = (lockFile: string): boolean =>
  (lockFile.match(RESOLVED) ?? []).some((address) => TARBALL.test(address))

/** Gives each new entry the registry that the lock file had for its package, or its scope, or most packages. */
export function withOwnRegistries(lockFile: string, original: string): string {
  const known = (original.match(RESOLVED) ?? [])
    .map((address) => TARBALL.exec(address)?.slice(1) ?? [])
    .filter(([base]) => base)
  const bases = [...groupBy(known, ([base]) => base)].sort(([, a], [, b]) => b.length - a.length).map(([base]) => base)
  return lockFile.replace(RESOLVED, (address) => {
    const [, base, name, scope] = TARBALL.exec(address) ?? []
    if (!base || bases.includes(base)) return address
    const sibling = known.find((row) => row[1] === name) ?? known.find((row) => scope && row[2] === scope)
    return (sibling?.[0] ?? bases[0] ?? base) + address.slice(base.length)
  })
}
