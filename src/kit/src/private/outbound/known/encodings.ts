// The everyday ways in which a value is written differently, and still is that value.

/** A text with its escapes undone, and with nothing left of colour codes and line breaks. */
export interface Unescaped {
  readonly text: string
  /** Where the character at this offset begins in the original, and where it ends. */
  rangeOf(offset: number): [start: number, end: number]
}

const COLOUR = String.raw`(?:\x1b|\\u001b|\\e|\\033|\^\[)\[[\d;]{0,24}[mK]`
const LINE_BREAK = String.raw`(?:\\?\r?\n|(?:\\r)?\\n)[ \t]{0,80}`
const ESCAPE = String.raw`\\u[\da-fA-F]{4}|\\x[\da-fA-F]{2}|\\[!-/:-@[-\x60{-~]|(?:%[\da-fA-F]{2}){1,256}|&(?:#x[\da-fA-F]{1,4}|#\d{1,5}|amp|lt|gt|quot|apos);`
const ENCODED = new RegExp(`${COLOUR}|${LINE_BREAK}|(${ESCAPE})`, 'g')
const ENTITIES: Readonly<Record<string, string>> = {amp: '&', lt: '<', gt: '>', quot: '"', apos: "'"}

function meaningOf(escape: string): string {
  if (escape.startsWith('%')) return Buffer.from(escape.replaceAll('%', ''), 'hex').toString()
  if (escape.startsWith('\\'))
    return escape.length === 2 ? escape.charAt(1) : String.fromCharCode(Number.parseInt(escape.slice(2), 16))
  return ENTITIES[escape.slice(1, -1)] ?? String.fromCharCode(Number(`0${escape.slice(2, -1)}`))
}

export function unescaped(original: string): Unescaped {
  const changes: Array<{at: number; length: number; start: number; end: number}> = []
  let shortfall = 0
  const text = original.replace(ENCODED, (match: string, escape: string | undefined, start: number) => {
    const meaning = escape ? meaningOf(escape) : ''
    changes.push({at: start - shortfall, length: meaning.length, start, end: start + match.length})
    shortfall += match.length - meaning.length
    return meaning
  })
  return {
    text,
    rangeOf(offset) {
      let from = 0
      let to = changes.length
      while (from < to) {
        const middle = (from + to) >> 1
        if ((changes[middle]?.at ?? 0) <= offset) from = middle + 1
        else to = middle
      }
      const {at = 0, length = 0, start = 0, end = 0} = changes[from - 1] ?? {}
      if (offset < at + length) return [start, end]
      const place = end + offset - at - length
      return [place, place + 1]
    },
  }
}

/** The characters that depend on the value alone, at each of the three places where it can begin in longer base64. */
export function inBase64(value: string): string[] {
  const bytes = Buffer.from(value)
  return [0, 1, 2].map((skipped) =>
    Buffer.concat([Buffer.alloc(skipped), bytes])
      .toString('base64')
      .slice(Math.ceil((skipped * 4) / 3), Math.floor(((skipped + bytes.length) * 4) / 3)),
  )
}

/** What the value says, if it is text in base64. */
export function fromBase64(value: string): string | undefined {
  if (!/^[\w+/-]{8,}={0,2}$/.test(value)) return undefined
  const text = Buffer.from(value, 'base64').toString('latin1')
  return /^[ -~\t\r\n]+$/.test(text) ? text.trim() : undefined
}
