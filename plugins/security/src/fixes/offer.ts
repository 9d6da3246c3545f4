import type {FixOffer, ReportedFinding, ScanRequest} from '@terminal221b/contracts'
import {groupBy, isTestPath} from '@terminal221b/kit/findings'
import {decodeText} from '@terminal221b/kit/text'
import {pacer, typeOf} from '../code/source-files.ts'
import type {Candidate} from '../flow/report/candidates.ts'
import {StoredFile} from './byte-edits.ts'
import {Declined, type Repair} from './fixer.ts'
import type {Project} from './project.ts'
import {FIXERS} from './registry.ts'
import type {SourceFile} from './source-file.ts'

type Outcome = Repair | {readonly reason: string} | undefined

/** A test's flaw is often what it tests. */
const fixerFor = (candidate: Candidate): (typeof FIXERS)[number] | undefined =>
  !candidate.edit && isTestPath(candidate.finding.path) ? undefined : FIXERS.find(({takes}) => takes(candidate))

/** The files that one file's findings need, each read and parsed once. */
class FileCache {
  readonly project: Project
  readonly #stored = new Map<string, StoredFile | undefined>()
  readonly parsed = new Map<string, SourceFile>()

  constructor(project: Project) {
    this.project = project
  }

  stored(path: string): StoredFile | undefined {
    if (!this.#stored.has(path)) {
      const bytes = this.project.editable(path)
      this.#stored.set(path, bytes && new StoredFile(path, bytes))
    }
    return this.#stored.get(path)
  }

  readonly open = async (path: string): Promise<SourceFile | undefined> => {
    const bytes = this.parsed.has(path) ? undefined : this.stored(path)?.bytes
    const type = bytes && typeOf(path, () => bytes)
    if (type)
      this.parsed.set(path, await (await import('./source-file.ts')).SourceFile.of(path, type, decodeText(bytes)))
    return this.parsed.get(path)
  }
}

async function outcomeOf(candidate: Candidate, {open, project}: FileCache): Promise<Outcome> {
  const {finding, edit, strength, facts} = candidate
  const fixer = await fixerFor(candidate)?.load()
  const file = fixer && (await open(finding.path))
  if (!file) return undefined
  try {
    return await fixer({finding, file, span: file.lines.spanOf(finding), edit, strength, facts, open, project})
  } catch (error) {
    // A fixer that trips over odd code must not cost the scan its finding.
    return {reason: error instanceof Declined ? error.message : 'The code here has a form that the fix cannot read.'}
  }
}

function offerOf(outcome: NonNullable<Outcome>, cache: FileCache): FixOffer {
  if ('reason' in outcome) return outcome
  const {edits, ...words} = outcome
  return {
    ...words,
    files: [...groupBy(edits, ({path}) => path)].flatMap(([path, own]) => cache.stored(path)?.editsOf(own) ?? []),
  }
}

/** The candidates' findings, in the same order, each saying whether it has a fix, and with the fix if that is wanted. */
export async function withFixes(
  candidates: readonly Candidate[],
  {signal, wantsFixes}: Pick<ScanRequest, 'signal' | 'wantsFixes'>,
  project: Project,
): Promise<ReportedFinding[]> {
  const pause = pacer(signal)
  const settled = new Map<Candidate, ReportedFinding>()
  const open = candidates.filter(fixerFor)
  for (const group of groupBy(open, ({finding}) => finding.path).values()) {
    const cache = new FileCache(project)
    const outcomes: Outcome[] = []
    for (const candidate of group) {
      outcomes.push(await outcomeOf(candidate, cache))
      await pause()
    }
    const repairs = outcomes.map((outcome) => (outcome && 'edits' in outcome ? outcome : undefined))
    const tidied =
      wantsFixes && cache.parsed.size > 0
        ? (await import('./unused-imports.ts')).withoutUnusedImports(repairs, cache.parsed.values())
        : repairs
    for (const [index, candidate] of group.entries()) {
      const outcome = tidied[index] ?? outcomes[index]
      const fix = wantsFixes && outcome && offerOf(outcome, cache)
      settled.set(candidate, {...candidate.finding, fixable: repairs[index] !== undefined, ...(fix && {fix})})
      await pause()
    }
  }
  return candidates.map((candidate) => settled.get(candidate) ?? candidate.finding)
}
