import {setImmediate} from 'node:timers/promises'
import {setFlagsFromString} from 'node:v8'
import {counted, grouped, hasCode, type RunContext, type Skipped} from '@terminal221b/contracts'
import type {ScannerStatus, ScanResult} from '@terminal221b/contracts/records/scan-result'
import {byPlace, prepareTriage, type ObservedFinding, type Triage} from '@terminal221b/kit/findings'
import {
  distinctRows,
  EXCLUDED,
  failureOf,
  outcomeOf,
  type ScanOptions,
  within,
  withNotes,
} from '@terminal221b/kit/scanning'
import {decodeText, KB, MB} from '@terminal221b/kit/text'
import {rootExclusions} from '@terminal221b/kit/workspace'
import {asUtf8, type Chunks} from './chunks.ts'
import {WINDOW_BYTES} from './content-scan.ts'
import {DiffSections} from './diff-sections.ts'
import {textWith} from './fragments.ts'
import type {OwnRules} from './own-rules.ts'
import {TextScan} from './text-scan.ts'
import {isDiff, likelyName} from './unnamed-text.ts'

/** Enough to tell what a stream holds. */
export const HEAD_BYTES = 16 * KB
const BUSY_MS = 40
/** As much of a file as `security show` and review comments take. */
const MAX_OBSERVED_BYTES = 16 * MB
/** An image has tens of thousands of binary files. */
const MAX_LISTED = 1000
const HEAP_GROWTH = '--semi-space-growth-factor'
const USUAL_HEAP_GROWTH = 2

export interface Source {
  /** As the report names it. */
  readonly path: string
  /** The path that rules go by, in which an archive is a folder. Without it, the content decides. */
  readonly readAs?: string
  /** The outermost archive that it is in. */
  readonly archive?: string
}

/** Scans and triages texts that are no files, one after another: standard input, and the members of archives. */
export class StreamScan {
  readonly #triage: Triage
  readonly #ownRules: OwnRules | undefined
  readonly #isExcluded: (path: string) => boolean
  readonly #window = Buffer.allocUnsafeSlow(WINDOW_BYTES)
  /** The text that is being scanned, if an observer may want all of it. */
  readonly #observed: Uint8Array[] | undefined
  readonly #triaged: Awaited<ReturnType<Triage>>[] = []
  readonly #listed: Skipped[] = []
  readonly #failed: Skipped[] = []
  readonly #counts = new Map<string, number>()
  readonly #stats = {files: 0, bytes: 0}
  #signal: AbortSignal
  #pauseAt = 0

  /** What was found before the time was up is kept. */
  static async run(
    options: ScanOptions,
    context: RunContext,
    feed: (scan: StreamScan, signal: AbortSignal) => Promise<void>,
  ): Promise<ScanResult> {
    const scan = await StreamScan.#start(options, context)
    // Buffers are freed only when the young heap is collected, so one that grew would hold 50 MB more.
    setFlagsFromString(`${HEAP_GROWTH}=1`)
    try {
      await within(options.timeoutMs, context.signal, (signal) => feed(scan, (scan.#signal = signal)))
      return await scan.#result(outcomeOf('secrets', {findings: [], skipped: [], failed: scan.#failed}).status)
    } catch (error) {
      if (!hasCode(error, 'timeout')) throw error
      return await scan.#result(failureOf('secrets', error).status)
    } finally {
      setFlagsFromString(`${HEAP_GROWTH}=${USUAL_HEAP_GROWTH}`)
    }
  }

  static async #start(options: ScanOptions, context: RunContext): Promise<StreamScan> {
    const {observe} = options
    const observed: Uint8Array[] = []
    const withWholeText = observe && ((seen: ObservedFinding) => observe({...seen, open: () => observed}))
    const triage = await prepareTriage({...options, observe: withWholeText}, context)
    const hasOwnRules = triage.hasGitleaksRules || Boolean(context.config.security?.rules?.length)
    const ownRules = hasOwnRules ? await (await import('./own-rules.ts')).OwnRules.load(context) : undefined
    const isExcluded = await rootExclusions(context.workspace.root)
    return new StreamScan({triage, ownRules, observed: observe && observed}, isExcluded, context.signal)
  }

  private constructor(
    {triage, ownRules, observed}: {triage: Triage; ownRules?: OwnRules; observed?: Uint8Array[]},
    isExcluded: (path: string) => boolean,
    signal: AbortSignal,
  ) {
    this.#triage = triage
    this.#ownRules = ownRules
    this.#observed = observed
    this.#signal = signal
    this.#isExcluded = isExcluded
  }

  /** What was found before a failure to read is kept. */
  async text(source: Source, head: Uint8Array, whole: Chunks): Promise<void> {
    const {readAs} = source
    const opening = readAs === undefined || /\.(?:diff|patch)$/.test(readAs) ? decodeText(head) : ''
    const inSections = isDiff(opening)
    const name = readAs ?? (inSections ? 'input.conf' : likelyName(opening))
    const scan = new TextScan({readAs: name, isGuess: !readAs, ownRules: this.#ownRules}, this.#window)
    const sections = inSections ? new DiffSections(scan) : undefined
    if (!sections) scan.open({linesBefore: 0})
    let size = 0
    try {
      for await (const chunk of asUtf8(head, whole)) {
        if (size <= MAX_OBSERVED_BYTES) this.#observed?.push(chunk)
        size += chunk.length
        ;(sections ?? scan).write(chunk)
        await this.pause()
      }
    } finally {
      sections?.end()
      scan.end()
      if (size > 0) this.#stats.files++
      this.#stats.bytes += size
      await this.#report(scan, source)
      this.#observed?.splice(0)
    }
  }

  /** Reading may never wait for anything, and Ctrl+C must still be heard. */
  async pause(): Promise<void> {
    if (Date.now() < this.#pauseAt) return
    await setImmediate()
    this.#signal.throwIfAborted()
    this.#pauseAt = Date.now() + BUSY_MS
  }

  excludes({path, readAs = path}: Source): boolean {
    const isExcluded = this.#isExcluded(readAs)
    if (isExcluded) this.#list(this.#listed, {path, reason: EXCLUDED})
    return isExcluded
  }

  /** A user's rule may report a file for its name alone. */
  async skipBinary(source: Source): Promise<void> {
    this.#list(this.#listed, {path: source.path, reason: 'binary'})
    if (this.#ownRules) await this.text(source, new Uint8Array(), [])
  }

  fail(path: string, reason: string): void {
    this.#list(this.#failed, {path, reason})
  }

  async #result(status: ScannerStatus): Promise<ScanResult> {
    const scanners = [status, ...(this.#ownRules ? [this.#ownRules.status] : []), ...this.#triage.failures]
    const {notes = []} = await this.#triage([], () => [])
    const unlisted = [...this.#counts]
      .filter(([, count]) => count > MAX_LISTED)
      .map(
        ([reason, count]) => `Of ${counted(count, 'skipped member')} (${reason}), ${grouped(MAX_LISTED)} are listed.`,
      )
    const result = {
      findings: this.#triaged.flatMap(({findings}) => findings).sort(byPlace),
      suppressed: this.#triaged.flatMap(({suppressed}) => suppressed).sort((a, b) => byPlace(a.finding, b.finding)),
      scanners,
      skipped: distinctRows([...this.#listed, ...this.#failed]),
      stats: this.#stats,
      complete: scanners.every((scanner) => scanner.status === 'ran'),
    }
    return withNotes(result, [...notes, ...(this.#ownRules?.notes ?? []), ...unlisted])
  }

  async #report({findings, fragments}: TextScan, {path, archive}: Source): Promise<void> {
    if (findings.length === 0) return
    // Where both find a secret, the first scanner's finding is the one that is kept.
    const reported = ['secrets', 'custom']
      .flatMap((id) => findings.filter(({scanner}) => scanner === id))
      .map((finding) => ({...finding, path, ...(archive && {archive})}))
    this.#triaged.push(await this.#triage(reported, () => textWith(fragments)))
  }

  #list(rows: Skipped[], row: Skipped): void {
    const count = (this.#counts.get(row.reason) ?? 0) + 1
    this.#counts.set(row.reason, count)
    if (count <= MAX_LISTED) rows.push(row)
  }
}
