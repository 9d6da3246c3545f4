// Whether the value in a credential's position is one, and how strong.
import {couldBePassword, isPasswordHash, isProse, isStandIn, isStrong} from '../detectors/password.ts'
import {secretName, wordsOf} from '../detectors/secret-name.ts'
import {looksGenerated, looksRandom} from '../plausibility.ts'
import {type Detection, matchAt, type DetectOptions, type SecretRule} from '../rule.ts'
import type {Value} from './value-syntax.ts'

/**
 * What the value must show. Where only a password can stand, `anything` that is no stand-in counts. Where other values
 * stand too, it takes the `mixed` characters of a password, or a `random` key.
 */
export type Evidence = 'anything' | 'mixed' | 'random'

export interface Position {
  readonly rule: SecretRule
  readonly evidence: Evidence
}

const REFERENCE = new RegExp(
  [
    /^["']?\$(?:env:|(?:[a-z_]+(?:[A-Z][a-z]+)*\d?|[A-Z_]+\d?|\d)(?:$|["']$|(?:\.|->|\[["'])[A-Za-z_]{2}))/, // variables
    /\$[A-Z]{2,20}_[A-Z]{2}|\$\{\w|\{\{ ?[\w.$]|\{% |^[%!][A-Za-z_]{3,40}\d?[%!]$|^(?:__|@)[A-Za-z_.]{3,40}(?:__|@)$/,
    /^[:@&][a-z_]+\d?$|^%(?:\d\$)?[a-zLI]$|^[@?](?:string|android|\+id|ref)[/:]|^\[\w+\(/, // parameters and resources
    /^(?:[A-Z]{2,20}\d?_){1,6}[A-Z]{2,20}\d?$|^<[A-Za-z][a-z_-]+[ >]?$|^--?[a-z-]+(?:=|$)/, // names and options
    /^(?:@?(?:\.{0,2}|~)\/[a-z.][\w.-]*\/[\w./-]*|\.\/[\w.-]+|(?:[A-Za-z]:|\\)\\.*|[\w./-]+\.(?:[a-z]{3,4}|p12|sh|js|py))$/, // files
    /^[A-Za-z_.]{5,60}\d?\((?:[a-z_.]*|["'].*)\)?$|^(?:[a-z]{2,20}\d?\.){2,9}[A-Z][a-z]\w*$/, // calls and classes
    /^(?:file|env|fd|op|arn|vault|https?):|^ENC[[(]|^\d{1,5}:\d{1,5}$|^v?\d+\.\d+\.\d+/,
    /^[ \t]|[ \t]$|^["'`]?[+.,&][A-Za-z_$][A-Za-z_.$()[\]]*\d?[+.,&]["'`]?$|^["'`] |^`.*`$/, // between two strings
  ]
    .map(({source}) => source)
    .join('|'),
)
/** Words that say what belongs in the place, and the defaults that manuals repeat. */
const NAMES_ITSELF =
  /pass(?!ion|age|port)|pwd|pw$|secret|token|(?<!mon|don|tur|hoc|whis)key|your|^my[a-z_-]{2,8}$|test|fake|mock|wrong|invalid|incorrect|change|something|anything|whatever|user|admin|root|guest|login|credential|hash|string|value|default|demo|^foo|^(?:postgres|mysql|mariadb|redis|mongo|oracle|android|tiger|manager|vagrant|ubuntu|docker|elastic|minio|rabbit)[a-z]{0,5}$|^(?:null|none|true|false|undefined|required|optional|disabled|enabled|prompt|stdin|unused|x-oauth-basic)$/i
const PUBLIC_ENTRY = /^(?:crt|cert|ca|pub|hosts)$/
const IDENTIFYING_ENTRY = /^(?:id|uuid|arn|email|tenant|account|bucket)$/
const DESCRIBING_ENTRY = /^(?:(?:user|host|db)?name|user|login|host|port|namespace|region|database|type|version|ttl)$/
const PROSE_AFTER = /[.,:]? [a-z]+ [a-z]+[ ,.]/y
const SHORTEST = 6
const SHORTEST_MASKED_KEY = 8
const SHORTEST_KEY = 12

function isReference(value: string): boolean {
  return isStandIn(value) || isPasswordHash(value) || REFERENCE.test(value)
}

const isRandom = (value: string): boolean =>
  looksGenerated(value) || (looksRandom(value) && /^\S*[A-Za-z]\S*$/.test(value))

/** A word or a phrase that somebody chose, as opposed to one that a sentence or a manual puts there. */
function isChosenWord(text: string, {text: value, start}: Value): boolean {
  if (NAMES_ITSELF.test(value) || isProse(value) || !/^[A-Za-z\d\x80-\xff]/.test(value)) return false
  if (/["']/.test(text[start - 1] ?? '')) return true
  return !/[.,:)]$|^[A-Z]+$/.test(value) && !matchAt(PROSE_AFTER, text, start + value.length)
}

function shows(evidence: Evidence, text: string, value: Value, {forRedaction}: DetectOptions): boolean {
  if (evidence === 'random')
    return value.text.length >= (forRedaction ? SHORTEST_MASKED_KEY : SHORTEST_KEY) && isRandom(value.text)
  if (couldBePassword(value.text)) return true
  return evidence === 'anything' && isChosenWord(text, value)
}

/** The value as a finding, if it is a credential. One that could be guessed is reported a level lower. */
export function credential(
  text: string,
  value: Value | undefined,
  {rule, evidence}: Position,
  options: DetectOptions,
): Detection | undefined {
  if (!value || value.text.length < SHORTEST || isReference(value.text)) return undefined
  if (!shows(evidence, text, value, options)) return undefined
  return {
    rule,
    start: value.start,
    end: value.start + value.text.length,
    doubtful: !(isStrong(value.text) && couldBePassword(value.text)),
  }
}

/** What a value must show under this name, if the name speaks of a secret at all. */
export function evidenceUnder(name: string): Evidence | undefined {
  const known = secretName(name)
  return known ? (known.isExact || (known.kind === 'secret' && /key$/i.test(name)) ? 'mixed' : 'random') : undefined
}

/** What a value must show among the entries of a secret, which also carries what goes with the credential. */
export function evidenceInSecret(name: string, {forRedaction}: DetectOptions): Evidence | undefined {
  if (evidenceUnder(name)) return 'anything'
  const noun = wordsOf(name).at(-1) ?? ''
  if (PUBLIC_ENTRY.test(noun)) return undefined
  if (IDENTIFYING_ENTRY.test(noun)) return forRedaction ? 'random' : undefined
  return DESCRIBING_ENTRY.test(noun) ? 'random' : 'mixed'
}

export const isDetection = (found: Detection | undefined): found is Detection => found !== undefined
