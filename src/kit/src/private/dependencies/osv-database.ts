// Where OSV-Scanner's advisories are kept: an archive for each ecosystem, in the program's own cache.
import {statSync} from 'node:fs'
import {join, resolve} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'

export const UPDATE_COMMAND = 'terminal221b security update-database'
export const STALE_DAYS = 7
/** Later versions of the program use the second. */
export const CACHE_NAMES = ['osv-scanner', 'osv-scalibr'] as const

const DAY_MS = 86_400_000

export interface Archive {
  readonly path: string
  readonly fetched: Date
  readonly days: number
}

function cacheOf({env, directories: {home}}: RunContext): string {
  if (env.OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY) return resolve(env.OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY)
  if (process.platform === 'darwin') return join(home, 'Library/Caches')
  return resolve(env.LOCALAPPDATA || env.XDG_CACHE_HOME || join(home, '.cache'))
}

export function archivePath(ecosystem: string, context: RunContext, name: string = CACHE_NAMES[0]): string {
  return join(cacheOf(context), name, ecosystem, 'all.zip')
}

/** The newest that there is. */
export function archiveOf(ecosystem: string, context: RunContext): Archive | undefined {
  const archives = CACHE_NAMES.flatMap((name) => {
    const path = archivePath(ecosystem, context, name)
    const fetched = statSync(path, {throwIfNoEntry: false})?.mtime // t221b:allow: an ecosystem of our own list
    return fetched ? [{path, fetched, days: Math.floor((Date.now() - fetched.getTime()) / DAY_MS)}] : []
  })
  return archives.sort((a, b) => b.fetched.getTime() - a.fetched.getTime())[0]
}
