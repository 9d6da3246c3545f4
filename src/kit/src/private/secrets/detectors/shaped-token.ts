import {NAMED_FORMATS} from '../formats/named.ts'
import {lazy} from '../../lazy.ts'
import {looksRandom} from '../plausibility.ts'
import type {Detection} from '../rule.ts'
import {runShape} from '../runs.ts'

/** No format that stands alone is shorter, or has other characters. */
const TOKEN_RUN = runShape('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.%', 50)
const LONGEST_RUN = 200
/** Each has this many letters and digits in a row, before a `.` or `-` or after a `%`. That spares it a search of its own. */
export const SHORTEST_PART = 23

const shapes = lazy(() =>
  NAMED_FORMATS.filter(({standsAlone}) => standsAlone).map((rule) => ({
    rule,
    // An escape before it and a full stop after it are part of the run.
    shape: new RegExp(`^(|[nrt]|%[0-9A-F]{2})(${rule.value.source.slice(1, -1)})\\.?$`),
  })),
)

/** A token with no marker whose parts and their lengths give it away, around one of those parts. */
export function shapedToken(text: string, partStart: number, partEnd: number): Detection | undefined {
  if (text.charAt(partEnd) !== '.' && text.charAt(partEnd) !== '-' && text.charAt(partStart - 1) !== '%')
    return undefined
  const isInRun = (at: number): boolean => TOKEN_RUN.members[text.charCodeAt(at)] === 1
  let runStart = partEnd
  let runEnd = partEnd
  while (runStart > 0 && runEnd - runStart <= LONGEST_RUN && isInRun(runStart - 1)) runStart--
  while (runEnd < text.length && runEnd - runStart <= LONGEST_RUN && isInRun(runEnd)) runEnd++
  if (runEnd - runStart < TOKEN_RUN.shortest || runEnd - runStart > LONGEST_RUN) return undefined
  const run = text.slice(runStart, runEnd)
  for (const {rule, shape} of shapes()) {
    const [, escape = '', value] = shape.exec(run) ?? []
    const start = runStart + escape.length
    if (value && looksRandom(value)) return {rule, start, end: start + value.length}
  }
  return undefined
}
