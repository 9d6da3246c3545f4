import {URL_PASSWORD} from './detectors/http-credentials.ts'
import {lazy} from '../lazy.ts'
import {CONNECTION_STRING, POSITION_RULES} from './positions/rules.ts'
import type {Detection} from './rule.ts'
import {SECRET_RULES} from './rules.ts'

/** What a rule may match beyond a more specific one before the rest counts as part of the secret. */
const STRAY_CHARACTERS = 12
/** These know a value by its name alone. */
const BY_NAME = /^generic-(?:secret|password)$/

const ranks = lazy(() => new Map(SECRET_RULES.map(({id}, rank) => [id, rank])))
/** A user's own rule is the most specific of all. */
const rankOf = ({rule}: Detection): number => ranks().get(rule.id) ?? -1

/** Whatever the order in which the detectors ran. */
const inOrder = (a: Detection, b: Detection): number =>
  a.start - b.start || b.end - a.end || rankOf(a) - rankOf(b) || Number(a.doubtful ?? 0) - Number(b.doubtful ?? 0)

function merged(first: Detection, second: Detection): Detection {
  const [specific, other] = rankOf(second) < rankOf(first) ? [second, first] : [first, second]
  const whole = {...specific, start: first.start, end: Math.max(first.end, second.end)}
  const isPlaced = POSITION_RULES.includes(other.rule)
  // An SQL Server URL's port and parameters pass for a password when one of them holds an `@`.
  if (other.rule === CONNECTION_STRING && specific.rule === URL_PASSWORD && other.end > specific.end) return other
  // A position knows where its value ends, and that a strong one is in use.
  if (isPlaced && BY_NAME.test(specific.rule.id))
    return other.doubtful ? whole : {...whole, rule: {...specific.rule, severity: other.rule.severity}, doubtful: false}
  if (isPlaced && POSITION_RULES.includes(specific.rule)) return whole
  return whole.end - whole.start - (specific.end - specific.start) < STRAY_CHARACTERS ? specific : whole
}

/** In order, with each value under the most specific of the rules that match it. */
export function withoutOverlaps(found: Detection[]): Detection[] {
  const kept: Detection[] = []
  for (const detection of found.sort(inOrder)) {
    const previous = kept.at(-1)
    if (previous && detection.start < previous.end) kept[kept.length - 1] = merged(previous, detection)
    else kept.push(detection)
  }
  return kept
}
