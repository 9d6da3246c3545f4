import type {Severity} from '@terminal221b/contracts'
import type {NamedFormat, TokenFormat} from '../rule.ts'

type Row = readonly [
  id: string,
  description: string,
  severity: Severity,
  markers: string | readonly string[],
  body: RegExp,
  more?: Pick<TokenFormat, 'lead' | 'checksum'>,
]

/** For a marker that is also a word, as in `cache-key-` before a digest. */
export const NOT_IN_A_NAME = {lead: /(?<![_./-])/}

/** Where a source gives the prefix and no length, the body is a range wide enough for any. */
export function from(source: string, ...rows: Row[]): TokenFormat[] {
  return rows.map(([id, description, severity, markers, body, more]) => ({
    id,
    description,
    severity,
    source,
    markers: typeof markers === 'string' ? [markers] : markers,
    body,
    ...more,
  }))
}

type NamedRow = readonly [
  id: string,
  description: string,
  severity: Severity,
  names: string | readonly string[],
  value: RegExp,
  more?: Pick<NamedFormat, 'labels' | 'noun' | 'standsAlone' | 'inTutorials'>,
]

/** Formats with no marker. `value` is the whole of one. */
export function namedFrom(source: string, ...rows: NamedRow[]): NamedFormat[] {
  return rows.map(([id, description, severity, names, value, more]) => ({
    id,
    description,
    severity,
    source,
    names: typeof names === 'string' ? [names] : names,
    value,
    ...more,
  }))
}

export const UUID = /[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}/
