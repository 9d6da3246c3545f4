import {lazy} from '../../lazy.ts'
import {isFiller, looksRandom, readsAsWords} from '../plausibility.ts'
import {type Detection, type Detector, matchAt, type NamedFormat} from '../rule.ts'
import {evidenceFor, type Mention} from './vendor-mention.ts'

interface Patterns {
  /** Much quicker than `next`, and most mentions of a vendor have nothing of the kind nearby. */
  readonly anywhere: RegExp
  readonly next: RegExp
}

/** How far a value may stand from the vendor's name. */
const REACH = 240
const USUAL_LENGTH = 100
const VALUE_START = String.raw`(?<=^|[^\w+/\\-]|\\[nrt])`
const VALUE_END = String.raw`(?![\w+/=(-]|\.\w)`
const WORD_START = /(?<![A-Za-z])|(?<=\\[nrt])|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z])/y
const WORD_END = /(?![a-z])|api|app|key|token|secret|auth|client|access/y
/** A command may give its credentials first and the vendor's URL last. */
const COMMAND_BEFORE_HOST = new RegExp(String.raw`(?<=:\/\/[\w.-]{0,60})(?<=((?:[^\n]|(?<=\\\r?)\n){0,${REACH}}))`, 'y')

function spellingsOf(name: string): string[] {
  return [...new Set(['_', '-', '.', ' ', ''].map((separator) => name.replaceAll('_', separator)))]
}

function isPlausible(value: string): boolean {
  return /\d/.test(value) ? !isFiller(value) && !readsAsWords(value) : looksRandom(value)
}

function compile({value}: NamedFormat): Patterns {
  const source = value.source.replace(/^\^|\$$/g, '')
  return {anywhere: new RegExp(source), next: new RegExp(`[^]{0,${REACH}}?${VALUE_START}(${source})${VALUE_END}`, 'y')}
}

function valuesNear(text: string, mention: Mention, format: NamedFormat, {anywhere, next}: Patterns): Detection[] {
  const found: Detection[] = []
  let from = mention.start - (matchAt(COMMAND_BEFORE_HOST, text, mention.start)?.[1]?.length ?? 0)
  if (!anywhere.test(text.slice(from, mention.end + REACH + USUAL_LENGTH))) return found
  for (let match; (match = matchAt(next, text, from));) {
    const [passed, value = ''] = match
    const end = from + passed.length
    const start = end - value.length
    if (start > mention.end + REACH) break
    const evidence = isPlausible(value) && evidenceFor(text, mention, start, format.noun)
    if (evidence) found.push({rule: format, start, end, doubtful: evidence === 'weak'})
    from = end
  }
  return found
}

/** One detector for each way to write the vendor's name. */
export function namedToken(format: NamedFormat): Detector[] {
  const {names, labels = []} = format
  const patterns = lazy(() => compile(format))
  const detector = (keyword: string, isLabel: boolean): Detector => ({
    keywords: [keyword],
    detect(text, start) {
      const end = start + keyword.length
      if (!matchAt(WORD_START, text, start) || !matchAt(WORD_END, text, end)) return undefined
      return valuesNear(text, {start, end, isLabel}, format, patterns())
    },
  })
  return [
    ...names.flatMap(spellingsOf).map((name) => detector(name, false)),
    ...labels.flatMap(spellingsOf).map((label) => detector(label, true)),
  ]
}
