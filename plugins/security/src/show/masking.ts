import type {Finding} from '@terminal221b/contracts/records/finding'
import {findSecretsToRedact} from '@terminal221b/kit/secrets'
import {isSecretFile} from '@terminal221b/kit/workspace'

type Span = readonly [start: number, end: number]

const MASK = '[hidden]'
/** A shorter value is too likely to be an ordinary word somewhere else. */
const MIN_REPEATED_LENGTH = 8
/** What a scan would pass as too weak or too like a placeholder may still be somebody's password. */
const CREDENTIAL_SHAPES = [
  /(?:pass(?:word|wd|phrase)|pwd|secret|token|api_?key)["']?\s{0,3}(?::|=>|:?={1,3})\s{0,3}(?<quote>["'])(?<value>(?:(?!\k<quote>).){1,200})\k<quote>/dgi,
  /:\/\/[^\s:/@]{0,100}:(?<value>[^\s/@]{1,200})@/dg,
]
/** Each line of an env or key file, but for the name that it sets. */
const SETTING_VALUE = /^(?:(?:export )?[A-Za-z_][\w.-]{0,40} ?=(?![=\r\n]))?(?<value>.*)$/dgm

function valuesOf(pattern: RegExp, text: string): Span[] {
  return [...text.matchAll(pattern)].flatMap(({indices}) => (indices?.groups?.value ? [indices.groups.value] : []))
}

/** Without columns a finding covers its lines whole. */
function spanOf({line, column = 1, endLine = line, endColumn = Infinity}: Finding, starts: readonly number[]): Span[] {
  if (line === undefined || endLine === undefined) return []
  const end = starts.at(-1) ?? 0
  const offset = (row: number, at: number): number => Math.min((starts[row - 1] ?? end) + at - 1, starts[row] ?? end)
  return [[offset(line, column), offset(endLine, endColumn)]]
}

function copiesOf(value: string, text: string): Span[] {
  const spans: Span[] = []
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
    spans.push([at, at + value.length])
  return spans
}

/**
 * A file's lines with every secret masked. The whole file is searched, since a line from the middle of a key looks like
 * nothing. `reported` are its secret findings, whose format only their scanner may know; `values` are the project's.
 */
export function maskedLines(
  text: string,
  path: string,
  reported: readonly Finding[],
  values: Iterable<string>,
): string[] {
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({index}) => index + 1), text.length]
  const detected = [
    ...findSecretsToRedact(text, path).map(({start, end}): Span => [start, end]),
    ...reported.flatMap((finding) => spanOf(finding, starts)),
  ]
  const known = new Set([...values, ...detected.map((span) => text.slice(...span))].map((value) => value.trim()))
  const spans = [
    ...detected,
    ...[...known].filter(({length}) => length >= MIN_REPEATED_LENGTH).flatMap((value) => copiesOf(value, text)),
    ...[...CREDENTIAL_SHAPES, ...(isSecretFile(path) ? [SETTING_VALUE] : [])].flatMap((shape) => valuesOf(shape, text)),
  ].sort(([a], [b]) => a - b)

  let masked = ''
  let copied = 0
  for (const [start, end] of spans) {
    if (end <= Math.max(start, copied)) continue
    masked += text.slice(copied, start) + text.slice(Math.max(start, copied), end).replace(/\S(?:[^\n]*\S)?/g, MASK)
    copied = end
  }
  return (masked + text.slice(copied)).replace(/\r?\n$/, '').split(/\r?\n/)
}
