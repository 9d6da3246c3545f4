// A scanner may be a third party's, so nothing in what it offers is trusted.
import {type ByteEdit, CliError, type FileEdits, type FixOffer, type RunContext} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {offerOf} from '@terminal221b/kit/findings'
import {loadScanner} from '@terminal221b/kit/scanning'
import {byPosition} from '../diff/line-edits.ts'

export interface Source {
  readonly path: string
  readonly bytes: Buffer
  readonly digest: string
}

/** Guards a path, and reads its file once. */
export type OpenSource = (name: string) => Promise<Source>

const isWords = (value: unknown): value is string => typeof value === 'string' && value.trim() !== ''

const isEdit = (edit: ByteEdit | undefined): boolean =>
  Number.isInteger(edit?.start) && Number.isInteger(edit?.end) && edit?.replacement instanceof Uint8Array

function areSound(edits: readonly ByteEdit[], size: number): boolean {
  return (
    Array.isArray(edits) &&
    edits.length > 0 &&
    Array.from(edits).every(isEdit) &&
    edits
      .toSorted(byPosition)
      .every(({start, end}, at, all) => (all[at - 1]?.end ?? 0) <= start && start <= end && end <= size)
  )
}

/** From a scanner that has a `fix` method in place of offers. */
async function asked(finding: Finding, open: OpenSource, context: RunContext): Promise<FixOffer> {
  const {path, bytes, digest} = await open(finding.path)
  const scanner = await loadScanner(context, finding.scanner)
  const edits = (await scanner.fix?.(finding, new Uint8Array(bytes), context)) ?? []
  return {summary: `Fix ${finding.rule}`, files: [{path, digest, edits}]}
}

/** A finding's offer, with canonical paths. Throws if it is malformed, stale or for a file that may not be written. */
export async function checkedOffer(
  finding: Finding,
  open: OpenSource,
  context: RunContext,
): Promise<FixOffer | undefined> {
  const offer = offerOf(finding) ?? (finding.fixable ? await asked(finding, open, context) : undefined)
  if (!offer) return undefined
  if ('reason' in offer && isWords(offer.reason)) return {reason: offer.reason}
  const unusable = (): CliError =>
    new CliError('plugin_broken', `The ${finding.scanner} scanner gave no usable edit for it.`)
  if (!('files' in offer) || !Array.isArray(offer.files) || !isWords(offer.summary)) throw unusable()

  const files = new Map<string, FileEdits>()
  for (const file of offer.files) {
    if (!isWords(file?.path) || !isWords(file.digest)) throw unusable()
    const {path, bytes, digest} = await open(file.path)
    if (file.digest !== digest)
      throw new CliError('stale', `${path} changed after it was scanned. Run patch fix again.`)
    if (files.has(path) || !areSound(file.edits, bytes.length)) throw unusable()
    files.set(path, {path, digest, edits: file.edits})
  }
  if (files.size === 0) throw unusable()
  return {summary: offer.summary, caveat: isWords(offer.caveat) ? offer.caveat : undefined, files: [...files.values()]}
}
