// Tables whose header names a column of credentials: a CSV file, or the rows of an INSERT statement.
import {type Detection, type Detector, matchAt, type DetectOptions} from '../rule.ts'
import {credential, type Evidence, evidenceUnder} from './credential.ts'
import {STATEMENT, STORED_CREDENTIAL} from './rules.ts'
import {GAP, quotedAt, sticky, type Value} from './value-syntax.ts'

const TABLE_FILE = /\.[ct]sv$/i
const FIRST_SEPARATOR = /(?:[^",;\t\r\n]|"[^"]{0,200}"){0,200}([,;\t])/y
const INSERT = sticky(
  String.raw`INSERT (?:[A-Z]{2,8} ){0,2}INTO [\w.\x60"[\]]{1,100} ?\(([\w\s,\x60"[\]]{1,1000})\)${GAP}?VALUES${GAP}?\(`,
  'i',
)
const NEXT_INSERT = new RegExp(INSERT.source, 'gi')
/** A number, a parameter, or a call such as `now()`. */
const SQL_EXPRESSION = /(?:[^,()'"\\;]|\([^()]{0,200}\)){0,200}/y
const SQL_LEAD = sticky(String.raw`${GAP}?(?:[NE](?='))?`)
const NEXT_FIELD = sticky(String.raw`${GAP}?(?:,|\) ?,${GAP}?\()`)
const CREDENTIAL_COLUMN = /^(?!.*(?:hash|salt|crypt|digest))(?=.*(?:pass|pwd|secret|token|api_?key))\w{1,40}$/i
const DIGEST = /^[\da-f]{32,128}$/i

/** What the values under this heading must show. A bare `key` only names a row. */
function evidenceIn(heading: string): Evidence | undefined {
  const name = heading.replace(/^\W{1,80}|\W{1,80}$/g, '').replaceAll(' ', '_')
  return CREDENTIAL_COLUMN.test(name) ? evidenceUnder(name) : undefined
}

/** Each field with its column and row. Parsers do not say where in the text a field is. */
function* csvFields(text: string, separator: string): Generator<[column: number, row: number, value: Value]> {
  const field = String.raw`(?:"((?:[^"]|""){0,4000})"|([^${separator}\r\n]{0,4000}))(${separator}|[\r\n]{1,4}|$)`
  let column = 0
  let row = 0
  for (const {1: quoted, 2: bare = '', 3: ending, index} of text.matchAll(new RegExp(field, 'gy'))) {
    yield [column++, row, quoted === undefined ? {text: bare, start: index} : {text: quoted, start: index + 1}]
    if (ending !== separator) {
      column = 0
      row++
    }
  }
}

export function credentialColumns(text: string, options: DetectOptions): Detection[] {
  const separator = TABLE_FILE.test(options.path) && matchAt(FIRST_SEPARATOR, text, 0)?.[1]
  if (!separator) return []
  const columns: Array<Evidence | undefined> = []
  const found: Detection[] = []
  for (const [column, row, value] of csvFields(text, separator)) {
    if (row === 0) columns.push(evidenceIn(value.text))
    else if (column === 0 && !columns.some(Boolean)) break
    const evidence = row > 0 && columns[column]
    const detection = evidence && credential(text, value, {rule: STORED_CREDENTIAL, evidence}, options)
    if (detection) found.push(detection)
  }
  return found
}

/** Each field of each row from `from` on, with its column. Only strings have a value. No row is read for two statements. */
function* sqlFields(text: string, from: number): Generator<[column: number, value: Value | undefined]> {
  const end = matchAt(NEXT_INSERT, text, from)?.index ?? text.length
  for (let at = from, column = 0; at < end;) {
    at += matchAt(SQL_LEAD, text, at)?.[0].length ?? 0
    const string = quotedAt(text, at)
    yield [column, string]
    at = string?.after ?? at + (matchAt(SQL_EXPRESSION, text, at)?.[0].length ?? 0)
    const next = matchAt(NEXT_FIELD, text, at)?.[0]
    if (next === undefined) return
    at += next.length
    column = next.endsWith('(') ? 0 : column + 1
  }
}

export const insertedCredentials: Detector = {
  keywords: ['INSERT I', 'INSERT OR '],
  detect(text, at, options) {
    const [lead = '', names] = matchAt(INSERT, text, at) ?? []
    const headings = names?.split(',') ?? []
    const columns = headings.map(evidenceIn)
    if (!columns.some(Boolean)) return undefined
    const found: Detection[] = []
    for (const [column, value] of sqlFields(text, at + lead.length)) {
      const evidence = columns[column]
      if (!evidence || !value) continue
      // A database keeps the digests of passwords.
      if (DIGEST.test(value.text) && /pass|pwd/i.test(headings[column] ?? '')) continue
      const detection = credential(text, value, {rule: STATEMENT, evidence}, options)
      if (detection) found.push(detection)
    }
    return found
  },
}
