// A secret that is known by its shape, written in pieces: `"first" + "second"`, or over a continuation line.
import {type Detection, type Detector, matchAt} from '../rule.ts'
import {endAt} from './sticky.ts'
import {joinedAt, LINE_BREAK, type Value} from './string-literal.ts'

const TO_SEAM = /(?:[Bb]earer )?[\w+/=.:~-]{1,2048}(?=["'`](?![,;)\]}])|\\\r?\n)/y
const CONTINUED = new RegExp(String.raw`(\\${LINE_BREAK})([\w+/=.:~-]{1,2048})`, 'y')
const MAX_PIECES = 32
/** Room for what a format has ahead of its marker. */
const CONTEXT = 120

function pieceAfter(text: string, end: number): Value | undefined {
  if (text[end] !== '\\') return joinedAt(text, end + 1)
  const [, gap = '', value] = matchAt(CONTINUED, text, end) ?? []
  return value === undefined ? undefined : {value, start: end + gap.length, end: end + gap.length + value.length}
}

function placeOf(offset: number, pieces: readonly Value[]): number {
  let rest = offset
  for (const {value, start} of pieces) {
    if (rest < value.length) return start + rest
    rest -= value.length
  }
  return pieces.at(-1)?.end ?? offset
}

/** The same detector, which also reads the pieces as one. Its keyword must be whole, and in the first of them. */
export function acrossPieces(detector: Detector): Detector {
  return {
    keywords: detector.keywords,
    detect(text, at, options) {
      const seam = endAt(TO_SEAM, text, at)
      let piece = seam < 0 ? undefined : pieceAfter(text, seam)
      if (!piece) return detector.detect(text, at, options)
      const start = Math.max(0, at - CONTEXT)
      const pieces: Value[] = [{value: text.slice(start, seam), start, end: seam}]
      for (; piece && pieces.length < MAX_PIECES; piece = pieceAfter(text, piece.end)) pieces.push(piece)
      const whole = pieces.map(({value}) => value).join('')
      const found = [detector.detect(whole, at - start, options) ?? []].flat()
      if (found.length === 0) return detector.detect(text, at, options)
      return found.map((each): Detection => ({
        ...each,
        start: placeOf(each.start, pieces),
        end: placeOf(each.end - 1, pieces) + 1,
      }))
    },
  }
}
