import {createHash} from 'node:crypto'
import {createRequire} from 'node:module'
import type {RunContext} from '@terminal221b/contracts'
import type {Finding, FindingKind} from '@terminal221b/contracts/records/finding'
import type {ScannerStatus, ScanResult, Suppressor} from '@terminal221b/contracts/records/scan-result'
import {GITLEAKS_CONFIG, hasGitleaksConfig} from '../secrets/custom/gitleaks/file.ts'
import {isAllowedByComment} from './allow-comments.ts'
import {type BaselineMatch, baselineMatcher} from './baseline-match.ts'
import {readBaseline} from './baseline.ts'
import {type Excerpt, type OpenSource, readExcerpts} from './excerpts.ts'
import {createFingerprinter} from './fingerprint.ts'
import type {GitleaksAllowlists} from './gitleaks-allowlists.ts'
import {readGitleaksIgnore} from './gitleaks-ignore.ts'
import {mergeFindings} from './merge.ts'
import {byPlace, groupBy} from './order.ts'
import {isBundled} from './scanners.ts'
import {scrubbed} from './scrub.ts'

export interface TriageOptions {
  /** False reports what allow comments, the baseline, `.gitleaksignore` and `.gitleaks.toml` would hide. */
  readonly suppress?: boolean
  readonly only?: FindingKind
  /** A baseline file to use in place of the workspace's own, or false for none. */
  readonly baseline?: string | false
  /** Is told of each finding, hidden or not, while its source can still be opened. */
  readonly observe?: (seen: ObservedFinding) => Promise<void> | void
}

export interface ObservedFinding {
  /** The very object that the result will hold. */
  readonly finding: Finding
  readonly excerpt: Excerpt
  readonly open: OpenSource
  readonly inBaseline?: BaselineMatch
}

/** Turns what the scanners reported, in the scanners' order, into what the user is told. */
export interface Triage {
  (reported: readonly Finding[], open: OpenSource): Promise<Pick<ScanResult, 'findings' | 'suppressed' | 'notes'>>
  readonly hasGitleaksRules: boolean
  /** For the result's `scanners`: rules in `.gitleaks.toml` that cannot run leave a scan incomplete. */
  readonly failures: readonly ScannerStatus[]
}

/** Every plugin inlines this module, but only the kit's package holds the TOML parser and regex engine for it. */
async function readAllowlists({workspace, extensions}: RunContext): Promise<GitleaksAllowlists | undefined> {
  if (!(await hasGitleaksConfig(workspace))) return undefined
  const fromKit = createRequire(extensions.origin('runs', 'kit').url)
  return (fromKit('#gitleaks-allowlists') as typeof import('./gitleaks-allowlists.ts')).readAllowlists(workspace)
}

/** Is handed each finding of a scan, and gives those that hold one secret the same label. The digests stay in here. */
function repeatLabeller(): (finding: Finding, excerpt: Excerpt) => void {
  const firstByDigest = new Map<string, Finding>()
  return (finding, {match, rest}) => {
    // Without columns the match is a whole line, which may hold any number of values.
    if (finding.kind !== 'secret' || !finding.endColumn || match === '') return
    const value = [match, ...rest].map((line) => line.trim()).join('\n')
    const digest = createHash('sha256').update(value).digest('base64')
    const first = firstByDigest.get(digest)
    if (!first) return void firstByDigest.set(digest, finding)
    // Two passwords that stood on one line in turn have one fingerprint.
    finding.sameValue = first.sameValue ??= [first.fingerprint, first.commit ?? []].flat().join('@')
  }
}

/** One file's findings, fingerprinted, each with its excerpt. */
async function identify(reported: Finding[], open: OpenSource, context: RunContext): Promise<Map<Finding, Excerpt>> {
  const excerpts = await readExcerpts(reported.toSorted(byPlace), open)
  const fingerprintOf = createFingerprinter()
  const excerptOf = new Map<Finding, Excerpt>()
  for (const [given, excerpt] of excerpts) {
    const safe = isBundled(context, given.scanner)
      ? given
      : scrubbed(given, excerpt, (text) => context.outbound.redact(text).text)
    const finding = {...safe, fingerprint: fingerprintOf(safe, excerpt)}
    excerptOf.set(finding, excerpt)
  }
  return excerptOf
}

/** One finding for each problem. The scanners count in the order in which they reported. */
function merged(identified: ReadonlyMap<Finding, Excerpt>, reported: readonly Finding[]): [Finding, Excerpt][] {
  const byScanner = new Map(reported.map(({scanner}): [string, Finding[]] => [scanner, []]))
  for (const finding of identified.keys()) byScanner.get(finding.scanner)?.push(finding)
  const kept = new Set(mergeFindings([...byScanner.values()]))
  return [...identified].filter(([finding]) => kept.has(finding))
}

/** Reads the baseline at once, so that a broken one is reported before a long scan and not after it. */
export async function prepareTriage(options: TriageOptions, context: RunContext): Promise<Triage> {
  const {suppress = true, baseline: file} = options
  const matchInBaseline =
    suppress && file !== false ? baselineMatcher(await readBaseline(context, file), file, context) : undefined
  const isGitleaksIgnored = suppress ? await readGitleaksIgnore(context) : undefined
  const gitleaks = (options.only ?? 'secret') === 'secret' ? await readAllowlists(context) : undefined

  const judge = async (
    seen: ObservedFinding,
    isAllowlisted: boolean,
  ): Promise<{by?: Suppressor; inBaseline?: BaselineMatch}> => {
    const {finding, excerpt, open} = seen
    if (suppress && isAllowedByComment(finding, excerpt)) return {by: 'comment'}
    if (isAllowlisted) return {by: 'gitleaks-config'}
    const inBaseline = await matchInBaseline?.(finding, excerpt, open)
    if (inBaseline && !inBaseline.reopened) return {by: 'baseline', inBaseline}
    return {by: (await isGitleaksIgnored?.(finding, excerpt)) ? 'gitleaksignore' : undefined, inBaseline}
  }

  const labelRepeat = repeatLabeller()
  const triage = async (reported: readonly Finding[], open: OpenSource): ReturnType<Triage> => {
    const findings: Finding[] = []
    const suppressed: ScanResult['suppressed'] = []
    for (const inOneFile of groupBy(reported, ({commit = '', path}) => `${commit}:${path}`).values()) {
      context.signal.throwIfAborted()
      const identified = await identify(inOneFile, open, context)
      const problems = merged(identified, inOneFile)
      const allowlisted = suppress ? gitleaks?.allowedAmong(identified) : undefined
      for (const [finding, excerpt] of problems) {
        const {by, inBaseline} = await judge({finding, excerpt, open}, allowlisted?.has(finding) === true)
        if (inBaseline?.reopened) finding.reopened = inBaseline.reopened
        if (!by) labelRepeat(finding, excerpt)
        await options.observe?.({finding, excerpt, open, inBaseline})
        if (by) suppressed.push({finding, by})
        else findings.push(finding)
      }
    }
    return {
      findings: findings.sort(byPlace),
      suppressed: suppressed.sort((a, b) => byPlace(a.finding, b.finding)),
      ...(gitleaks?.notes.size && {notes: [...gitleaks.notes]}),
    }
  }
  const reason = gitleaks?.problems.join(' ')
  return Object.assign(triage, {
    hasGitleaksRules: gitleaks?.hasRules === true,
    failures: reason ? [{id: GITLEAKS_CONFIG, status: 'failed' as const, reason}] : [],
  })
}
