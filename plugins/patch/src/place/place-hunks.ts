import {CliError, type Repair} from '@terminal221b/contracts'
import {STRAY_BYTE} from '@terminal221b/kit/text'
import {applyLineEdits, byPosition, collide, type LineEdit} from '../diff/line-edits.ts'
import {type Hunk, type HunkLine, newSide, oldSide} from '../diff/model.ts'
import {BOM, type Ending, endingOf, splitLines, withoutBom, withoutEnding} from '../diff/text.ts'
import type {Mask} from './conflicts.ts'
import {Reindenter} from './indentation.ts'
import {locateHunks, type Location} from './locate.ts'
import {Target} from './target.ts'

export interface TextFile {
  readonly path: string
  readonly text: string
  readonly mask: Mask
}

export interface Placement {
  readonly text: string
  readonly repairs: Repair[]
  /** How many of the file's lines were above the last hunk, and those that were below it. */
  readonly around?: {readonly above: number; readonly below: readonly string[]}
}

const mapAdded = (hunk: Hunk, change: (text: string) => string): Hunk => ({
  ...hunk,
  lines: hunk.lines.map((line) => (line.kind === '+' ? {...line, text: change(line.text)} : line)),
})

/** Padding that every old line has gained is taken off the added lines too. */
function withoutPadding(hunk: Hunk, at: number, target: Target): Hunk {
  const paddings = oldSide(hunk).flatMap(({text}, offset) =>
    text.trim() === '' ? [] : [text.slice(text.trimEnd().length)].filter(() => !/\s$/.test(target.text(at + offset))),
  )
  const [padding] = paddings
  if (!padding || paddings.some((other) => other !== padding)) return hunk
  return mapAdded(hunk, (text) => (text.endsWith(padding) ? text.slice(0, -padding.length) : text))
}

/** Puts the bytes that a model saw as U+FFFD back in the lines that it rewrote. */
function withStrayBytes(hunk: Hunk, at: number, target: Target): Hunk {
  const removed = oldSide(hunk).map((line, offset) => (line.kind === '-' ? target.text(at + offset) : ''))
  const runs = removed.join('\n').match(new RegExp(`${STRAY_BYTE.source}+`, 'gu')) ?? []
  const marks = hunk.lines.flatMap((line) => (line.kind === '+' && line.text.match(/\ufffd+/g)) || [])
  if (runs.length === 0 || runs.length !== marks.length) return hunk
  return mapAdded(hunk, (text) => text.replace(/\ufffd+/g, (mark) => runs.shift() ?? mark))
}

function repairsOf({hunk, at, level, chosenBy}: Location, target: Target): Repair[] {
  const repairs = [...hunk.repairs]
  if (chosenBy || (at !== hunk.statedAt && target.lines.length > 0)) {
    const stated = hunk.statedAt === undefined || hunk.statedAt === at ? '' : `, not ${hunk.statedAt + 1}`
    repairs.push({kind: 'position', message: `placed at line ${at + 1}${stated}, by ${chosenBy ?? 'its content'}`})
  }
  if (level === 'indentation') repairs.push({kind: level, message: "followed the file's indentation"})
  if (level === 'trailing-space') {
    const hasStrayBytes = oldSide(hunk).some((_, offset) => !target.text(at + offset).isWellFormed())
    if (hasStrayBytes) repairs.push({kind: 'encoding', message: 'kept bytes that are not UTF-8'})
    else repairs.push({kind: level, message: 'ignored a difference in trailing space'})
  }
  return repairs
}

/** Whether the diff's line endings are meant: they are true to the file, which is mixed or is being converted. */
function meansItsEndings(hunk: Hunk, at: number, target: Target, isMixed: boolean): boolean {
  const isTrue = oldSide(hunk).every(({ending}, offset) => ending === endingOf(target.lines[at + offset] ?? ''))
  const removed = new Map(hunk.lines.filter(({kind}) => kind === '-').map(({text, ending}) => [text, ending]))
  const converts = ({kind, text, ending}: HunkLine): boolean =>
    kind === '+' && ending !== '' && (removed.get(text) || ending) !== ending
  return isTrue && (isMixed || hunk.lines.some(converts))
}

function editsOf(hunk: Hunk, at: number, endingFor: (line: HunkLine, position: number) => Ending): LineEdit[] {
  const edits: {start: number; end: number; lines: string[]}[] = []
  let position = at
  let open: (typeof edits)[number] | undefined
  for (const line of hunk.lines) {
    if (line.kind === ' ') open = undefined
    else if (!open) edits.push((open = {start: position, end: position, lines: []}))
    if (line.kind === '+') open?.lines.push(line.text + (line.ending && endingFor(line, open.start)))
    else position++
    if (open) open.end = position
  }
  return edits
}

/** Applies hunks to a file's text. Whatever they do not change stays as it is, and they all fit or it throws. */
export function placeHunks(file: TextFile, hunks: readonly Hunk[], label?: string): Placement {
  const {path, mask} = file
  const hasBom = file.text.startsWith(BOM)
  const target = new Target(path, splitLines(withoutBom(file.text)))
  const named = hunks.map((hunk, index) => ({
    hunk: hasBom ? {...hunk, lines: hunk.lines.map((line) => ({...line, text: withoutBom(line.text)}))} : hunk,
    name: label ?? `Hunk ${index + 1} of ${path}`,
  }))
  const locations = locateHunks(named, target, mask)
  const reindenter = locations.some(({level}) => level === 'indentation') && new Reindenter(target, locations)
  const isMixed = !file.text.includes('\n') || (file.text.includes('\r\n') && /(?<!\r)\n/.test(file.text))
  const endingNear = (at: number): Ending =>
    endingOf(target.lines[at] ?? '') || endingOf(target.lines[at - 1] ?? '') || endingOf(target.lines[0] ?? '') || '\n'

  const repairs: Repair[] = []
  let endsInNewline = file.text.endsWith('\n') || target.lines.length === 0
  const edits = locations.flatMap((location, index) => {
    const {at, name} = location
    let hunk = reindenter ? reindenter.reindent(location) : location.hunk
    if (!hunk) {
      throw new CliError('patch_conflict', `${name} fits at line ${at + 1}, but its indentation is not the file's.`, [
        'Indent the diff exactly as the file is indented.',
      ])
    }
    if (location.level !== 'exact') hunk = withStrayBytes(withoutPadding(hunk, at, target), at, target)
    repairs.push(...repairsOf(location, target).map((repair) => ({...repair, path, hunk: index + 1})))

    if (at + oldSide(hunk).length === target.lines.length) {
      const [before, after] = [oldSide(hunk), newSide(hunk)].map((side) => side.at(-1)?.ending === '')
      if (before !== after || after) endsInNewline = !after
    }
    const isMeant = meansItsEndings(hunk, at, target, isMixed)
    if (!isMeant && hunk.lines.some(({ending}) => ending !== '' && ending !== endingNear(at))) {
      repairs.push({kind: 'line-endings', message: "kept the file's line endings", path})
    }
    const own = editsOf(hunk, at, (line, position) => (isMeant && line.ending) || endingNear(position))
    return own.map((edit) => ({...edit, name}))
  })

  edits.sort(byPosition)
  for (const [index, edit] of edits.entries()) {
    const next = edits[index + 1]
    if (!next || !collide(edit, next)) continue
    throw new CliError('patch_conflict', `${next.name} changes line ${next.start + 1}, as another hunk does.`, [
      'Join the two into one hunk.',
    ])
  }

  const lines = applyLineEdits(target.lines, edits)
  const text = lines.map((line, at) => {
    if (at === lines.length - 1 && !endsInNewline) return withoutEnding(line)
    return line.endsWith('\n') ? line : line + endingNear(target.lines.length - 1)
  })
  const last = locations.at(-1)
  const around = last && {above: last.at, below: target.lines.slice(last.at + oldSide(last.hunk).length)}
  return {text: (hasBom && !removesBom(hunks) ? BOM : '') + text.join(''), repairs, around}
}

/** A mark that merely goes missing from a rewritten line is kept. It goes only if nothing else in its line changes. */
function removesBom(hunks: readonly Hunk[]): boolean {
  const lines = hunks[0]?.lines ?? []
  const marked = lines.find(({kind, text}) => kind === '-' && text.startsWith(BOM))
  return marked !== undefined && lines.find(({kind}) => kind === '+')?.text === marked.text.slice(1)
}
