import type {RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {prepareTriage} from '@terminal221b/kit/findings'
import {distinctRows, EXCLUDED, failureOf, outcomeOf, type ScanOptions, within} from '@terminal221b/kit/scanning'
import {authorsOf} from '../history/authors.ts'
import {stillInTree} from '../history/in-tree.ts'
import {type HistoryReport, scanHistory} from '../history/scan-history.ts'
import {withBlobs} from './blob-reader.ts'
import type {Selection} from './selection.ts'

type Part = Pick<HistoryReport, 'findings' | 'skipped'> & {readonly status: ScanResult['scanners'][number]}

const versionOf = ({commit = '', path}: Finding): string => `${commit}:${path}`

/** A rule that is bad or slow fails this part alone, as it does in a scan of files. */
async function withOwnRules({range, blobs}: HistoryReport, options: ScanOptions, context: RunContext): Promise<Part[]> {
  try {
    const rules = await (await import('../user-rules/secret-rules.ts')).loadSecretRules(context)
    if (!rules) return []
    const {scanWithOwnRules} = await import('../history/own-rules.ts')
    const found = await within(options.timeoutMs, context.signal, (signal) =>
      scanWithOwnRules({rules, range, blobs, signal}, context),
    )
    return [{...found, status: {id: 'custom', status: 'ran'}}]
  } catch (error) {
    context.signal.throwIfAborted()
    return [{findings: [], skipped: [], status: failureOf('custom', error).status}]
  }
}

/** The secrets in git's history, triaged like those of the working tree. */
export async function scanCommits(
  context: RunContext,
  {paths, includes, since}: Selection & {readonly since?: string},
  options: ScanOptions,
): Promise<ScanResult> {
  const triage = await prepareTriage(options, context)
  const listsBlobs = triage.hasGitleaksRules || Boolean(context.config.security?.rules?.length)
  let done = 0
  const scanning = within(options.timeoutMs, context.signal, (signal) =>
    scanHistory({since, paths, listsBlobs, signal, progress: (blobsDone) => (done = blobsDone)}, context),
  )
  const ownParts = scanning.then((report) => (listsBlobs ? withOwnRules(report, options, context) : []))
  const outcome = Promise.all([scanning, ownParts]).then(([{skipped, failed}]) =>
    outcomeOf('secrets', {findings: [], skipped, failed}),
  )
  const [report, own, {status}] = await Promise.all([
    scanning,
    ownParts,
    outcome,
    options.watch?.([{id: 'history', done: () => done, outcome}]),
  ])

  const parts: Part[] = [{...report, status}, ...own]
  const found = parts.flatMap(({findings, status: {id}}) =>
    findings.filter(({path}) => includes(path)).map((finding) => ({...finding, scanner: id})),
  )
  const excluded = await context.workspace.ignoredAmong(found.map(({path}) => path))
  const kept = found.filter(({path}) => !excluded.has(path))
  const authors = await authorsOf(new Set(kept.flatMap(({commit}) => commit ?? [])), context)
  const present = await stillInTree(kept, context)
  const blobs = new Map<string, string>()
  const reported = kept.map((each): Finding => {
    const {blob, ...place} = each
    delete place.value
    const authorship = authors.get(place.commit ?? '')
    const finding = {...place, ...authorship, inTree: present.has(each), fingerprint: '', fixable: false}
    blobs.set(versionOf(finding), blob)
    return finding
  })
  const scanners = [...parts.map((part) => part.status), ...triage.failures]
  return {
    ...(await withBlobs(context, (read) => triage(reported, (finding) => read(blobs.get(versionOf(finding)) ?? '')))),
    scanners,
    skipped: distinctRows([
      ...parts.flatMap(({skipped}) => skipped),
      ...report.failed,
      ...Array.from(excluded, (path) => ({path, reason: EXCLUDED})),
    ]),
    stats: report.stats,
    complete: scanners.every((scanner) => scanner.status === 'ran'),
  }
}
