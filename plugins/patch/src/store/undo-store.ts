import {closeSync, existsSync, fsyncSync, readdirSync, statSync} from 'node:fs'
import {basename, join} from 'node:path'
import {CliError, UNDO_STORE, validated, writingTo} from '@terminal221b/contracts'
import type {ChangeRecord, StoredContent} from '@terminal221b/contracts/records/change'
import {sha256Hex} from '@terminal221b/kit/digest'
import {groupBy} from '@terminal221b/kit/findings'
import {readJsonFile} from '@terminal221b/kit/json'
import {BY_COMMAND, claimIn, type ConfinedFolder, stateFiles, sweepBases, writeAll} from '@terminal221b/kit/storage'
import {formatBytes, MB, spelledOut} from '@terminal221b/kit/text'
import {digestIn, type FileChange, type FileState, type FileUpdate} from '../plan/plan.ts'
import {packContents, unpackContents} from './contents.ts'
import validateChange from '@terminal221b/contracts/validators/change'

export const MAX_STORE_BYTES = 256 * MB
const KEPT_DAYS = 30
const DAY_MS = 86_400_000

export function readRecord(path: string): ChangeRecord {
  return validated(validateChange, readJsonFile(path), {
    name: path,
    code: 'invalid_input',
    suggestions: ['That record is damaged, or from a newer version. Move it away to go on without it.'],
  })
}

export function storedSlots(updates: readonly FileUpdate[]): ChangeRecord['slots'] {
  const stored = (state: FileState | undefined): StoredContent | undefined =>
    state && {
      size: state.bytes.length,
      mode: state.mode,
      digest: digestIn(state),
      omitted: state.digest ? true : undefined,
    }
  return updates.map(({path, before, after}) => ({path, before: stored(before), after: stored(after)}))
}

/** The true bytes of one workspace's recent changes. Files are named TIME-WORKSPACE-ID, so listing reads none. */
export class UndoStore {
  readonly #files: ConfinedFolder
  readonly #folder: string
  readonly #workspaceKey: string

  constructor(stateFolder: string, root: string) {
    this.#files = stateFiles({state: stateFolder})
    this.#folder = join(stateFolder, UNDO_STORE)
    this.#workspaceKey = sha256Hex(root).slice(0, 16)
  }

  /** A change is in the store once its record is at this path. */
  recordPath(record: ChangeRecord): string {
    return `${this.#stem(record)}.json`
  }

  /** Newest first, each with whether a later change, itself still standing, took it back. */
  *history(): Generator<{record: ChangeRecord; undone: boolean}> {
    const undone = new Set<string>()
    for (const name of this.#recordNames()) {
      const record = readRecord(join(this.#folder, name))
      if (!undone.has(record.id)) for (const id of record.undoes) undone.add(id)
      yield {record, undone: undone.has(record.id)}
    }
  }

  /** Oldest first. */
  since(time: number): ChangeRecord[] {
    const names = this.#recordNames().filter((name) => Number.parseInt(name) >= time)
    return names.reverse().map((name) => readRecord(join(this.#folder, name)))
  }

  get(id: string): ChangeRecord {
    const name = this.#recordNames().find((candidate) => candidate.endsWith(`-${id}.json`))
    if (name) return readRecord(join(this.#folder, name))
    throw new CliError(
      'not_found',
      `This workspace has no change ${id}. Changes are kept for ${KEPT_DAYS} days, up to ${formatBytes(MAX_STORE_BYTES)} in all.`,
      ['List them with: terminal221b patch log'],
    )
  }

  /** The change to undo: the one named, or else the gate's newest that is neither undone nor itself an undo. */
  standing(id: string | undefined): ChangeRecord {
    const named = id === undefined ? undefined : this.get(id)
    for (const {record, undone} of this.history()) {
      if (named ? record.id !== named.id : undone || record.byCommand || record.undoes.length > 0) continue
      if (undone) throw new CliError('invalid_input', `Change ${record.id} has been undone already.`)
      return record
    }
    throw new CliError('not_found', 'There is nothing to undo in this workspace.', [
      'A change belongs to the folder that it was made in: check --workspace.',
    ])
  }

  /** Returns the record with the bases that its contents need. */
  saveContents(record: ChangeRecord, updates: readonly FileUpdate[]): ChangeRecord {
    // It is made first, since a claim on a base counts only while it exists.
    const descriptor = this.#files.open(this.#contentsPath(record), 'wx')
    try {
      return writingTo(this.#folder, () => {
        const {contents, bases} = packContents(record.root, updates, this.#stem(record), this.#files)
        writeAll(descriptor, contents)
        fsyncSync(descriptor)
        return {...record, slots: record.slots.map((slot, at) => ({...slot, base: bases[at]}))}
      })
    } finally {
      closeSync(descriptor)
    }
  }

  dropContents(record: ChangeRecord): void {
    this.#files.remove(this.#contentsPath(record))
    sweepBases(this.#files.root)
  }

  slotsOf(record: ChangeRecord): FileUpdate[] {
    return unpackContents(record, this.#contentsPath(record))
  }

  changesOf(record: ChangeRecord): FileChange[] {
    const updates = new Map(this.slotsOf(record).map((update) => [spelledOut(update.path), update]))
    return record.files.map(({path, from}) => ({
      path: updates.get(path)?.path ?? path,
      from,
      before: updates.get(from ?? path)?.before,
      after: updates.get(path)?.after,
    }))
  }

  /** Drops old changes, whichever workspace they were made in. */
  dropExpired(): void {
    const oldest = Date.now() - KEPT_DAYS * DAY_MS
    for (const name of this.#names()) if (Number.parseInt(name) < oldest) this.#files.remove(join(this.#folder, name))
    sweepBases(this.#files.root)
  }

  /** Drops the oldest changes of any workspace until the store fits, commands' first, but never `kept`. Returns how many went. */
  dropExcess(kept: ChangeRecord, maxBytes = MAX_STORE_BYTES): number {
    const sizeOf = (name: string): number => statSync(join(this.#folder, name), {throwIfNoEntry: false})?.size ?? 0
    const rank = (name: string): number => Number(!name.includes(BY_COMMAND))
    const names = this.#names()
      .sort()
      .sort((a, b) => rank(a) - rank(b))
    const claims = names.flatMap((name) => claimIn(name) ?? [])
    let total = names.reduce((sum, name) => sum + (claimIn(name) ? 0 : sizeOf(name)), 0)
    // A base goes with the last change that claims it.
    const lastClaims = groupBy(new Map(claims.map((claim) => [claim.base, claim])).values(), ({stem}) => stem)
    let dropped = 0
    for (const name of names.filter((each) => each.endsWith('.json'))) {
      if (total <= maxBytes) break
      if (join(this.#folder, name) === this.recordPath(kept)) continue
      const stem = basename(name, '.json')
      for (const {base} of lastClaims.get(stem) ?? []) total -= sizeOf(base)
      for (const file of [name, `${stem}.contents`]) {
        total -= sizeOf(file)
        this.#files.remove(join(this.#folder, file))
      }
      dropped++
    }
    if (dropped > 0) sweepBases(this.#files.root)
    return dropped
  }

  #names(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder) : []
  }

  #recordNames(): string[] {
    const names = this.#names().filter((name) => name.includes(`-${this.#workspaceKey}-`) && name.endsWith('.json'))
    return names.sort().reverse()
  }

  #contentsPath(record: ChangeRecord): string {
    return `${this.#stem(record)}.contents`
  }

  #stem({at, id, byCommand}: ChangeRecord): string {
    return join(this.#folder, `${Date.parse(at)}-${this.#workspaceKey}${byCommand ? BY_COMMAND : '-'}${id}`)
  }
}
