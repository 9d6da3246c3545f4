import {lines, oneLine, styled, type Text} from '@terminal221b/contracts'

const plain = (text: Text): string =>
  typeof text === 'string' ? text : 'style' in text ? plain(text.text) : text.map(plain).join('')

/** Aligned columns of narrow characters under a dim heading. A column with nothing in it is left out. */
export function table(headings: readonly string[], rows: readonly (readonly Text[])[]): Text {
  const cells = [headings.map((heading) => styled('dim', heading)), ...rows].map((row) =>
    row.map((cell) => (typeof cell === 'string' ? oneLine(cell) : cell)),
  )
  const columns = headings.flatMap((_, index) => {
    const widths = cells.map((row) => plain(row[index] ?? '').length)
    return widths.slice(1).some(Boolean) ? [{index, width: widths.reduce((a, b) => Math.max(a, b))}] : []
  })
  return lines(
    cells.map((row) => {
      const last = columns.findLastIndex(({index}) => plain(row[index] ?? ''))
      return columns.slice(0, last + 1).map(({index, width}, at) => {
        const cell = row[index] ?? ''
        return at === last ? cell : [cell, ' '.repeat(width - plain(cell).length + 2)]
      })
    }),
  )
}
