import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {CliError} from '@terminal221b/contracts'
import type {ChangeRecord, StoredContent} from '@terminal221b/contracts/records/change'
import {digestOf, sha256Hex} from '@terminal221b/kit/digest'
import {groupBy} from '@terminal221b/kit/findings'
import {BASE_PREFIX, type ConfinedFolder} from '@terminal221b/kit/storage'
import {KB} from '@terminal221b/kit/text'
import type {FileState, FileUpdate} from '../plan/plan.ts'
import {applyDelta, deltaOf} from './delta.ts'

/** A smaller file is not worth a file of its own in the store. */
const MIN_BASE_BYTES = 32 * KB
/** A file that has drifted from its base by more than this share of its size gets a new one. */
const MAX_DRIFT = 1 / 8
const NOTHING: Buffer = Buffer.alloc(0)

const shortHash = (data: string | Uint8Array): string => sha256Hex(data).slice(0, 16)
const readBase = (path: string): Buffer => (existsSync(path) ? readFileSync(path) : NOTHING)

/** A base is named for its file, then for when it was made, then for its bytes. */
const familyOf = (base: string): string => base.split('-', 2).join('-')

/** Makes `bytes` a delta of the file's newest base, or else its next base. `stem` is the change's path in the store. */
function onBase(
  bytes: Buffer,
  family: string,
  newest: string | undefined,
  stem: string,
  files: ConfinedFolder,
): [string, Buffer] {
  const folder = dirname(stem)
  const claim = (base: string): void => files.write(`${stem}.${base}`, '')
  const kept = newest && readBase(join(folder, newest))
  const delta = kept && newest.endsWith(shortHash(kept)) && deltaOf(kept, bytes)
  if (delta && delta.length <= bytes.length * MAX_DRIFT) {
    claim(newest)
    return [newest, delta]
  }
  const base = `${family}-${Date.now()}-${shortHash(bytes)}`
  claim(base)
  files.write(join(folder, base), bytes)
  return [base, deltaOf(bytes, bytes)]
}

/** Each slot's old bytes as a delta of its base, if it has one, and then its new bytes as a delta of the old. */
export function packContents(
  root: string,
  updates: readonly FileUpdate[],
  stem: string,
  files: ConfinedFolder,
): {contents: Buffer; bases: (string | undefined)[]} {
  const stored = readdirSync(dirname(stem)).filter((name) => name.startsWith(BASE_PREFIX))
  const families = groupBy(stored.sort(), familyOf)
  const parts: Buffer[] = []
  const bases = updates.map(({path, before, after}) => {
    const old = before?.bytes ?? NOTHING
    const family = old.length >= MIN_BASE_BYTES && BASE_PREFIX + shortHash(`${root}\0${path}`)
    const [base, delta] = family
      ? onBase(old, family, families.get(family)?.at(-1), stem, files)
      : [undefined, deltaOf(NOTHING, old)]
    parts.push(delta, deltaOf(old, after?.bytes ?? NOTHING))
    return base
  })
  return {contents: Buffer.concat(parts), bases}
}

/** Version 1 kept every content whole, one after another. */
export function unpackContents(record: ChangeRecord, path: string): FileUpdate[] {
  const contents = readFileSync(path)
  let offset = 0
  const next = (content: StoredContent | undefined, base: Buffer): FileState | undefined => {
    if (!content) return undefined
    const {bytes, end} =
      record.version === 1
        ? {bytes: contents.subarray(offset, offset + content.size), end: offset + content.size}
        : applyDelta(base, contents, offset, content.size)
    offset = end
    if (content.omitted) return {bytes, mode: content.mode, digest: content.digest}
    if (digestOf(bytes) === content.digest) return {bytes, mode: content.mode}
    throw new CliError('invalid_input', `The saved contents of change ${record.id} are damaged: ${path}.`)
  }
  return record.slots.map((slot) => {
    const before = next(slot.before, slot.base ? readBase(join(dirname(path), slot.base)) : NOTHING)
    return {path: slot.path, before, after: next(slot.after, before?.bytes ?? NOTHING)}
  })
}
