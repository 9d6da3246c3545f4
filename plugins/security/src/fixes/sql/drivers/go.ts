// database/sql, sqlx, pgx and GORM.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {argumentAfter, type Call} from '../../calls.ts'
import type {FixRequest} from '../../fixer.ts'
import type {Edit, SourceFile} from '../../source-file.ts'
import {type Argument, dbmsOf, declineDriver, type Driver, evidenceOf, styleSeenIn, type Target} from '../driver.ts'
import {holds} from '../order.ts'
import {anyIn} from '../unquoted.ts'
import {compact} from '../values.ts'
import {among, declineCall, runOf, withSql} from './arguments.ts'

const POSTGRES: Driver = {dbms: 'postgres', styles: ['$1'], infersTypes: true}
const RUNS = /^(Query(Row)?x?|(Must)?Exec|Get|Select)(Context)?$/

function driverOf(request: FixRequest): Driver {
  const dbms = dbmsOf(request)
  const seen = styleSeenIn(request.file)
  if (dbms === 'sqlite') return {dbms, styles: ['?', '?1', '$1']}
  if (dbms === 'mysql') return {dbms, styles: ['?']}
  if (dbms === 'postgres') return POSTGRES
  if (seen === '$1') return {styles: ['$1']}
  // With sqlx, `?` may be on its way to `Rebind`.
  return seen === '?' && request.file.named('Rebind').length === 0 ? {styles: ['?']} : declineDriver()
}

/** Go spreads only one slice, and only if that is all the values. */
function sliced(file: SourceFile, parts: readonly Pick<Argument, 'code' | 'spreads'>[]): string {
  let slice = ''
  let loose: string[] = []
  const flush = (): void => {
    if (loose.length > 0)
      slice = slice ? `append(${slice}, ${loose.join(', ')})` : `[]${anyIn(file)}{${loose.join(', ')}}`
    loose = []
  }
  for (const {code, spreads} of parts) {
    if (!spreads) loose.push(code)
    else {
      flush()
      slice = slice ? `append(${slice}, ${code}...)` : code
    }
  }
  flush()
  return `${slice}...`
}

function variadic(file: SourceFile, run: Call, from: number, sql: Syntax, driver: Driver): Target {
  const items = run.args.slice(from)
  const whole = items[0]?.kind === 'variadic_argument' ? items[0].children[0] : undefined
  const add = (code: string): Edit => {
    const previous = run.args[from - 1]
    return previous ? argumentAfter(file, previous, code) : file.insert(run.list.start + 1, code)
  }
  return {
    driver,
    sql,
    place: run.node,
    given: whole ? {whole} : items.length > 0 ? {items} : undefined,
    bind(loose) {
      const isCrowded = run.args.length + loose.values.length > 1
      const values = loose.values.map((value) => ({...value, code: isCrowded ? compact(value.code) : value.code}))
      const binding = {...loose, sql: holds(run.node, sql) ? compact(loose.sql) : loose.sql}
      if (values.length === 0 || (!whole && !values.some(({spreads}) => spreads)))
        return [...withSql(file, sql, binding), ...among(file, items, values, ({code}) => code, add)]
      const own = whole ? [{code: whole.text, spreads: true}] : items.map(({text}) => ({code: text}))
      const at = (index: number): Argument[] => values.filter((value) => Math.min(value.index, own.length) === index)
      const code = sliced(file, [...own.flatMap((each, index) => [...at(index), each]), ...at(own.length)])
      const first = items[0]
      const last = items.at(-1)
      return [
        ...withSql(file, sql, binding),
        first && last ? file.replace({start: first.start, end: last.end}, code) : add(code),
      ]
    },
  }
}

/** How many arguments come ahead of the statement, or of a prepared one's values. */
function leadOf({name, args}: Call): number {
  const hasContext =
    name.text.endsWith('Context') || /^(ctx|context\.\w+\(\)|[\w.]+\.Context\(\)|c)$/.test(args[0]?.text ?? '')
  return Number(hasContext) + Number(/^(Get|Select)/.test(name.text))
}

export function goTarget(request: FixRequest, call: Call): Target {
  const {file} = request
  const name = call.name.text
  const [names = '', imports = '', manifest = ''] = evidenceOf(request)
  const isPlain = /database\/sql|sqlx|pgx/
  const isGorm =
    /gorm/.test(names) ||
    (!isPlain.test(names) && /gorm/.test(imports + manifest) && (name !== 'Exec' || !isPlain.test(imports)))
  if (isGorm && /^(Raw|Exec|Where|Or|Not|Having|Joins|InnerJoins|Expr|First|Last|Take|Find|Delete)$/.test(name)) {
    const at = /^(First|Last|Take|Find|Delete)$/.test(name) ? 1 : 0
    const dbms = dbmsOf(request)
    const driver: Driver = {dbms, styles: ['?'], isTextual: true, infersTypes: dbms === 'postgres'}
    return {
      ...variadic(file, call, at + 1, call.args[at] ?? declineCall(call.name), driver),
      isClause: !/^(Raw|Exec)$/.test(name),
    }
  }
  const lead = leadOf(call)
  const sql = call.args[lead]
  if (!sql || /gorm|xorm|squirrel/.test(names)) declineCall(call.name)
  if (RUNS.test(name)) return variadic(file, call, lead + 1, sql, /pgx/.test(names) ? POSTGRES : driverOf(request))
  if (!/^Preparex?(Context)?$/.test(name) || call.args.length > lead + 1) declineCall(call.name)
  const run = runOf(file, call, RUNS, /^Close$/)
  return variadic(file, run, leadOf(run), sql, driverOf(request))
}
