import {styled} from '@terminal221b/contracts'
import {Highlighter} from '../../markdown/highlight.ts'
import {banded, hang, type Row, rowOf, wrapRow} from '../text/rows.ts'

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/
const SIDES = {'+': {colour: 'green', tone: 'added'}, '-': {colour: 'red', tone: 'removed'}} as const
const CUT = /^\\ (The diff is cut short.*)/m
const REMARK = /^(rename |(old|new) mode|deleted file|Binary files|GIT binary)/

function fileRows(section: string, width: number, isNamed: boolean, highlighter: Highlighter): Row[] {
  const [header = '', ...hunks] = section.split(/^(?=@@ )/m)
  const path = (/^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(header) ?? / "?b\/(.*?)"?$/m.exec(header))?.[1] ?? ''
  const remarks = header.split('\n').filter((line) => REMARK.test(line))
  const title = [...(isNamed ? [styled('bold', path)] : []), ...remarks.map((remark) => styled('dim', remark))]
  const last = hunks.at(-1) ?? ''
  const digits = String(Number(HUNK.exec(last)?.[2] ?? 0) + last.split('\n').length).length

  const longest = hunks.flatMap((hunk) => hunk.split('\n')).reduce((most, line) => Math.max(most, line.length), 0)
  const bandWidth = Math.min(width, digits + 3 + longest)

  const body = hunks.flatMap((hunk, index) => {
    const [range = '', ...lines] = hunk.replace(/\r?\n$/, '').split(/\r?\n/)
    let [before = 0, after = 0] = HUNK.exec(range)?.slice(1).map(Number) ?? []
    const kept = lines.filter((line) => !/^[-\\]/.test(line)).map((line) => line.slice(1))
    const coloured = highlighter.whole(path.split(/[./]/).at(-1) ?? '', kept).values()
    const rows = lines.flatMap((line) => {
      const sign = line.charAt(0)
      if (sign === '\\') return []
      const number = String(sign === '-' ? before : after).padStart(digits)
      if (sign !== '+') before++
      if (sign !== '-') after++
      const side = sign === '+' || sign === '-' ? SIDES[sign] : undefined
      const code = line.slice(1)
      const text = (sign === '-' ? undefined : coloured.next().value) ?? (side ? styled(side.colour, code) : code)
      const gutter = styled(side?.colour ?? 'dim', `${number} ${sign} `)
      const folded = hang(gutter, wrapRow(rowOf(text), width - digits - 3, 'characters'))
      return side ? folded.map((row) => banded(row, side.tone, bandWidth)) : folded
    })
    return index > 0 ? [rowOf(styled('dim', '⋮'.padStart(digits))), ...rows] : rows
  })
  return [...title.flatMap((text) => wrapRow(rowOf(text), width)), ...body]
}

/** A diff in git's format, numbered and coloured. A lone file is not named, since its tool call names it. */
export function diffRows(diff: string, width: number, isNamed = false): Row[] {
  const [cut] = CUT.exec(diff)?.slice(1) ?? []
  const sections = diff.split(/^(?=diff --git )/m)
  const highlighter = new Highlighter()
  const rows = sections.flatMap((section) => fileRows(section, width, isNamed || sections.length > 1, highlighter))
  return cut ? [...rows, ...wrapRow(rowOf(styled('dim', cut)), width)] : rows
}
