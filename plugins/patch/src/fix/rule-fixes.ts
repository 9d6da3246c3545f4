import {
  type ByteEdit,
  CliError,
  grouped,
  hasCode,
  messageOf,
  type OfferedFix,
  type RunContext,
} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {digestOf} from '@terminal221b/kit/digest'
import {groupBy} from '@terminal221b/kit/findings'
import {openDraft} from '../gate/gate.ts'
import type {GateOptions} from '../gate/options.ts'
import {paced} from '../gate/paced.ts'
import type {Draft} from '../plan/draft.ts'
import {type FileChange, isRealChange} from '../plan/plan.ts'
import {applyByteEdits, EditSet, keyed} from './byte-edits.ts'
import {type Fix, type Offer, worstFirst} from './fix.ts'
import {checkedOffer, type OpenSource, type Source} from './scanner-offers.ts'

/** As many as a diff may have, so that what `--dry-run` prints can be applied. */
const MAX_FILES = 5000
const MAX_WORDS_LENGTH = 500

interface RuleFix extends Fix {
  readonly findings: Finding[]
}

type Edits = readonly {readonly path: string; readonly edits: readonly ByteEdit[]}[]

function sourcesIn(draft: Draft): OpenSource {
  const sources = new Map<string, Promise<Source>>()
  const read = async (name: string): Promise<Source> => {
    const path = await draft.open(name)
    const bytes = draft.original(path)?.bytes
    if (!bytes) throw new CliError('not_found', `Its fix is for ${path}, which is not there.`)
    return {path, bytes, digest: digestOf(bytes)}
  }
  return (name) => {
    const source = sources.get(name) ?? read(name)
    sources.set(name, source)
    return source
  }
}

/** Makes a scanner's words fit to show and to store. Thousands of findings share the same few. */
function wording({outbound}: RunContext): (words: string) => string {
  const known = new Map<string, string>()
  return (words) => {
    const safe =
      known.get(words) ??
      outbound.redact(words).text.replace(/\s+/g, ' ').trim().slice(0, MAX_WORDS_LENGTH).toWellFormed()
    known.set(words, safe)
    return safe
  }
}

async function changesWith(edits: Edits, draft: Draft, signal: AbortSignal): Promise<FileChange[]> {
  const changes: FileChange[] = []
  const byPath = groupBy(edits, ({path}) => path)
  for await (const path of paced([...byPath.keys()].sort(), signal)) {
    const before = draft.original(path)
    const copies = groupBy(byPath.get(path)?.flatMap((file) => file.edits) ?? [], (edit) => edit)
    const distinct = [...copies].flatMap(([edit, {length}]) => (length >= (edit.quorum ?? 1) ? edit : []))
    if (before) changes.push({path, before, after: {...before, bytes: applyByteEdits(before.bytes, distinct)}})
  }
  return changes.filter(isRealChange)
}

/** The scanners' own fixes. Any of them can be made together: of two that overlap, the worse finding's is kept. */
export async function ruleFixes(
  targets: readonly Finding[],
  options: GateOptions,
  context: RunContext,
): Promise<Offer> {
  const draft = openDraft(options, context)
  const open = sourcesIn(draft)
  const safe = wording(context)
  const ledgers = new Map<string, EditSet>()
  const byEdits = new Map<string, RuleFix>()
  const editsOf = new Map<Fix, Edits>()
  const left = new Map<Finding, string>()

  const take = (finding: Finding, {summary, caveat, files}: OfferedFix): void => {
    const key = digestOf(JSON.stringify(files.map(({path, edits}) => [path, keyed(edits).map(([key]) => key)])))
    const duplicate = byEdits.get(key)
    if (duplicate) return void duplicate.findings.push(finding)
    if (ledgers.size + files.filter(({path}) => !ledgers.has(path)).length > MAX_FILES) {
      return void left.set(finding, `One run changes at most ${grouped(MAX_FILES)} files. Run patch fix again.`)
    }
    if (files.some(({path, edits}) => ledgers.get(path)?.admits(edits) === false)) {
      return void left.set(finding, "Its fix overlaps another finding's. Run patch fix again.")
    }
    const fix = {findings: [finding], summary: safe(summary), caveat: caveat && safe(caveat)}
    const entered = files.map(({path, edits}) => {
      const editSet = ledgers.get(path) ?? new EditSet(draft.original(path)?.bytes.length ?? 0)
      ledgers.set(path, editSet)
      return {path, edits: editSet.enter(edits)}
    })
    byEdits.set(key, fix)
    editsOf.set(fix, entered)
  }

  for await (const finding of paced(targets.toSorted(worstFirst), context.signal)) {
    try {
      const offer = await checkedOffer(finding, open, context)
      if (offer && 'reason' in offer) left.set(finding, safe(offer.reason))
      else if (offer) take(finding, offer)
    } catch (error) {
      context.signal.throwIfAborted()
      if (hasCode(error, 'offline')) throw error
      left.set(finding, safe(messageOf(error)))
    }
  }
  const fixes = [...editsOf.keys()]
  return {
    fixes,
    left,
    changesFor(chosen) {
      const wanted = new Set(chosen)
      const edits = fixes.flatMap((fix) => (wanted.has(fix) && editsOf.get(fix)) || [])
      return changesWith(edits, draft, context.signal)
    },
  }
}
