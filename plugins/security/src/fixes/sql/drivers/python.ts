// The DB-API's drivers, asyncpg, Django, SQLAlchemy and pandas.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {argumentAfter, bare, type Call, callOf} from '../../calls.ts'
import {decline, type FixRequest} from '../../fixer.ts'
import type {Edit, SourceFile} from '../../source-file.ts'
import {valueOf} from '../../variables.ts'
import {
  type Argument,
  type Binding,
  dbmsOf,
  declineDriver,
  type Driver,
  evidenceOf,
  type ExistingParameters,
  isNamed,
  merged,
  styleSeenIn,
  type Target,
} from '../driver.ts'
import {historyOf} from '../history.ts'
import {literalIn, operand} from '../values.ts'
import {among, declineCall, withSql} from './arguments.ts'

const PERCENT: Driver = {styles: ['%s', '%(name)s'], isTextual: true}
const SQLITE: Driver = {dbms: 'sqlite', styles: ['?', '?1', ':name']}
const ASYNCPG: Driver = {dbms: 'postgres', styles: ['$1'], isStrict: true}

const DRIVERS: readonly (readonly [RegExp, Driver])[] = [
  [/\b(aio)?sqlite3?\b/, SQLITE],
  [/psycopg|aiopg/i, {...PERCENT, dbms: 'postgres'}],
  [/mysql/i, {...PERCENT, dbms: 'mysql'}],
  [/asyncpg/, ASYNCPG],
  [/duckdb|pyodbc/, {styles: ['?']}],
]

function driverOf(request: FixRequest, takesLists = true): Driver {
  const [names = '', imports = '', manifest = ''] = evidenceOf(request)
  const seen = styleSeenIn(request.file)
  if (/django\.db/.test(names)) return PERCENT
  for (const evidence of [names, imports]) {
    const [first, another] = DRIVERS.filter(
      ([name, driver]) => name.test(evidence) && (takesLists || driver === ASYNCPG),
    )
    if (first && !another) return first[1]
    if (first) return declineDriver()
  }
  if (/\bdjango\.db\b/.test(imports)) return PERCENT
  // Before version 2, SQLAlchemy's own `execute` took plain text, with placeholders that depend on the object.
  if (/sqlalchemy/i.test(names + imports)) declineDriver()
  if (seen) return seen === '?' ? {styles: ['?']} : seen === '$1' ? ASYNCPG : PERCENT
  const [first, another] = DRIVERS.filter(([name]) => name.test(manifest))
  return first && !another && !/sqlalchemy/i.test(manifest) ? first[1] : declineDriver()
}

/** The call of SQLAlchemy's `text` that an argument is. */
function textCall(file: SourceFile, node: Syntax): Call | undefined {
  const inner = bare(node)
  const values = inner.kind === 'identifier' ? historyOf(file, inner).writes.at(-1)?.values : [inner]
  const call = values?.[0] && callOf(bare(values[0]))
  return call?.name.text === 'text' ? call : undefined
}

const givenAs = (node: Syntax): ExistingParameters =>
  /^(tuple|list|dictionary)$/.test(node.kind) ? {items: node.children} : {whole: node}

function container(
  file: SourceFile,
  node: Syntax | undefined,
  {style, values}: Binding,
  add: (code: string) => Edit,
  isList: boolean,
): Edit[] {
  if (values.length === 0) return []
  const spread = (code: string): string => (isNamed(style) ? '**' : '*') + code
  const written = ({code, name, spreads}: Argument): string =>
    spreads ? spread(code) : isNamed(style) ? `${literalIn(file, name)}: ${code}` : code
  const given = node && givenAs(node)
  if (given && 'items' in given && given.items.length > 0 && !node?.text.endsWith(',)'))
    return among(file, given.items, values, written, add)
  const items = merged(given, values, spread, written)
  const [only] = values
  const code =
    items.length === 1 && only?.spreads
      ? only.code
      : isNamed(style)
        ? `{${items.join(', ')}}`
        : isList
          ? `[${items.join(', ')}]`
          : `(${items.join(', ')}${items.length === 1 ? ',' : ''})`
  return [node ? file.replace(node, code) : add(code)]
}

const KEYWORDS = ['params', 'parameters', 'vars', 'args']

/** `execute(sql, values)`, or with `params=` if the place after the statement is not the values'. */
function listed(
  file: SourceFile,
  call: Call,
  sql: Syntax,
  driver: Driver,
  {keyword = '', isList = false} = {},
): Target {
  const node = KEYWORDS.map((name) => call.keywords.get(name)).find(Boolean) ?? (keyword ? undefined : call.args[1])
  if (call.list.children.some(({kind}) => kind.endsWith('_splat')) || (!keyword && !node && call.args[0] !== sql))
    declineCall(call.name)
  if (node && 'whole' in givenAs(node) && operand(node) !== node.text && node.kind !== 'none') declineCall(call.name)
  const add = (code: string): Edit =>
    keyword
      ? argumentAfter(file, call.list.children.at(-1) as Syntax, `${keyword}=${code}`)
      : argumentAfter(file, sql, code)
  const isNone = node?.kind === 'none'
  return {
    driver,
    sql,
    place: call.node,
    given: node && !isNone ? givenAs(node) : undefined,
    bind: (binding) => [
      ...withSql(file, sql, binding),
      ...container(file, isNone ? undefined : node, binding, isNone ? (code) => file.replace(node, code) : add, isList),
    ],
  }
}

const starred = ({code, spreads}: Argument): string => (spreads ? `*${code}` : code)

function variadic(file: SourceFile, call: Call, sql: Syntax): Target {
  const items = call.args.slice(1)
  return {
    driver: ASYNCPG,
    sql,
    place: call.node,
    given: items.length > 0 ? {items} : undefined,
    bind: (binding) => [
      ...withSql(file, sql, binding),
      ...among(file, items, binding.values, starred, (code) => argumentAfter(file, sql, code)),
    ],
  }
}

function alchemy(request: FixRequest, call: Call, sql: Syntax): Target {
  const {file} = request
  const driver: Driver = {
    dbms: dbmsOf(request),
    styles: [':name'],
    isStrict: /asyncpg/.test(evidenceOf(request).join(' ')),
  }
  if (
    /^(execute|scalars?)$/.test(call.name.text) &&
    call.keywords.size === 0 &&
    valueOf(file, call.args[1] ?? sql).kind !== 'list'
  )
    return listed(file, call, sql, driver)
  if (call.name.text.startsWith('read_sql')) return listed(file, call, sql, driver, {keyword: 'params'})
  if (call.keywords.size > 0) declineCall(call.name)
  // `bindparams` gives each value the type of its own, and a query's clauses share their names.
  const written = ({code, name, spreads}: Argument): string => (spreads ? `**${code}` : `${name}=${code}`)
  return {
    driver: {...driver, isStrict: driver.isStrict || /psycopg(?!2)/.test(evidenceOf(request).join(' '))},
    sql,
    place: call.node,
    isClause: true,
    suffix: `_${file.lines.positionOf(sql.start).line}`,
    bind: (binding) => [file.replace(sql, `${binding.sql}.bindparams(${binding.values.map(written).join(', ')})`)],
  }
}

export function pythonTarget(request: FixRequest, call: Call): Target {
  const {file} = request
  const name = call.name.text
  const sql =
    call.args[0] ?? ['sql', 'query', 'statement', 'operation'].map((key) => call.keywords.get(key)).find(Boolean)
  if (!sql || name === 'executemany') declineCall(call.name)
  if (name === 'executescript')
    decline('`executescript` takes no parameters. Run each statement with `execute`, and commit afterwards.')
  if (textCall(file, sql)) return alchemy(request, call, sql)
  if (name === 'raw' || name === 'RawSQL') {
    if (name === 'raw' && !/objects|manager|using\(/.test(call.receiver?.text ?? '')) declineDriver()
    return {...listed(file, call, sql, {...PERCENT, alwaysFormats: true}, {isList: true}), isClause: name === 'RawSQL'}
  }
  if (name.startsWith('read_sql')) {
    const driver = driverOf(request)
    if (call.args.length > 2 || driver === ASYNCPG) declineCall(call.name)
    return listed(file, call, sql, driver, {keyword: 'params'})
  }
  if (/^fetch(row|val)?$/.test(name))
    return driverOf(request, false) === ASYNCPG ? variadic(file, call, sql) : declineDriver()
  if (name !== 'execute' && name !== 'exec_driver_sql') declineCall(call.name)
  if (/session$/i.test(call.receiver?.text ?? '') && name === 'execute')
    return /sqlalchemy/i.test(evidenceOf(request).join(' ')) ? alchemy(request, call, sql) : declineDriver()
  const driver = driverOf(request)
  return driver === ASYNCPG ? variadic(file, call, sql) : listed(file, call, sql, driver, {isList: driver === PERCENT})
}
