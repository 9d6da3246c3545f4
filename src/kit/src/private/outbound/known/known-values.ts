import {fromBase64, inBase64, unescaped} from './encodings.ts'
import {GramTable, SHORTEST} from './gram-table.ts'
import {isTheValue, type Known, knownAs, type Origin} from './judge.ts'

export interface Span {
  readonly rule: string
  readonly start: number
  readonly end: number
}

/** Certificates and public keys have these words too. */
const ARMOUR = /-{4,5} ?(?:BEGIN|END) [A-Z\d ]{1,40}-{4,5}/g

/** The values that have been found, for finding them again: whole, in part or re-encoded, where nothing marks them. */
export class KnownValues {
  #grams: GramTable | undefined
  readonly #owners: Known[] = []
  readonly #byValue = new Map<string, Known>()
  /** Entered by the next search, which many runs never make. */
  readonly #waiting: Array<[value: string, known: Known]> = []

  add(value: string, origin: Origin): void {
    if (value.length < SHORTEST) return
    const earlier = this.#byValue.get(value)
    if (earlier && !(earlier.isDemo && origin.isDemo === false)) return
    const known = knownAs(value, origin)
    this.#byValue.set(value, known)
    this.#waiting.push([value, known])
    const decoded = fromBase64(value)
    if (decoded) this.add(decoded, {...origin, lead: undefined})
  }

  /** In no order, and they may overlap. */
  find(text: string): Span[] {
    if (text.length < SHORTEST || this.#byValue.size === 0) return []
    const grams = this.#table()
    const spans: Span[] = []
    grams.search(text, (start, end, owner) => {
      const rule = this.#ruleAt(text, start, end, owner)
      if (rule) spans.push({rule, start, end})
    })
    const plain = unescaped(text)
    if (plain.text === text) return spans
    grams.search(plain.text, (from, to, owner) => {
      const [start] = plain.rangeOf(from)
      const [, end] = plain.rangeOf(to - 1)
      // With nothing undone inside it, the first search has judged it.
      if (end - start === to - from) return
      const rule = this.#ruleAt(plain.text, from, to, owner)
      if (rule) spans.push({rule, start, end})
    })
    return spans
  }

  /** Undefined if what matched is as likely to be ordinary text. */
  #ruleAt(text: string, start: number, end: number, owner: number): string | undefined {
    const whole = this.#byValue.get(text.slice(start, end))
    const known = whole ?? (this.#owners[owner - 1] as Known)
    return isTheValue({text, start, end, isWhole: whole !== undefined}, known) ? known.rule : undefined
  }

  #table(): GramTable {
    const grams = (this.#grams ??= new GramTable())
    for (const [value, known] of this.#waiting.splice(0)) {
      const owner = this.#owners.push(known)
      const bare = value.replace(ARMOUR, '').trim()
      const encoded = known.isDemo && !known.isRandom ? [] : inBase64(bare)
      for (const form of new Set([bare, unescaped(bare).text, ...encoded])) grams.add(form, owner)
    }
    return grams
  }
}
