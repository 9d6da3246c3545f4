import {CliError, describeViolation, messageOf} from '@terminal221b/contracts'
import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import validateBundle from '@terminal221b/contracts/validators/case-bundle'
import {parseScope} from '@terminal221b/kit/scope'
import type {ErrorObject} from 'ajv'
import {readCaseFile} from './files.ts'
import {listedError} from './problems.ts'
import {applyRules} from './record-rules.ts'
import {emptyBundle, named, RECORD_ARRAYS, RECORD_KINDS, type RecordArray, type RecordOf} from './records.ts'

const MAX_PROBLEMS = 20
const EMPTY = emptyBundle()
const ADVICE = ['`terminal221b case template` prints a valid bundle.']

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function patternMeaning(pattern: string): string {
  if (pattern === '\\S') return 'must not be blank'
  if (pattern.includes('sha256')) return 'must be sha256: and 64 lowercase hex digits'
  return pattern.includes('T') ? 'must be a UTC time like 2027-03-15T10:00:00Z' : 'must be base64'
}

function describe(error: ErrorObject): string {
  // A record is validated as the only one of a bundle, so its fields start two steps down.
  const label = (path: string): string => (/^\w+\[0\]$/.test(path) ? 'the record' : path.replace(/^\w+\[0\]\./, ''))
  if (error.keyword === 'pattern')
    return describeViolation({...error, message: patternMeaning(error.params.pattern)}, label)
  const sentence = describeViolation(error, label)
  if (error.data === null) return `${sentence}, not null`
  if (error.keyword === 'enum' && error.data === 'sign_transfer') return `sign_transfer is never allowed; ${sentence}`
  if (error.keyword === 'additionalProperties' && !sentence.endsWith('?)')) {
    return `${sentence} (known: ${Object.keys(error.parentSchema?.properties).join(', ')})`
  }
  const allowed = error.keyword === 'required' && error.parentSchema?.properties[error.params.missingProperty].enum
  return allowed ? `${sentence} (one of: ${allowed.join(', ')})` : sentence
}

/** Every list in a record is of text. One that is not is cut after its first fault, or Ajv would report millions. */
function withShortLists(record: unknown): unknown {
  if (!isObject(record)) return record
  const cuts = Object.entries(record).flatMap(([field, list]) => {
    const fault = Array.isArray(list) ? list.findIndex((item) => typeof item !== 'string' || !item.trim()) : -1
    return fault === -1 ? [] : [[field, (list as unknown[]).slice(0, fault + 1)]]
  })
  return cuts.length > 0 ? {...record, ...Object.fromEntries(cuts)} : record
}

function violations(value: unknown): string[] {
  return validateBundle(value) ? [] : (validateBundle.errors ?? []).slice(0, MAX_PROBLEMS + 1).map(describe)
}

/** The value returned means nothing once `refuse` has been called. */
function checked<Name extends RecordArray>(
  array: Name,
  value: unknown,
  refuse: (problem: string) => void,
): RecordOf<Name> {
  const problems = violations({...EMPTY, [array]: [withShortLists(value)]})
  problems.forEach((problem) => refuse(problem))
  return problems.length > 0 ? (value as RecordOf<Name>) : applyRules(array, value as RecordOf<Name>, refuse)
}

function refusal(name: string, what: string, problems: readonly string[], advice?: string[]): CliError {
  const shown = problems.length > MAX_PROBLEMS ? [...problems.slice(0, MAX_PROBLEMS), 'and more'] : problems
  return listedError('invalid_input', `${name} is not a valid ${what}:`, shown, advice)
}

/** One record on its own, such as a task contract or an approval. `name` says where it came from, for errors. */
export function parseRecord<Name extends RecordArray>(array: Name, value: unknown, name: string): RecordOf<Name> {
  const problems: string[] = []
  const record = checked(array, value, (problem) => problems.push(problem))
  if (problems.length > 0) throw refusal(name, `${RECORD_KINDS[array].noun} record`, problems)
  return record
}

/** Returns the bundle as it is signed, sealed and written. Records go one by one, so a hopeless file is refused early. */
export function parseBundle(value: unknown, name: string): CaseBundle {
  if (!isObject(value)) throw refusal(name, 'case bundle', ['the top level must be an object'], ADVICE)
  const outline = Object.entries(value).map(([key, field]) => [key, Array.isArray(field) ? [] : field])
  const problems = violations(Object.fromEntries(outline))
  const bundle = emptyBundle()

  function* elementsOf(array: string): Generator<[number, unknown]> {
    const elements = (value as Record<string, unknown>)[array]
    for (const entry of Array.isArray(elements) ? elements.entries() : []) {
      if (problems.length > MAX_PROBLEMS) return
      yield entry
    }
  }

  for (const [index, manifest] of elementsOf('scope')) {
    try {
      bundle.scope.push(parseScope(withShortLists(manifest), `scope[${index}]`))
    } catch (error) {
      problems.push(messageOf(error).replace(/\.$/, ''))
    }
  }
  for (const array of RECORD_ARRAYS) {
    for (const [index, element] of elementsOf(array)) {
      const record = checked(array, element, (problem) => {
        const id = isObject(element) && element[RECORD_KINDS[array].idField]
        problems.push(`${array}[${index}]${typeof id === 'string' ? `, ${named(array, id)}` : ''}: ${problem}`)
      })
      ;(bundle[array] as unknown[]).push(record)
    }
  }
  if (problems.length > 0) throw refusal(name, 'case bundle', problems, ADVICE)
  return bundle
}

export function readBundle(path: string): CaseBundle {
  return parseBundle(readCaseFile(path), path)
}

export function readRecord<Name extends RecordArray>(array: Name, path: string): RecordOf<Name> {
  return parseRecord(array, readCaseFile(path), path)
}
