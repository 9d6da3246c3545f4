import {existsSync} from 'node:fs'
import {CliError, nearest} from '@terminal221b/contracts'
import {groupBy} from '@terminal221b/kit/findings'
import {isSafeName} from '../bundle/names.ts'
import {objectPath, revisionLabel, type RevisionName, revisionPath, type Store} from './layout.ts'
import {type LogLine, readLog} from './log.ts'

const SEAL_PREFIX = 'seal '

/** A seal goes in the `detail` of its put line: it is then stored in the same step as the digest, and chained with it. */
export const sealDetail = (seal: string): string => SEAL_PREFIX + seal

export function sealIn(detail: string | undefined): string | undefined {
  return detail?.startsWith(SEAL_PREFIX) ? detail.slice(SEAL_PREFIX.length) : undefined
}

export interface LoggedRevision extends RevisionName {
  readonly digest: string
  readonly at: string
  readonly seal?: string
  /** Of its put line. */
  readonly line: number
}

/** What the log says that the store holds. */
export class Ledger {
  readonly lines: LogLine[]
  readonly kept = new Map<string, LoggedRevision>()
  readonly purged = new Map<string, LoggedRevision>()
  /** The line at which each key was revoked. */
  readonly revocations = new Map<string, number>()
  readonly problems: string[] = []
  readonly #store: Store

  constructor(store: Store) {
    this.#store = store
    this.lines = readLog(store)
    for (const line of this.lines) this.#apply(line)
  }

  #apply({number: line, transition}: LogLine): void {
    if (!transition) return
    const {action, at, detail, entry, revision, bundleDigest: digest} = transition
    if (action === 'revoke' && detail !== undefined) this.revocations.set(detail, line)
    if (action !== 'put' && action !== 'purge') return
    // The name becomes a path that a purge deletes.
    if (entry === undefined || !isSafeName(entry) || revision === undefined || (action === 'put' && !digest)) {
      this.problems.push(`Log line ${line} is a ${action} that names no valid revision.`)
      return
    }
    const label = revisionLabel({entry, revision})
    const earlier = this.kept.get(label)
    if (action === 'put' && digest) {
      if (earlier) this.problems.push(`${label} was stored twice, at log lines ${earlier.line} and ${line}.`)
      this.kept.set(label, {entry, revision, digest, at, seal: sealIn(detail), line})
      this.purged.delete(label)
    } else if (earlier) {
      this.kept.delete(label)
      this.purged.set(label, earlier)
    }
  }

  /** By name, each entry's revisions oldest first. */
  entries(): Map<string, LoggedRevision[]> {
    const ordered = [...this.kept.values()].sort((a, b) =>
      a.entry === b.entry ? a.revision - b.revision : a.entry < b.entry ? -1 : 1,
    )
    return groupBy(ordered, ({entry}) => entry)
  }

  /** The newest, if no number is given. */
  find(entry: string, revision?: number): LoggedRevision {
    const entries = this.entries()
    const revisions = entries.get(entry) ?? []
    const found = revisions.findLast((one) => one.revision === (revision ?? one.revision))
    if (found) return found
    if (revision === undefined || revisions.length === 0) {
      const meant = nearest(entry, [...entries.keys()])
      throw new CliError('not_found', `The store has no entry ${JSON.stringify(entry)}.`, [
        meant ? `Did you mean ${meant}?` : 'See: terminal221b case store list',
      ])
    }
    const label = revisionLabel({entry, revision})
    throw new CliError(
      'not_found',
      this.purged.has(label) ? `${label} was purged.` : `The log vouches for no ${label}.`,
      [`See: terminal221b case store log ${entry}`],
    )
  }

  keptDigests(): Set<string> {
    return new Set([...this.kept.values()].map(({digest}) => digest))
  }

  /** Revisions whose purge was logged and then interrupted, so that their bytes are still here. */
  unfinishedPurges(): LoggedRevision[] {
    const inUse = this.keptDigests()
    return [...this.purged.values()].filter(
      (one) =>
        existsSync(revisionPath(this.#store, one)) ||
        (!inUse.has(one.digest) && existsSync(objectPath(this.#store, one.digest))),
    )
  }
}
