import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, messageOf, validated} from '@terminal221b/contracts'
import type {RetentionRow} from '@terminal221b/contracts/commands/case-store-retention'
import type {SourceRecord} from '@terminal221b/contracts/records/case-bundle'
import type {RetentionWindows} from '@terminal221b/contracts/records/case-retention'
import {digestOf} from '@terminal221b/kit/digest'
import {jsonText, readJsonFile} from '@terminal221b/kit/json'
import {ageInDays} from '../bundle/time.ts'
import {objectPath, revisionLabel, revisionPath, type Store, storeFiles, whileWriting} from './layout.ts'
import {Ledger, type LoggedRevision} from './ledger.ts'
import {appendToLog} from './log.ts'
import {readRevision} from './revisions.ts'
import validatePolicy from '@terminal221b/contracts/validators/case-retention'

const DEFAULT_WINDOWS: RetentionWindows = {transient: 7, case_metadata: 180, local_diff: 180}

export interface RetentionPlan {
  readonly sources: RetentionRow[]
  readonly purgeable: LoggedRevision[]
  readonly token: string
  readonly notices: string[]
}

const policyPath = ({root}: Store): string => join(root, 'retention.json')

export function recordedWindows(store: Store): RetentionWindows | undefined {
  const name = policyPath(store)
  return existsSync(name)
    ? validated(validatePolicy, readJsonFile(name), {name, code: 'invalid_input'}).windows
    : undefined
}

export function recordDefaultPolicy(store: Store): Promise<void> {
  return whileWriting(store, () => {
    const action = existsSync(policyPath(store)) ? 'retention-policy-replaced' : 'retention-policy-recorded'
    storeFiles(store).replace(
      policyPath(store),
      jsonText({version: 1, note: 'The default policy.', windows: DEFAULT_WINDOWS}),
    )
    appendToLog(store, {
      action,
      detail: Object.entries(DEFAULT_WINDOWS)
        .map((pair) => pair.join(' '))
        .join(', '),
    })
  })
}

function statusOf(
  {retention}: SourceRecord,
  ageDays: number,
  windows: RetentionWindows,
  isNewest: boolean,
): RetentionRow['status'] {
  const window = windows[retention]
  if (retention === 'operator_archive') return 'never-expires'
  if (window === undefined) return 'unconfigured'
  if (ageDays <= window) return 'within-window'
  return isNewest ? 'past-window-newest-revision' : 'past-window'
}

export function planRetention(store: Store, windows: RetentionWindows, ledger = new Ledger(store)): RetentionPlan {
  const now = store.now()
  const sources: RetentionRow[] = []
  const notices: string[] = []
  const expired: {logged: LoggedRevision; archived: string[]}[] = []
  const keptArchives = new Set<string>()

  for (const [entry, revisions] of ledger.entries()) {
    const firstExpired = expired.length
    for (const logged of revisions) {
      const isNewest = logged === revisions.at(-1)
      let cited: SourceRecord[]
      try {
        cited = readRevision(store, logged).sources
      } catch (error) {
        // The older revisions may now be the only good ones.
        if (isNewest) expired.length = firstExpired
        notices.push(`${messageOf(error)} ${isNewest ? `No revision of ${entry} is purged.` : 'It is left alone.'}`)
        continue
      }
      let isExpired = false
      for (const source of cited) {
        const {sourceId, retention, uri} = source
        const ageDays = ageInDays(source.observedAt, now)
        const status = statusOf(source, ageDays, windows, isNewest)
        isExpired ||= status === 'past-window'
        sources.push({status, entry, revision: logged.revision, sourceId, retention, ageDays, uri})
      }
      const archived = cited
        .filter(({retention}) => retention === 'operator_archive')
        .map(({sourceId, contentDigest}) => contentDigest + sourceId)
      if (isExpired) expired.push({logged, archived})
      else archived.forEach((key) => keptArchives.add(key))
    }
  }

  const purgeable = ledger.unfinishedPurges()
  for (const one of purgeable)
    notices.push(`The purge of ${revisionLabel(one)} was interrupted. The next purge finishes it.`)
  // Newest first, so that of several revisions with the same archived source only the newest has to stay.
  for (const {logged, archived} of expired.reverse()) {
    if (archived.every((key) => keptArchives.has(key))) purgeable.push(logged)
    else {
      archived.forEach((key) => keptArchives.add(key))
      notices.push(`${revisionLabel(logged)} stays: no kept revision has one of its operator_archive sources.`)
    }
  }
  purgeable.sort((a, b) => (revisionLabel(a) < revisionLabel(b) ? -1 : 1))
  return {sources, purgeable, token: digestOf(purgeable.map(revisionLabel).join('\n')), notices}
}

/** Deletes what the plan with this token lists. Each step can be interrupted, and the next purge then finishes it. */
export function purge(store: Store, windows: RetentionWindows, token: string): Promise<RetentionPlan> {
  return whileWriting(store, () => {
    const ledger = new Ledger(store)
    const plan = planRetention(store, windows, ledger)
    if (plan.purgeable.length === 0)
      throw new CliError('refused', 'No revision is purgeable, so nothing was deleted.', [
        'Give the same window flags as for the report.',
      ])
    if (plan.token !== token) {
      throw new CliError(
        'stale',
        'That is not the token of the revisions that are purgeable now, so nothing was deleted.',
        ['Run the command without --purge, read the list, and use the token under it.'],
      )
    }
    for (const logged of plan.purgeable) {
      const {entry, revision, digest} = logged
      if (ledger.kept.delete(revisionLabel(logged)))
        appendToLog(store, {action: 'purge', entry, revision, bundleDigest: digest})
      storeFiles(store).remove(revisionPath(store, logged))
    }
    const inUse = ledger.keptDigests()
    for (const {digest} of plan.purgeable) if (!inUse.has(digest)) storeFiles(store).remove(objectPath(store, digest))
    return plan
  })
}
