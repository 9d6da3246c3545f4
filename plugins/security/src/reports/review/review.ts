// What comments on a pull request need of the source, gathered while the scan can still open it.
import type {OfferedFix, RunContext, ScanRequest} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {offerOf, type ObservedFinding} from '@terminal221b/kit/findings'
import {MB} from '@terminal221b/kit/text'
import type {ScanInput} from '../../scan/conflicts.ts'
import {maskedLines} from '../../show/masking.ts'
import {type Range, SourceLines, type Suggestion} from './source-lines.ts'

/** Why a fix cannot be a suggestion. It ends the sentence "It cannot be suggested here, because". */
type Obstacle = string

export interface Comment {
  readonly range?: Range
  readonly fix?: Pick<OfferedFix, 'summary' | 'caveat'> & {readonly suggestion: Suggestion | Obstacle}
  /** Why its rule's fix does not apply. */
  readonly reason?: string
}

interface OpenFile {
  readonly path: string
  readonly lines?: SourceLines
}

const MAX_FILE_BYTES = 16 * MB
/** More is not read by a reviewer, and GitHub refuses a comment of 65,536 characters. */
const MAX_SUGGESTED = {lines: 100, characters: 30_000}
/** The unchanged lines that a pull request shows around each change. Only what it shows can be commented on. */
const DIFF_CONTEXT = 3

async function bytesOf({finding, open}: ObservedFinding): Promise<Buffer | undefined> {
  const held: Uint8Array[] = []
  let size = 0
  for await (const chunk of open(finding)) {
    if ((size += chunk.length) > MAX_FILE_BYTES) return undefined
    held.push(chunk)
  }
  return Buffer.concat(held)
}

/** A third party's offer has not been checked. */
function isWellFormed({summary, files}: OfferedFix): boolean {
  const hasEdits = (file: OfferedFix['files'][number]): boolean =>
    Array.isArray(file?.edits) && file.edits.length > 0 && file.edits.every((e) => e?.replacement instanceof Uint8Array)
  return typeof summary === 'string' && Array.isArray(files) && files.length > 0 && files.every(hasEdits)
}

export class Review {
  readonly scanOptions: ScanInput = {
    wantsFixes: true,
    observe: (seen) => this.#observe(seen),
    observeChanges: (changedLines) => (this.#changedLines = changedLines),
  }

  readonly #context: RunContext
  readonly #comments = new Map<Finding, Comment>()
  /** Accepted ones too. Each is here line by line, since a suggestion may take in only a part of a key. */
  readonly #secretValues = new Set<string>()
  readonly #secretsByPath = new Map<string, Finding[]>()
  #changedLines: ScanRequest['changedLines']
  /** Findings come file by file. */
  #file: OpenFile | undefined

  constructor(context: RunContext) {
    this.#context = context
  }

  /** To be asked after the scan, when every secret is known. */
  commentOn(finding: Finding): Comment {
    const comment = this.#comments.get(finding) ?? {}
    const {fix} = comment
    return typeof fix?.suggestion === 'object' && this.#repeatsSecret(fix.suggestion, finding)
      ? {...comment, fix: {...fix, suggestion: 'its lines may hold a secret'}}
      : comment
  }

  async #observe(seen: ObservedFinding): Promise<void> {
    const {finding, excerpt} = seen
    if (finding.kind === 'secret') this.#noteSecret([excerpt.match, ...excerpt.rest].join('\n'))
    if (finding.commit || !finding.line) return
    if (finding.kind === 'secret') {
      const others = this.#secretsByPath.get(finding.path)
      if (others) others.push(finding)
      else this.#secretsByPath.set(finding.path, [finding])
    }
    const {lines} = (this.#file = this.#file?.path === finding.path ? this.#file : await this.#opened(seen))
    const offer = offerOf(finding)
    const range = lines?.rangeOf(finding)
    if (offer && 'reason' in offer) this.#comments.set(finding, {range, reason: String(offer.reason)})
    else if (offer && isWellFormed(offer)) {
      const {summary, caveat} = offer
      this.#comments.set(finding, {range, fix: {summary, caveat, suggestion: this.#suggest(offer, finding, lines)}})
    } else this.#comments.set(finding, {range})
  }

  async #opened(seen: ObservedFinding): Promise<OpenFile> {
    const {path} = seen.finding
    const bytes = await bytesOf(seen)
    // The secrets scanner may not be running, and the outbound gate also knows the keys in the environment.
    for (const value of this.#context.outbound.secretsIn(bytes?.toString() ?? '', path).values())
      this.#noteSecret(value)
    return {path, lines: bytes && SourceLines.of(bytes)}
  }

  #noteSecret(value: string): void {
    for (const line of value.split('\n')) this.#secretValues.add(line)
  }

  #suggest({files}: OfferedFix, {path, line = 1}: Finding, lines: SourceLines | undefined): Suggestion | Obstacle {
    if (files.some((file) => file.path !== path)) return 'it edits another file'
    if (!lines) return 'the file is not UTF-8, or is too large'
    const isCurrent = files.every(({digest}) => digest === lines.digest)
    // An edit that needs other fixes too would break the code when this one is accepted alone.
    const edits = files.flatMap((file) => file.edits).filter(({quorum = 1}) => quorum <= 1)
    const suggestion = isCurrent && lines.suggestionOf(edits, line)
    if (!suggestion) return 'its edits do not fit the file'
    const {range, text} = suggestion
    if (range.end.line - range.start.line >= MAX_SUGGESTED.lines || text.length > MAX_SUGGESTED.characters)
      return 'it spans too much of the file'
    return this.#isInDiff(path, range) ? suggestion : 'it reaches lines that this branch did not change'
  }

  #isInDiff(path: string, {start, end}: Range): boolean {
    if (!this.#changedLines) return true
    let next = start.line
    for (const [first, last] of this.#changedLines[path] ?? [])
      if (first - DIFF_CONTEXT <= next) next = Math.max(next, last + DIFF_CONTEXT + 1)
    return next > end.line
  }

  #repeatsSecret({range, text}: Suggestion, finding: Finding): boolean {
    const isSpanned = (other: Finding): boolean =>
      other !== finding && (other.line ?? 0) <= range.end.line && (other.endLine ?? other.line ?? 0) >= range.start.line
    if (this.#secretsByPath.get(finding.path)?.some(isSpanned)) return true
    const masked = maskedLines(`${text}\n`, finding.path, [], this.#secretValues)
    return masked.join('\n') !== text.replaceAll('\r\n', '\n')
  }
}
