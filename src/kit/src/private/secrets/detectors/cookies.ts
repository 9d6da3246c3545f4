import {looksRandom} from '../plausibility.ts'
import {type Detection, type Detector, matchAt} from '../rule.ts'
import {AUTHORIZATION} from './http-credentials.ts'

/** A header, a variable or a call, up to its first cookie. */
const LEAD =
  / -b .|cookies?(?:_?header|\.(?:set|add|append))?(?:\\?["'][\])]?)?[ \t]{0,4}(?:=>|:=|[:=,( ])[\s[{(]{0,40}(?:\\?["'`])?/iy
/** `name=value;` of a header, `"name": "value",` of a map, or `"name", "value"` of a call. */
const PAIR =
  /([\w.$-]{1,64})(=(?:\\?")?|["'] ?(?:[:,]|=>) ?["'])([^\0- ;,"'`\\]{0,2048})(?:\\?["'])?(?:[;,]\s{0,40}["']?)?/y
const SIGNS_IN = /sess|sid$|auth|token|jwt|remember|login|logged|identity|aspnet|^__(?:Host|Secure)-/i
const NOT_A_CREDENTIAL = /[cx]srf|forgery|^_(?:ga|gid|gcl|fbp|hj|_utm)|consent/i
const MAX_COOKIES = 24

/** The cookies that keep somebody signed in. Redaction takes every random one, since a site may call its own anything. */
export const cookies: Detector = {
  keywords: ['cookie', ' -b "', " -b '"],
  detect(text, at, {forRedaction}) {
    const lead = matchAt(LEAD, text, at)?.[0]
    if (lead === undefined || text[at - 1] === '=') return undefined
    const found: Detection[] = []
    for (
      let count = 0, from = at + lead.length, pair;
      count < MAX_COOKIES && (pair = matchAt(PAIR, text, from));
      count++
    ) {
      const [whole, name = '', operator = '', value = ''] = pair
      const start = from + name.length + operator.length
      const counts = ((forRedaction && operator.startsWith('=')) || SIGNS_IN.test(name)) && !NOT_A_CREDENTIAL.test(name)
      if (counts && value.length >= 16 && !/[{(<]|^sha\d+-/.test(value) && looksRandom(value))
        found.push({rule: AUTHORIZATION, start, end: start + value.length})
      from += whole.length
    }
    return found
  },
}
