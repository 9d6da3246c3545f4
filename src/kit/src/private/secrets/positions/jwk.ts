import {looksRandom} from '../plausibility.ts'
import {type Detection, type Detector, matchAt} from '../rule.ts'
import {membersAround} from './enclosing-object.ts'
import {JSON_WEB_KEY} from './rules.ts'

const KEY_TYPE = /["']?kty(?:\\?["'])? ?(?:=>|:) ?\\?["'](?:RSA|EC|OKP|oct)\\?["']/y
/** RFC 7518, sections 6.2.2, 6.3.2 and 6.4. */
const PRIVATE_MEMBER = /^(?:[dpqk]|d[pq]|qi)$/
const NUMBER = /^[\w+/-]{16,}={0,2}$/
const LONE_MEMBER = /("\w{1,2}": ?")([\w-]{43,2000})"/y

export const JWK_DETECTORS: readonly Detector[] = [
  {
    keywords: ['"kty', "'kty", 'kty:'],
    detect(text, at, {forRedaction}) {
      if (!matchAt(KEY_TYPE, text, at)) return undefined
      const found = membersAround(text, at)
        .filter((member) => PRIVATE_MEMBER.test(member.name) && NUMBER.test(member.text) && looksRandom(member.text))
        .map(({start, text: {length}}): Detection => ({rule: JSON_WEB_KEY, start, end: start + length}))
      const first = found[0]
      const last = found.at(-1)
      // One key is one finding, though each of its numbers needs a mask of its own.
      return forRedaction || !first || !last ? found : {...first, end: last.end}
    },
  },
  // A line of a key, as grep or a diff shows it.
  {
    keywords: ['"d":', '"p":', '"q":', '"k":', '"dp":', '"dq":', '"qi":'],
    detect(text, at, {forRedaction}) {
      const [, lead = '', number] = (forRedaction && matchAt(LONE_MEMBER, text, at)) || []
      const start = at + lead.length
      return number && looksRandom(number) ? {rule: JSON_WEB_KEY, start, end: start + number.length} : undefined
    },
  },
]
