import {type Style, styled, type Text} from '@terminal221b/contracts'
import type {MarkedToken, Token, Tokens} from 'marked'
import type {Highlighter} from './highlight.ts'
import {type Run, runsOf, textOf, widthOf, wrapRuns} from './inline.ts'

const MIN_WIDTH = 12
const COLUMN_GAP = 2
const DIFF_STYLES: Readonly<Record<string, Style>> = {'+': 'green', '-': 'red', '@': 'cyan'}

const paragraph = (runs: Run[], width: number): Text[] => wrapRuns(runs, Math.max(width, MIN_WIDTH)).map(textOf)

function codeRows({text, lang}: Tokens.Code, highlighter: Highlighter): Text[] {
  const isDiff = lang === 'diff' || lang === 'patch'
  const code = text.trimEnd()
  const lines = code ? code.split('\n') : []
  const coloured = highlighter.growing(lang?.split(/[\s:,]/)[0] ?? '', lines)
  return lines.map((line, index) => {
    const style = isDiff ? DIFF_STYLES[line.charAt(0)] : 'cyan'
    return ['  ', coloured[index] ?? (style ? styled(style, line) : line)]
  })
}

function listRows({items, ordered, start}: Tokens.List, width: number, highlighter: Highlighter): Text[] {
  return items.flatMap((item, index) => {
    const marker = (ordered ? `${Number(start) + index}. ` : '• ') + (item.task ? (item.checked ? '[x] ' : '[ ] ') : '')
    const blocks = item.tokens.filter(({type}) => type !== 'checkbox')
    const [first = '', ...rest] = blocks.flatMap((token) => blockRows(token, width - marker.length, highlighter))
    return [[styled('dim', marker), first], ...rest.map((row) => [' '.repeat(marker.length), row])]
  })
}

/** Narrows the widest column until the table fits, and wraps inside the cells. */
function tableRows({header, rows}: Tokens.Table, width: number): Text[] {
  const cells = [
    header.map((cell) => runsOf(cell.tokens, ['bold'])),
    ...rows.map((row) => row.map((cell) => runsOf(cell.tokens))),
  ]
  const widths = header.map((_, column) => Math.min(width, Math.max(...cells.map((row) => widthOf(row[column] ?? [])))))
  const total = (): number => widths.reduce((sum, each) => sum + each + COLUMN_GAP, -COLUMN_GAP)
  for (let widest; total() > width && (widest = Math.max(...widths)) > MIN_WIDTH;)
    widths[widths.indexOf(widest)] = widest - 1

  const [heading = [], ...body] = cells.map((row) => {
    const wrapped = widths.map((columnWidth, column) => wrapRuns(row[column] ?? [], columnWidth))
    return Array.from({length: Math.max(1, ...wrapped.map((cell) => cell.length))}, (_, line) =>
      widths.map((columnWidth, column) => {
        const runs = wrapped[column]?.[line] ?? []
        const padding = column === widths.length - 1 ? 0 : Math.max(0, columnWidth - widthOf(runs)) + COLUMN_GAP
        return [textOf(runs), ' '.repeat(padding)]
      }),
    )
  })
  return [
    ...heading,
    styled('dim', widths.map((each) => '─'.repeat(each)).join(' '.repeat(COLUMN_GAP))),
    ...body.flat(),
  ]
}

/** One block as rows of at most `width` columns. Code is not wrapped, so that it can be copied. */
export function blockRows(block: Token, width: number, highlighter: Highlighter): Text[] {
  const token = block as MarkedToken
  switch (token.type) {
    case 'space':
      return []
    case 'heading':
      return paragraph(runsOf(token.tokens, token.depth === 1 ? ['bold', 'underline'] : ['bold']), width)
    case 'paragraph':
      return paragraph(runsOf(token.tokens), width)
    case 'code':
      return codeRows(token, highlighter)
    case 'list':
      return listRows(token, width, highlighter)
    case 'table':
      return tableRows(token, width)
    case 'blockquote':
      return token.tokens
        .flatMap((inner) => blockRows(inner, width - 2, highlighter))
        .map((row) => [styled('dim', '│ '), row])
    case 'hr':
      return [styled('dim', '─'.repeat(Math.max(0, Math.min(width, 40))))]
    default:
      return paragraph(runsOf([token]), width)
  }
}
