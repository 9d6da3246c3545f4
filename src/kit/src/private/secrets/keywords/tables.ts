// The memory that search.wat reads. A filter is asked about the four bytes at every second place: three choose a slot,
// and the fourth a bit of it. Each keyword is entered at an even offset and at an odd one, so one of them is met
// wherever it stands.
//
// From address 0: a mask for each slot; the address of each slot's newest entry; pairs of masks for the bytes that may
// come before and after the four; then the keywords and their entries. A keyword is its number, its length and its
// characters. An entry is the address of the slot's next entry or 0, the offset of the hashed bytes in the keyword, and
// the keyword's address. Every number takes four bytes.

/** Dropping bits 5 and 7 folds letter case. It also confuses a few other characters, which callers tell apart. */
const FOLD = 0x5f
const SLOTS = 1 << 16
const ENTRY_WORDS = 3
/** From rare to common in source code. Anything else is rarer still. */
const BY_FREQUENCY = 'ZQJXKWYVB"_HGFM(.UPDLCSNORIATE '
/** The odd offset of a keyword of three characters is the byte before it, which may be any of these once folded. */
const FOLDED_BYTES = 64

/** A hash of a number's three low bytes, whatever their case. */
const slotOf = (bytes: number): number => Math.imul(bytes & 0x5f5f5f, 0x9e3779b1) >>> 16

/** Where the two masks for these four bytes are. */
const neighboursOf = (four: number): number => 2 * SLOTS + 2 * (Math.imul(four & 0x1f5f5f5f, 0x85ebca6b) >>> 17)

/** A shift takes a character's low five bits. Outside the keyword, any byte may stand. */
const bitAt = (keyword: string, at: number): number =>
  at >= 0 && at < keyword.length ? 1 << keyword.charCodeAt(at) : -1

/** Of every second offset from `first` on, that of the four characters least likely to turn up by chance. */
function rarestOffset(keyword: string, first: number, weights: Uint8Array): number {
  let best = first
  let bestScore = Infinity
  for (let at = first; at + 4 <= keyword.length; at += 2) {
    let score = 1
    for (let index = at, previous = 0; index < at + 4; index++) {
      const code = keyword.charCodeAt(index)
      // Where a word ends, the characters are not those of a common syllable.
      score *= (weights[code & FOLD] ?? 0) / (previous > 0x60 && code < 0x61 ? 8 : 1)
      previous = code
    }
    if (score < bestScore) {
      best = at
      bestScore = score
    }
  }
  return best
}

const wordsOf = ({length}: string): number => 2 + Math.ceil(length / 4)

export function bytesOfTables(keywords: readonly string[]): number {
  const entriesOf = ({length}: string): number => 1 + (length > 3 ? 1 : FOLDED_BYTES)
  return 4 * keywords.reduce((sum, each) => sum + wordsOf(each) + ENTRY_WORDS * entriesOf(each), 3 * SLOTS)
}

export function writeTables(keywords: readonly string[], memory: ArrayBuffer): void {
  const words = new Int32Array(memory)
  const bytes = Buffer.from(memory)
  const weights = new Uint8Array(FOLD + 1).fill(4)
  for (let rank = 0; rank < BY_FREQUENCY.length; rank++)
    weights[BY_FREQUENCY.charCodeAt(rank) & FOLD] = 3 * 1.14 ** rank
  let free = 3 * SLOTS

  function enter(keyword: string, address: number, offset: number, first = keyword.charCodeAt(offset)): void {
    const three = first | (keyword.charCodeAt(offset + 1) << 8) | (keyword.charCodeAt(offset + 2) << 16)
    const slot = slotOf(three)
    const fourths = bitAt(keyword, offset + 3)
    words[slot] = (words[slot] ?? 0) | fourths
    for (let left = fourths; left !== 0; left &= left - 1) {
      const masks = neighboursOf(three | ((31 - Math.clz32(left & -left)) << 24))
      words[masks] = (words[masks] ?? 0) | bitAt(keyword, offset - 1)
      words[masks + 1] = (words[masks + 1] ?? 0) | bitAt(keyword, offset + 4)
    }
    words[free] = words[SLOTS + slot] ?? 0
    words[free + 1] = offset
    words[free + 2] = address
    words[SLOTS + slot] = 4 * free
    free += ENTRY_WORDS
  }

  keywords.forEach((keyword, number) => {
    const address = 4 * free
    words[free] = number
    words[free + 1] = bytes.write(keyword, address + 8, 'latin1')
    free += wordsOf(keyword)
    enter(keyword, address, rarestOffset(keyword, 0, weights))
    if (keyword.length > 3) return enter(keyword, address, rarestOffset(keyword, 1, weights))
    for (let byte = 0; byte < FOLDED_BYTES; byte++) enter(keyword, address, -1, (byte & 31) | ((byte & 32) << 1))
  })
}
