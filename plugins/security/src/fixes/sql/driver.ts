// What a fix must know of a database library, and of the call that hands it a statement.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline, type FixRequest} from '../fixer.ts'
import {dialectOf} from '../languages/index.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {manifestOf} from './manifest.ts'

export type Style = '?' | '?1' | '$1' | '%s' | '%(name)s' | ':name' | '$name' | '@name'
export type Dbms = 'sqlite' | 'postgres' | 'mysql'

export const isNamed = (style: Style): boolean => style.includes('name')
export const isNumbered = (style: Style): boolean => style.endsWith('1')

export interface Driver {
  /** Those that it takes. The first is used unless the statement has another. */
  readonly styles: readonly [Style, ...Style[]]
  readonly dbms?: Dbms
  /** It finds placeholders without parsing SQL, and so also between quotes. */
  readonly isTextual?: boolean
  /** It sends text as text, which PostgreSQL will not compare with a column of another type. */
  readonly isStrict?: boolean
  /** It wants a number of its field's own class, which the fix cannot know. */
  readonly refusesNumbers?: boolean
  /** It leaves each parameter's type to the server, so a number can be sent as text. */
  readonly infersTypes?: boolean
  /** It binds every JavaScript number as a float, and reads double quotes only as a name. */
  readonly wantsBigInt?: boolean
  /** It reads `%` as a mark even in a statement that has no parameters. */
  readonly alwaysFormats?: boolean
}

/** A value to pass, or several. */
export interface Argument {
  readonly code: string
  readonly name: string
  /** How many of the call's own values come ahead of it. Infinite if it comes after them all. */
  readonly index: number
  /** It is a list or a map of values. */
  readonly spreads?: boolean
  /** It was between quotes, and is not a pattern. */
  readonly wasQuoted?: boolean
  readonly isText?: boolean
  /** Of its placeholder, if that has a fixed one. */
  readonly number?: number
}

export interface Binding {
  readonly style: Style
  readonly values: readonly Argument[]
  /** What the statement's argument now reads. */
  readonly sql: string
  /** How many placeholders the statement had already. */
  readonly marks: number
}

/** The parameters that a call already has: written out one by one, or as one expression. */
export type ExistingParameters = {readonly items: readonly Syntax[]} | {readonly whole: Syntax}

export interface Target {
  readonly driver: Driver
  readonly sql: Syntax
  /** Where the values are passed. */
  readonly place: Syntax
  readonly given?: ExistingParameters
  /** Its parameters are set by later calls. */
  readonly isBoundLater?: boolean
  /** It takes a condition, and not a whole statement. */
  readonly isClause?: boolean
  /** What keeps its parameters' names apart from those of other calls. */
  readonly suffix?: string
  readonly caveat?: string
  /** How a value is written where it is gathered, if not as it is. */
  readonly gathers?: (value: Argument) => string
  /** Every edit of the call, its statement's argument included. */
  bind(binding: Binding): Edit[]
}

const DBMS_NAMES: Readonly<Record<Dbms, RegExp>> = {
  sqlite: /sqlite|libsql/i,
  postgres: /postgres|psycopg|asyncpg|pgx|lib\/pq\b|pg8000|(^|["\s])pg(-promise)?(["\s.(]|$)/i,
  mysql: /mysql|mariadb/i,
}

export const dbmsNamedIn = (text: string): Dbms[] =>
  (Object.keys(DBMS_NAMES) as Dbms[]).filter((dbms) => DBMS_NAMES[dbms].test(text))

const importsOf = (file: SourceFile): string =>
  dialectOf(file)
    .bindings(file)
    .map(({module}) => ` ${module} `)
    .join('') + (file.text.match(/\bjdbc:\w+|\b(sqlite3?|postgres(ql)?|mysql)(\+\w+)?:\/\//g)?.join(' ') ?? '')

/** Where a library's name may be found, the surest first. */
export function evidenceOf(request: FixRequest): string[] {
  const {file, facts} = request
  const names = facts?.receiver.filter((name) => !name.startsWith('~')) ?? []
  return [names.join(' '), file.once(importsOf), manifestOf(request).replace(/^.*\/\/ indirect\s*$/gm, '')]
}

/** Undefined if the surest evidence names several. */
export function dbmsOf(request: FixRequest): Dbms | undefined {
  const [dbms, another] =
    evidenceOf(request)
      .map(dbmsNamedIn)
      .find(({length}) => length > 0) ?? []
  return another ? undefined : dbms
}

export const mayBePostgres = (request: FixRequest): boolean =>
  evidenceOf(request)
    .map(dbmsNamedIn)
    .find(({length}) => length > 0)
    ?.includes('postgres') ?? false

const SEEN: readonly [Style, RegExp][] = [
  ['?', /(=|\blike|\bvalues\s*\()\s*\?[\s,)'"`]/i],
  ['$1', /(=|\blike|\bvalues\s*\()\s*\$1\b/i],
  ['%s', /(=|\blike|\bvalues\s*\()\s*%s[^\n]*["'], *[([]/i],
]

function learnStyle({text, language}: SourceFile): Style | undefined {
  const lines = text.match(/^.*\b(select|insert|update|delete|where|values)\b.*$/gim)?.join('\n') ?? ''
  const [seen, another] = SEEN.filter(([style, mark]) => (style !== '%s' || language === 'python') && mark.test(lines))
  return another ? undefined : seen?.[0]
}

/** The one style of placeholder that the file's statements have. */
export const styleSeenIn = (file: SourceFile): Style | undefined => file.once(learnStyle)

export function declineDriver(): never {
  decline(
    'Neither the file nor its manifest tells which database driver runs this, and each has its own placeholders. Pass the value as a parameter.',
  )
}

/** The call's own values with the new ones in their places. */
export function merged(
  given: ExistingParameters | undefined,
  values: readonly Argument[],
  spread: (code: string) => string,
  written: (value: Argument) => string = ({code}) => code,
): string[] {
  const own = !given ? [] : 'items' in given ? given.items.map(({text}) => text) : [spread(given.whole.text)]
  const at = (index: number): string[] =>
    values
      .filter((value) => Math.min(value.index, own.length) === index)
      .map((value) => (value.spreads ? spread(value.code) : written(value)))
  return [...own.flatMap((code, index) => [...at(index), code]), ...at(own.length)]
}
