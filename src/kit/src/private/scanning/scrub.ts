import type {Finding} from '@terminal221b/contracts/records/finding'
import type {Excerpt} from './excerpts.ts'

const HIDDEN = '[hidden]'
const MIN_VALUE_LENGTH = 6
const MAX_TEXT_LENGTH = 500

export type Redact = (text: string) => string

/** The pieces of a matched secret that a scanner might quote. A name that is being given a value is not one. */
function valuesIn({match, rest}: Excerpt): string[] {
  const text = [match, ...rest].join('\n')
  const quoted = [...text.matchAll(/(["'`])(.*?)\1(\s*[:=])?/g)].map(([, , value = '', isName]) =>
    isName ? '' : value,
  )
  const words = text.replace(/[\w.-]{1,40}["']?\s*[:=](?=\s*[^\s=])/, ' ').split(/[\s"'`=:,;()@]+/)
  return [match.trim(), ...quoted, ...words].filter((value) => value.length >= MIN_VALUE_LENGTH)
}

/**
 * Takes secrets out of the text in another author's finding: the formats that we know, and whatever the finding
 * itself points at, since a scanner may know a format that we do not.
 */
export function scrubbed(finding: Finding, excerpt: Excerpt, redact: Redact): Finding {
  const values = finding.kind === 'secret' ? valuesIn(excerpt) : []
  const without = (hidden: string[]) => (text: string) =>
    redact(hidden.reduce((left, value) => left.replaceAll(value, HIDDEN), text)).slice(0, MAX_TEXT_LENGTH)
  const inProse = without(values)
  // An id often shares a plain word, such as the vendor's name, with the line it is about.
  const inId = without(values.filter((value) => /\d/.test(value)))
  const {rule, message, lowered, origin, trace, aliases, package: dependency, usage} = finding
  return {
    ...finding,
    rule: inId(rule),
    ...(message !== undefined && {message: inProse(message)}),
    ...(lowered !== undefined && {lowered: inProse(lowered)}),
    ...(origin !== undefined && {origin: inProse(origin)}),
    ...(trace && {trace: trace.map((step) => (step.note === undefined ? step : {...step, note: inProse(step.note)}))}),
    ...(usage && {usage: {status: usage.status}}),
    ...(aliases && {aliases: aliases.map(inId)}),
    ...(dependency && {package: {name: inProse(dependency.name), version: inProse(dependency.version)}}),
  }
}
