import {readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import type {Environment, RunContext} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'

/** The text of the first of these that is a file. */
export function firstFile(...paths: (string | undefined)[]): string | undefined {
  const found = paths.find((path) => path && statSync(path, {throwIfNoEntry: false})?.isFile())
  return found && decodeText(readFileSync(found))
}

export function variablesLike(pattern: RegExp, {env}: RunContext): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => pattern.test(name)))
}

/** Where a program that follows the platform's custom keeps a file of settings. */
export function configPaths(name: string, {env, directories: {home}}: RunContext): string[] {
  return [join(env.XDG_CONFIG_HOME || join(home, '.config'), name), join(home, 'Library/Application Support', name)]
}

export const netrcOf = ({env, directories}: RunContext): string | undefined =>
  firstFile(env.NETRC, join(directories.home, '.netrc'))
