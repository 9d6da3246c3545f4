import {type Command, counted, lines, oneLine, styled} from '@terminal221b/contracts'
import type {
  CaseStoreRetentionInput,
  CaseStoreRetentionResult,
} from '@terminal221b/contracts/commands/case-store-retention'
import {groupBy} from '@terminal221b/kit/findings'
import {table} from '@terminal221b/kit/terminal'
import {openStore, revisionLabel} from '../store/layout.ts'
import {readManifest} from '../store/manifest.ts'
import {planRetention, purge, recordDefaultPolicy, recordedWindows} from '../store/retention.ts'

export default {
  async run(input, context) {
    const store = openStore(input, context)
    readManifest(store.root)
    if (input.recordDefaultPolicy) await recordDefaultPolicy(store)
    const flags = {
      transient: input.transientDays,
      case_metadata: input.caseMetadataDays,
      local_diff: input.localDiffDays,
    }
    const given = Object.entries(flags).filter(([, days]) => days !== undefined)
    const recorded = given.length > 0 ? undefined : recordedWindows(store)
    const windows = recorded ?? Object.fromEntries(given)
    const plan = input.purge === undefined ? planRetention(store, windows) : await purge(store, windows, input.purge)
    return {
      windowsFrom: given.length > 0 ? 'flags' : recorded ? 'file' : 'none',
      windows,
      ...plan,
      purgeable: plan.purgeable.map(revisionLabel),
      purged: input.purge !== undefined,
    }
  },
  render({windowsFrom, windows, sources, purgeable, token, purged, notices}) {
    const list = `${counted(purgeable.length, 'revision')}${purgeable.length > 0 ? `: ${purgeable.join(', ')}` : ''}`
    if (purged) return lines([[styled('green', 'Purged'), ` ${list}`]])
    const rows = sources.map((row) => [
      row.status,
      revisionLabel(row),
      row.sourceId,
      row.retention,
      `${row.ageDays} d`,
      row.uri,
    ])
    const totals = [...groupBy(sources, ({status}) => status)].map(([status, group]) => `${group.length} ${status}`)
    const policy = Object.entries(windows)
      .map(([name, days]) => `${name} ${counted(days, 'day')}`)
      .join(', ')
    return [
      rows.length > 0 ? [table(['STATUS', 'REVISION', 'SOURCE', 'CLASS', 'AGE', 'URI'], rows), '\n'] : '',
      lines([
        ...notices.map((notice) => `Notice: ${oneLine(notice)}`),
        windowsFrom === 'none'
          ? 'Windows    none, so nothing expires; --record-default-policy sets some'
          : `Windows    ${policy || 'none'} (from ${windowsFrom === 'file' ? 'retention.json' : 'the flags'})`,
        `Sources    ${totals.join(', ') || 'none'}`,
        `Purgeable  ${list}`,
        `Token      ${token}`,
        ...(purgeable.length > 0 ? ['To delete them, run the same command with --purge and the token.'] : []),
      ]),
    ]
  },
} satisfies Command<CaseStoreRetentionInput, CaseStoreRetentionResult>
