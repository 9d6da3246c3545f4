import {CliError, hasCode, messageOf, type Proposal} from '@terminal221b/contracts'
import type {ChangeRecord} from '@terminal221b/contracts/records/change'
import {isBinary, spelledOut} from '@terminal221b/kit/text'
import {applyLineEdits, byPosition, collide, type LineEdit, lineEdits} from '../diff/line-edits.ts'
import {decodeExact, encodeExact, endingOf, splitLines} from '../diff/text.ts'
import type {UndoStore} from '../store/undo-store.ts'
import type {Draft} from './draft.ts'
import {brokenLinks, type FileChange, type FileState, foldersOf, isSameState, LINK, type Plan} from './plan.ts'

type Conflict = (reason: string) => CliError

const isSameEdit = (a: LineEdit, b: LineEdit): boolean =>
  byPosition(a, b) === 0 && a.lines.join('') === b.lines.join('')

/** A three-way merge: from the file as it was written, both back to `before` and on to `now`. */
function mergedBytes(written: Buffer, before: Buffer, now: Buffer, conflict: Conflict): Buffer {
  if (now.equals(written)) return before
  const [base = [], old = [], current = []] = [written, before, now].map((bytes) => splitLines(decodeExact(bytes).text))
  const edits = [...lineEdits(base, old), ...lineEdits(base, current)]
    .sort(byPosition)
    .filter((edit, index, all) => index === 0 || !isSameEdit(edit, all[index - 1] ?? edit))
  for (const [index, edit] of edits.entries()) {
    const next = edits[index + 1]
    if (next && collide(edit, next))
      throw conflict(`has been edited since, in the same lines (near line ${next.start + 1})`)
  }
  const lines = applyLineEdits(base, edits)
  if (lines.slice(0, -1).some((line) => endingOf(line) === '')) throw conflict('has been edited since, at its end')
  return encodeExact(lines.join(''), decodeExact(now).encoding)
}

function reverted(
  before: FileState | undefined,
  after: FileState | undefined,
  now: FileState | undefined,
  conflict: Conflict,
): FileState | undefined {
  if (isSameState(now, after) || isSameState(now, before)) return before
  if (!now) throw conflict('has been deleted since')
  if (!after) throw conflict('has been made again since')
  if (!before) throw conflict('has been edited since, and undoing would delete it')
  const hasLines = ({bytes, mode}: FileState): boolean => mode !== LINK && !isBinary(bytes)
  const isSameKind = (before.mode === LINK) === (now.mode === LINK) && (after.mode === LINK) === (now.mode === LINK)
  if (![before, after, now].every(hasLines) && !(isSameKind && now.bytes.equals(after.bytes)))
    throw conflict('has been changed since, and is no text that could be merged')
  const mode = now.mode === after.mode ? before.mode : now.mode
  return {bytes: mergedBytes(after.bytes, before.bytes, now.bytes, conflict), mode}
}

async function undoFile({path, from, before, after}: FileChange, record: ChangeRecord, draft: Draft): Promise<void> {
  const conflictIn =
    (where: string): Conflict =>
    (reason) =>
      new CliError('patch_conflict', `Change ${record.id} cannot be undone: ${spelledOut(where)} ${reason}.`, [
        `Nothing was written. To take it back by hand, see what it did: terminal221b patch log ${record.id}`,
      ])
  // Undoing a rewind brings back what commands had made.
  const options = {restoring: record.byCommand ?? record.undoes.length > 0}
  const source = await draft.open(from ?? path, options)
  await draft.open(path, options)
  const state = reverted(before, after, draft.get(path), conflictIn(path))
  if (source !== path) {
    if (draft.get(source)) throw conflictIn(source)('has been made again since')
    draft.move(path, source)
  }
  if (state && record.byCommand && !draft.original(path)) draft.requireFolders(path)
  draft.set(source, state)
}

export async function planUndo(
  {changeIds, leave, only}: Extract<Proposal, {kind: 'undo'}>,
  draft: Draft,
  store: UndoStore,
): Promise<Plan> {
  const records = [...new Set(changeIds)].map((id) => store.get(id)).sort((a, b) => b.at.localeCompare(a.at))
  const spared = new Set(leave)
  const chosen = only && new Set(only)
  const left = new Map<string, string>()
  for (const record of records) {
    for (const change of store.changesOf(record)) {
      const path = spelledOut(change.path)
      // A file whose newer change is stuck keeps its older ones too.
      const stuck = left.get(path) ?? left.get(change.from ?? path)
      if (!leave || !record.byCommand) {
        if (stuck) throw new CliError('patch_conflict', stuck)
        await undoFile(change, record, draft)
      } else if (!stuck && !spared.has(path) && (chosen?.has(path) ?? true)) {
        await undoFile(change, record, draft).catch((error: unknown) => {
          if (!hasCode(error, 'patch_conflict', 'path_refused', 'limit_exceeded', 'EACCES')) throw error
          left.set(path, spelledOut(messageOf(error)))
        })
      }
    }
  }
  const undoes = {changeIds: records.map(({id}) => id), folders: records.flatMap(({newFolders}) => newFolders)}
  const changes = draft.changes()
  const plan = {changes, repairs: brokenLinks(changes), undoes}
  if (!leave) return plan
  const removed = new Set(changes.flatMap(({path, after}) => (after ? [] : [spelledOut(path)])))
  const made = new Set(undoes.folders.map(spelledOut))
  const blocked = [...left.keys()].filter((path) => made.has(path) || foldersOf(path).some((each) => removed.has(each)))
  for (const path of blocked) left.delete(path)
  return {...plan, blocked, left: Array.from(left, ([path, reason]) => ({path, reason}))}
}
