import {lstatSync, readFileSync, type Stats} from 'node:fs'
import {join} from 'node:path'
import type {ObservedChange} from '@terminal221b/contracts/events/command'
import {digestOf} from '../digest.ts'
import {MB} from '../text/sizes.ts'
import {isSecretFile} from '../workspace/secret-files.ts'

export type Snapshot = ReadonlyMap<string, Stats>

const MAX_HASHED_BYTES = 64 * MB

export function snapshot(root: string, files: readonly string[]): Snapshot {
  const stats = new Map<string, Stats>()
  for (const path of files) {
    const found = lstatSync(join(root, path), {throwIfNoEntry: false})
    if (found) stats.set(path, found)
  }
  return stats
}

/** A command can set a file's modification time back, but not its change time. */
const differs = (a: Stats, b: Stats): boolean => a.ctimeMs !== b.ctimeMs || a.size !== b.size || a.ino !== b.ino

function fileDigest(path: string): {digest?: string} {
  try {
    return {digest: digestOf(readFileSync(path))}
  } catch {
    return {}
  }
}

export function changesBetween(root: string, before: Snapshot, after: Snapshot): ObservedChange[] {
  const changes: ObservedChange[] = []
  let budget = MAX_HASHED_BYTES
  for (const [path, stats] of after) {
    const earlier = before.get(path)
    if (earlier && !differs(earlier, stats)) continue
    // A short secret could be guessed from its digest.
    const hashed = stats.isFile() && stats.size <= budget && !isSecretFile(path)
    if (hashed) budget -= stats.size
    changes.push({path, status: earlier ? 'modified' : 'added', ...(hashed ? fileDigest(join(root, path)) : {})})
  }
  for (const path of before.keys()) if (!after.has(path)) changes.push({path, status: 'deleted'})
  return changes.sort((a, b) => (a.path < b.path ? -1 : 1))
}
