import {styled} from '@terminal221b/contracts'
import {Box, Text} from 'ink'
import {createContext, type ReactNode, useContext} from 'react'
import type {Draft} from '../composer/draft.ts'
import {caretRowOf, layOut, rowText} from '../composer/layout.ts'
import {CARET, clipRow, type Row, rowOf, type Tone, type Toned, toned, widthOf} from '../text/rows.ts'
import {paintRow, type Palette} from '../text/theme.ts'

export const Surface = createContext<{palette: Palette; width: number}>({palette: {}, width: 80})

/** The mark before a field, and a column for the caret after its last character. */
export const fieldWidth = (width: number): number => width - 3

/** Every word on the screen goes through here. A row is cut rather than wrapped, so heights can be counted. */
export function Rows({rows}: {rows: readonly Row[]}): ReactNode {
  const {palette, width} = useContext(Surface)
  return rows.map((row, index) => (
    <Box key={index} height={1} flexShrink={0}>
      <Text>{paintRow(clipRow(row, width), palette)}</Text>
    </Box>
  ))
}

export function Line({text = ''}: {text?: Toned}): ReactNode {
  return <Rows rows={[rowOf(text)]} />
}

/** Areas have no sides: terminals disagree about the width of some characters, and a right-hand border would show it. */
export function Rule({title = '', tone = 'dim'}: {title?: Toned; tone?: Tone}): ReactNode {
  const {width} = useContext(Surface)
  const head = title ? rowOf(toned(tone, '── '), title, ' ') : []
  return <Rows rows={[[...head, ...rowOf(toned(tone, '─'.repeat(Math.max(0, width - widthOf(head)))))]]} />
}

interface FieldOptions {
  readonly mark: Toned
  readonly placeholder?: string
  readonly width: number
  readonly maxRows: number
}

/** A draft with its caret. One that is too tall shows the rows around the caret. */
export function fieldRows(draft: Draft, {mark, placeholder = '', width, maxRows}: FieldOptions): Row[] {
  if (draft.text === '') return [[...rowOf(mark), {text: CARET, tones: []}, ...rowOf(styled('dim', placeholder))]]
  const layout = layOut(draft.text, fieldWidth(width))
  const first = Math.max(
    0,
    Math.min(caretRowOf(layout, draft.caret) - Math.floor(maxRows / 2), layout.length - maxRows),
  )
  return layout.slice(first, first + maxRows).map((row, index) => {
    const isCutBelow = index === maxRows - 1 && first + maxRows < layout.length
    const margin = index === 0 ? (first > 0 ? styled('dim', '↑ ') : mark) : isCutBelow ? styled('dim', '↓ ') : '  '
    return [...rowOf(margin), {text: rowText(row, draft.caret), tones: []}]
  })
}

export interface Listed {
  readonly label: string
  readonly detail?: string
  readonly current?: boolean
}

/** At most `height` of the items, with the selected one among them. */
export function List({
  items,
  selected,
  height,
  isNumbered,
}: {
  items: readonly Listed[]
  selected: number
  height: number
  isNumbered?: boolean
}): ReactNode {
  const width = useContext(Surface).width - (isNumbered ? 2 : 0)
  const first = Math.max(0, Math.min(selected - Math.floor(height / 2), items.length - height))
  const visible = items.slice(first, first + height)
  const widest = (texts: string[]): number => Math.max(0, ...texts.map((text) => widthOf(rowOf(text.slice(0, width)))))
  const detailWidth = widest(visible.map(({detail = ''}) => detail))
  const room = Math.max(Math.floor(width * 0.55), width - detailWidth - 6)
  const labelWidth = Math.min(room, widest(visible.map(({label, current}) => (current ? `${label} ✓` : label))))
  const rows = visible.map(({label, detail, current}, index) => {
    const isSelected = first + index === selected
    const text = label.slice(0, width * 2)
    const name = clipRow(
      rowOf(isSelected ? styled('cyan', styled('bold', text)) : text, current ? styled('green', ' ✓') : ''),
      labelWidth,
    )
    const gap = ' '.repeat(Math.max(0, labelWidth - widthOf(name)) + 2)
    return [
      ...rowOf(isNumbered ? styled('dim', `${first + index + 1} `) : ''),
      ...rowOf(isSelected ? styled('cyan', '❯ ') : '  '),
      ...name,
      ...rowOf(detail ? [gap, styled('dim', detail)] : ''),
    ]
  })
  return <Rows rows={rows} />
}

export function Hints({hints}: {hints: readonly (string | false)[]}): ReactNode {
  return <Line text={styled('dim', `  ${hints.filter(Boolean).join(' · ')}`)} />
}
