import type {Severity} from '@terminal221b/contracts'
import {belowHigh, ONE_LOWER} from '../scanning/severity.ts'
import {hasStandIn, isArmouredText, isEncodedFiller, readsAsMadeUp} from './context/made-up.ts'
import {type FileRole, roleOf} from './context/paths.ts'
import {isPublishedSample} from './context/published.ts'
import type {ValueContext} from './context/value-context.ts'
import type {Detection, NamedFormat, SecretRule, TokenFormat} from './rule.ts'

export interface Candidate extends Pick<Detection, 'rule' | 'doubtful'>, ValueContext {
  readonly value: string
}

export interface Rating {
  readonly severity: Severity
  /** Why it is below the level of its rule. */
  readonly lowered?: string
}

type Place = FileRole | 'comment'

const PLACES: Readonly<Record<Place, string>> = {
  test: 'it is in a test or its data',
  documentation: 'it is in documentation',
  example: 'it is in an example',
  translation: 'it is in a translation',
  development: 'it is in settings for development',
  comment: 'it is in a comment',
}
const DOUBTFUL = 'its form or its name speaks against a working secret'
const PUBLIC = 'a key of this kind is public by design. Check that it is restricted'

const TEST_MODE_RULE = /-(?:test|sandbox)(?:-|$)/
/** Some rules cover both of a vendor's modes. */
const TEST_MODE_PREFIX = /^[A-Za-z]{2,12}_(?:test|TEST)[_-]/

/** Only its vendor makes a value of this shape, wherever it was put afterwards. */
function isLiveKey(rule: SecretRule | TokenFormat | NamedFormat, value: string): boolean {
  if ('inTutorials' in rule && rule.inTutorials) return false
  if (TEST_MODE_RULE.test(rule.id) || !('markers' in rule || 'names' in rule)) return false
  const markers = 'markers' in rule ? rule.markers : []
  return !hasStandIn(markers.reduce((rest, marker) => rest.replace(marker, ' '), value))
}

/** Undefined for what is plainly no secret, which no scan reports. Redaction does not ask. */
export function rate({rule, doubtful, value, place: inText, issued}: Candidate, path: string): Rating | undefined {
  const isGeneric = rule.id.startsWith('generic-')
  if (inText === 'published' || isPublishedSample(value)) return undefined
  if (isArmouredText(value) || (isGeneric && isEncodedFiller(value))) return undefined
  if (inText === 'public') return {severity: 'low', lowered: `Lowered: ${PUBLIC}.`}
  if ('markers' in rule && !TEST_MODE_RULE.test(rule.id) && TEST_MODE_PREFIX.test(value))
    return {severity: belowHigh(rule.severity), lowered: "Lowered: it is a key for its vendor's test mode."}

  const severity = doubtful ? ONE_LOWER[rule.severity] : rule.severity
  const role = roleOf(path)
  const place = role === 'development' ? (inText ?? role) : (role ?? inText)
  if (!place || (place === 'development' && issued) || (!doubtful && isLiveKey(rule, value)))
    return doubtful ? {severity, lowered: `Lowered: ${DOUBTFUL}.`} : {severity}

  // A line that was commented out, or a developer's settings, may well hold a password that is in use.
  const holdsDemos = place !== 'comment' && place !== 'development'
  if (isGeneric && holdsDemos && (doubtful || readsAsMadeUp(value))) return undefined
  return {severity: belowHigh(severity), lowered: `Lowered: ${PLACES[place]}${doubtful ? `, and ${DOUBTFUL}` : ''}.`}
}
