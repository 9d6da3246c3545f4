import type {ChangedFile, OutboundGate} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'
import {isBinary, spelledOut} from '@terminal221b/kit/text'
import type {LineEdit} from '../diff/line-edits.ts'
import {decodeExact, splitLines} from '../diff/text.ts'
import type {FileChange, FileState} from '../plan/plan.ts'
import {lineDiff} from './line-diff.ts'

const CONTEXT_LINES = 3

export interface Row {
  readonly kind: ' ' | '-' | '+'
  /** With its ending, and placeholders for its secrets. */
  readonly line: string
  /** In the old file for a removed line, and otherwise in the new one. */
  readonly number: number
}

export interface HunkView {
  readonly header: string
  readonly rows: readonly Row[]
  /** The true lines, for writing this hunk without the others. */
  readonly edits: readonly LineEdit[]
}

/** One file's change as it is shown, worked out from its bytes before and after, never from a proposal's text. */
export interface FileView {
  readonly change: FileChange
  readonly summary: ChangedFile
  readonly hunks: readonly HunkView[]
  readonly isBinary: boolean
}

const textOf = (state: FileState | undefined): string => (state ? decodeExact(state.bytes).text : '')

/** Edits whose context would touch share a hunk. */
function grouped(edits: readonly LineEdit[]): LineEdit[][] {
  const groups: LineEdit[][] = []
  for (const edit of edits) {
    const group = groups.at(-1)
    if (group && edit.start - (group.at(-1)?.end ?? 0) <= 2 * CONTEXT_LINES) group.push(edit)
    else groups.push([edit])
  }
  return groups
}

function range(start: number, count: number): string {
  return count === 1 ? `${start + 1}` : `${count === 0 ? start : start + 1},${count}`
}

function hunksOf(edits: readonly LineEdit[], before: readonly string[], after: readonly string[]): HunkView[] {
  let shift = 0
  return grouped(edits).map((group) => {
    const start = Math.max(0, (group[0]?.start ?? 0) - CONTEXT_LINES)
    const end = Math.min(before.length, (group.at(-1)?.end ?? 0) + CONTEXT_LINES)
    const newStart = start + shift
    const rows: Row[] = []
    let at = start
    for (const edit of [...group, {start: end, end, lines: []}]) {
      for (; at < edit.start; at++) rows.push({kind: ' ', line: before[at] ?? '', number: at + shift + 1})
      for (; at < edit.end; at++) rows.push({kind: '-', line: before[at] ?? '', number: at + 1})
      for (let added = edit.start + shift; added < edit.start + shift + edit.lines.length; added++) {
        rows.push({kind: '+', line: after[added] ?? '', number: added + 1})
      }
      shift += edit.lines.length - (edit.end - edit.start)
    }
    return {
      header: `@@ -${range(start, end - start)} +${range(newStart, end + shift - newStart)} @@`,
      rows,
      edits: group,
    }
  })
}

export function summaryOf({path, from, before, after}: FileChange, edits: readonly LineEdit[]): ChangedFile {
  return {
    path: spelledOut(path),
    status: from ? 'renamed' : !before ? 'added' : after ? 'modified' : 'deleted',
    from,
    additions: edits.reduce((sum, edit) => sum + edit.lines.length, 0),
    deletions: edits.reduce((sum, edit) => sum + edit.end - edit.start, 0),
    before: before && digestOf(before.bytes),
    after: after && digestOf(after.bytes),
  }
}

export function viewOf(change: FileChange, outbound: OutboundGate): FileView {
  const {path, from, before, after} = change
  const binary = [before, after].some((state) => state && isBinary(state.bytes))
  const [oldText, newText] = binary ? ['', ''] : [textOf(before), textOf(after)]
  const oldLines = splitLines(oldText)
  const newLines = splitLines(newText)
  const edits = lineDiff(oldLines, newLines)

  // Whole files are redacted, since a hunk alone may not show that a value is a secret. The old side goes first: a
  // secret found there is then known in the new one, wherever it has moved.
  const shown = (text: string, lines: string[], name: string): string[] => {
    const redacted = edits.length > 0 ? outbound.redact(text, name).text : text
    return redacted === text ? lines : splitLines(redacted)
  }
  const hunks = hunksOf(edits, shown(oldText, oldLines, from ?? path), shown(newText, newLines, path))
  return {change, summary: summaryOf(change, edits), hunks, isBinary: binary}
}
