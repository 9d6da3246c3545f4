import {type Detection, type Detector, matchAt, type DetectOptions} from '../rule.ts'
import {bindingAt} from './assignment-syntax.ts'
import {valuesOf} from './bound-values.ts'
import type {Candidate} from './expression.ts'
import {judge} from './named-value.ts'
import {NAME_KEYWORDS, type SecretName, secretName} from './secret-name.ts'
import {joined, openingQuote, piecesAt} from './string-literal.ts'

export {GENERIC_PASSWORD, GENERIC_SECRET} from './named-value.ts'

/** What leads up to a token that is meant to be public: Firebase's download link, or an ACME challenge. */
const PUBLISHED = /(?<=alt=media&|(?:http|dns)-?01[^]{0,160})token/iy
/** From a closing quote to the end of what it is compared with. */
const COMPARED_WITH =
  /["'](?: ?[=!]==? ?| -c?(?:eq|ne) |\.[eE]quals\w{0,10}\(|\)?, ?)((?:[\w$@.[(:-]|->|(?<=[[(])["']){2,100})/y
const LAST_NAME = /[\w.-]{2,48}(?=\(?$)/
const COMPARISON_CALL = /(?<=cmp|hash_equals|\.[eE]quals|compare_digest)\((?=["'])/y

function judged(named: SecretName, candidates: readonly Candidate[], options: DetectOptions): Detection[] {
  const found: Detection[] = []
  for (const candidate of candidates) {
    if (found.some(({start, end}) => start <= candidate.start && candidate.end <= end)) continue
    const detection = judge(named, candidate, options)
    if (detection) found.push(detection)
  }
  return found
}

export const assignedSecret: Detector = {
  keywords: NAME_KEYWORDS,
  detect(text, at, options) {
    const binding = bindingAt(text, at, options)
    if (!binding) return undefined
    const found = judged(binding.named, valuesOf(text, binding, options), options)
    return found.length === 0 || (binding.name === 'token' && matchAt(PUBLISHED, text, at)) ? undefined : found
  },
}

function comparedAt(text: string, close: number, options: DetectOptions): Detection[] | undefined {
  const other = matchAt(COMPARED_WITH, text, close)?.[1]
  const name = other && LAST_NAME.exec(other)?.[0]
  const named = name ? secretName(name) : null
  const open = named ? openingQuote(text, close) : undefined
  const string = open === undefined ? undefined : joined(piecesAt(text, open))
  return named && string ? judged(named, [{...string, literal: true}], options) : undefined
}

/** The value comes first: `"value" === password`, `"value".equals(password)`, `hash_equals("value", $token)`. */
export const COMPARISON_DETECTORS: readonly Detector[] = [
  {
    keywords: ['"', "'"].flatMap((quote) => [' ==', ' !=', '===', '!==', '.equals'].map((end) => quote + end)),
    detect: comparedAt,
  },
  {
    keywords: ['cmp(', 'equals(', 'digest('],
    detect(text, at, options) {
      const parenthesis = at + (/c/i.test(text.charAt(at)) ? 'cmp' : 'equals').length
      const [first] = matchAt(COMPARISON_CALL, text, parenthesis) ? piecesAt(text, parenthesis + 1) : []
      return first && comparedAt(text, first.end, options)
    },
  },
]
