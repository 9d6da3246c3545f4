import type {ReportedFinding} from '@terminal221b/contracts'
import type {SearchTarget} from './in-tree.ts'

/** It lacks a `commit` only where a tag points straight at a blob or a tree. Its value never leaves the scan. */
export type HistoryFinding = ReportedFinding & SearchTarget & {readonly blob: string}

/**
 * A secret that stays in a file through many commits is one finding, at the commit that brought it in. The function
 * takes the secrets of each version of a file, oldest first, and gives those that are new to its path.
 */
export function firstSightings(): <Secret>(
  path: string,
  secrets: readonly Secret[],
  valueOf: (secret: Secret) => string,
) => Secret[] {
  const seen = new Set<string>()
  return (path, secrets, valueOf) => {
    const copies = new Map<string, number>()
    return secrets.filter((secret) => {
      const value = valueOf(secret)
      const copy = (copies.get(value) ?? 0) + 1
      copies.set(value, copy)
      const identity = `${path}\0${copy}\0${value}`
      return !seen.has(identity) && seen.add(identity)
    })
  }
}
