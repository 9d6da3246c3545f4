import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {UNDO_STORE} from '@terminal221b/contracts'
import {stateFiles} from './confined-folder.ts'
import {orUndefined} from './disk.ts'

/**
 * The changes to a large file share one copy of it in the undo store, its base. Each change claims the base with an
 * empty file named CHANGE.BASE, so a listing is enough to tell which are still needed.
 */
export const BASE_PREFIX = 'base-'

/** The change and the base that a file in the store ties together, if it is a claim. */
export function claimIn(name: string): {stem: string; base: string} | undefined {
  const [stem = '', base] = name.split('.')
  return base?.startsWith(BASE_PREFIX) ? {stem, base} : undefined
}

/** Marks the names of the files of a change that a command made. */
export const BY_COMMAND = '-command-'

/** Removes what is kept of a session's commands, which only a rewind needs. */
export function dropCommandChanges(state: string, sessionId: string): void {
  const folder = join(state, UNDO_STORE)
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!name.includes(BY_COMMAND) || !name.endsWith('.json')) continue
    const path = join(folder, name)
    const owner = orUndefined(() => (JSON.parse(readFileSync(path, 'utf8')) as {sessionId: string}).sessionId)
    if (owner !== sessionId) continue
    for (const file of [path.replace(/json$/, 'contents'), path]) stateFiles({state}).remove(file)
  }
  sweepBases(state)
}

/** Removes the bases that no change needs any more. */
export function sweepBases(state: string): void {
  const folder = join(state, UNDO_STORE)
  const names = new Set(existsSync(folder) ? readdirSync(folder) : [])
  const needed = new Set<string>()
  for (const name of names) {
    const claim = claimIn(name)
    if (claim && names.has(`${claim.stem}.contents`)) needed.add(claim.base)
    else if (claim) stateFiles({state}).remove(join(folder, name))
  }
  for (const name of names) {
    if (name.startsWith(BASE_PREFIX) && !needed.has(name)) stateFiles({state}).remove(join(folder, name))
  }
}
