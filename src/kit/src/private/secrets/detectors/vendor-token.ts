import {lazy} from '../../lazy.ts'
import {isFiller, readsAsWords} from '../plausibility.ts'
import {type Detector, matchAt, type TokenFormat} from '../rule.ts'
import {acrossPieces} from './split-token.ts'

/** An escape such as `\n` or `%3D` ends in a letter or digit, and still separates. So does the `/bot` in Telegram's URLs. */
const TOKEN_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|\\u00[0-9a-fA-F]{2}|\[[\d;]{0,12}m|/bot)`
const NOT_IN_ESCAPE = String.raw`(?!(?<=\\)[nrt])`
const TOKEN_END = '(?![A-Za-z0-9])'
/** Long base64, such as an embedded image, holds every short marker sooner or later. */
const BASE64_BEFORE = /(?<=[A-Za-z0-9+/]{64})/y
const BASE64_AFTER = /[+/][A-Za-z0-9+/]{40}/y
const SHORTEST_TOKEN = 12

function compile({lead, markers, body}: TokenFormat): RegExp {
  const marker = markers.map((text) => text.replace(/[^\w]/g, '\\$&')).join('|')
  return new RegExp(
    `(?=${marker})(?<=${TOKEN_START}(${lead ? NOT_IN_ESCAPE + lead.source : ''}))(?:${marker})(${body.source})${TOKEN_END}`,
    'y',
  )
}

function wholeToken(format: TokenFormat): Detector {
  const pattern = lazy(() => compile(format))
  const {checksum} = format
  return {
    keywords: format.markers,
    detect(text, at) {
      const match = matchAt(pattern(), text, at)
      if (!match) return undefined
      const [rest, lead = '', body = ''] = match
      const start = at - lead.length
      const end = at + rest.length
      if (matchAt(BASE64_BEFORE, text, start) || matchAt(BASE64_AFTER, text, end)) return undefined
      if (isFiller(lead + body) || readsAsWords(lead + body)) return undefined
      const token = lead + rest
      const doubtful = checksum !== undefined && !token.endsWith(checksum.of(token.slice(0, -checksum.length)))
      return {rule: format, start, end, doubtful}
    },
  }
}

/** Source maps and lists of names are full of short markers, with a comma or a bracket close behind. */
function breaksOff(text: string, from: number): boolean {
  for (let at = from; at < from + SHORTEST_TOKEN; at++) {
    const code = text.charCodeAt(at)
    if (code === 0x2c || code === 0x3b || code === 0x28 || code === 0x29) return true
  }
  return false
}

export function vendorToken(format: TokenFormat): Detector {
  const {keywords, detect} = acrossPieces(wholeToken(format))
  // A marker with text ahead of it may be near the token's end.
  if (format.lead) return {keywords, detect}
  return {keywords, detect: (text, at, options) => (breaksOff(text, at) ? undefined : detect(text, at, options))}
}
