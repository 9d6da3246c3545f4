// sqlite3, better-sqlite3, node:sqlite, pg, mysql, Sequelize, Knex, TypeORM and Prisma.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {argumentAfter, bare, type Call, scopeOf} from '../../calls.ts'
import {decline, type FixRequest} from '../../fixer.ts'
import {styleOf} from '../../languages/javascript.ts'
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
import {manifestOf} from '../manifest.ts'
import {isLoop} from '../order.ts'
import {among, declineCall, runOf, withSql} from './arguments.ts'

const NAMED = [':name', '$name', '@name'] as const
const SQLITE: Driver = {dbms: 'sqlite', styles: ['?', '?1', '$1', ...NAMED]}
const SYNCHRONOUS: Driver = {dbms: 'sqlite', styles: ['?', ...NAMED], wantsBigInt: true}
const PG: Driver = {dbms: 'postgres', styles: ['$1'], infersTypes: true}
const MYSQL: Driver = {dbms: 'mysql', styles: ['?', ':name'], isTextual: true}

/** Each library with its name in imports and manifests, and its methods that take a statement. Mappers come first. */
const LIBRARIES = [
  ['sequelize', /sequelize/i, /^query$/],
  ['typeorm', /typeorm/, /^(query|(and|or)?(where|having))$/i],
  ['knex', /\bknex\b|objection/, /^raw$|Raw$/],
  ['synchronous', /better-sqlite3|DatabaseSync|node:sqlite/, /^(prepare|exec)$/],
  ['sqlite3', /(?<![-\w])sqlite3\b|sqlite\.open/, /^(run|all|get|each|exec|prepare)$/],
  ['pg', /(^|["\s])pg(-promise|-pool)?(["\s.(]|$)/, /^(query|any|one|many|none|oneOrNone)$/],
  ['mysql', /mysql|mariadb/, /^(query|execute)$/],
] as const
type Library = (typeof LIBRARIES)[number][0]

const learnBuiltIn = ({text}: SourceFile): string => (/['"]node:sqlite['"]/.test(text) ? ' node:sqlite' : '')

function libraryOf(request: FixRequest, {name, receiver}: Call): Library {
  if (/sequelize$/i.test(receiver?.text ?? '') && name.text === 'query') return 'sequelize'
  if (name.text.endsWith('Raw') || (/knex$/i.test(receiver?.text ?? '') && name.text === 'raw')) return 'knex'
  const able = LIBRARIES.filter(([, , methods]) => methods.test(name.text))
  if (able.length === 0) declineCall(name)
  const [names = '', imports = '', manifest = ''] = evidenceOf(request)
  for (const evidence of [names, imports + request.file.once(learnBuiltIn), manifest]) {
    const [first, another] = able.filter(([, pattern]) => pattern.test(evidence))
    if (first && (!another || evidence === names)) return first[0]
    if (first?.[0] === 'typeorm' && /manager|runner|source|repo/i.test(receiver?.text ?? '')) return 'typeorm'
    if (first) break
  }
  const isPlain = name.text === 'query' && !/sequelize|typeorm/.test(imports + manifest)
  const seen = isPlain ? styleSeenIn(request.file) : undefined
  return seen === '$1' ? 'pg' : seen === '?' && /mysql|mariadb/.test(imports + manifest) ? 'mysql' : declineDriver()
}

function isCallback(file: SourceFile, node: Syntax): boolean {
  return (
    /function/.test(valueOf(file, node).kind) ||
    /(^|\.)(cb|done|next|fn|resolve)$|callback$|handler$|^(on|handle)[A-Z]/i.test(node.text) ||
    /\.bind\(/.test(node.text)
  )
}

const propertyOf = (object: Syntax, key: string): Syntax | undefined =>
  object.children.find((each) => (each.field('key') ?? each).text.replace(/['"]/g, '') === key)

const spread = (code: string): string => `...${code}`
const item = ({code, spreads}: Argument): string => (spreads ? spread(code) : code)
const givenAs = (node: Syntax): ExistingParameters =>
  /^(array|object)$/.test(node.kind) ? {items: node.children} : {whole: node}

function braced(file: SourceFile, code: string): string {
  const {padding} = styleOf(file)
  return `{${padding}${code}${padding}}`
}

/** The array or object of parameters: the one that is there with more in it, or a new one for `add` to place. */
function container(
  file: SourceFile,
  node: Syntax | undefined,
  {style, values}: Binding,
  add: (code: string) => Edit,
): Edit[] {
  if (values.length === 0) return []
  const sign = style.slice(0, 1)
  // Some of SQLite's drivers want the sign as a part of the key.
  const isSigned = node && valueOf(file, node).children.some((each) => each.text.replace(/^['"]/, '').startsWith(sign))
  const key = (name: string): string =>
    !isSigned ? name : sign === '$' ? sign + name : `${styleOf(file).quote}${sign}${name}${styleOf(file).quote}`
  const written = (value: Argument): string =>
    isNamed(style) && !value.spreads ? `${key(value.name)}: ${value.code}` : item(value)
  if (isSigned && values.some(({spreads}) => spreads))
    decline('The named parameters are written with their signs, which the fix cannot gather.')
  const given = node && givenAs(node)
  if (node && given && 'items' in given && given.items.length > 0) return among(file, given.items, values, written, add)
  const own = given && 'whole' in given ? given : undefined
  const [only, another] = values
  const all = merged(own, values, spread, written).join(', ')
  const code = !own && only?.spreads && !another ? only.code : isNamed(style) ? braced(file, all) : `[${all}]`
  return [
    !node
      ? add(code)
      : node.kind === 'shorthand_property_identifier'
        ? file.insert(node.end, `: ${code}`)
        : file.replace(node, code),
  ]
}

/** `query(sql, [values], callback)`. */
function listed(file: SourceFile, call: Call, sql: Syntax, driver: Driver): Target {
  const [first, second] = call.args as [Syntax, Syntax?]
  const node = second && !isCallback(file, second) ? second : undefined
  const isLone = node !== undefined && isScalar(file, node)
  return {
    driver,
    sql,
    place: call.node,
    given: node && (isLone ? {items: [node]} : givenAs(node)),
    bind: (binding) => [
      ...withSql(file, sql, binding),
      ...(isLone
        ? [file.replace(node, `[${merged({items: [node]}, binding.values, spread).join(', ')}]`)]
        : container(file, node, binding, (code) => argumentAfter(file, first, code))),
    ],
  }
}

/** A single value, where a driver takes one in place of a list. */
function isScalar(file: SourceFile, node: Syntax): boolean {
  if (/^(array|object)$/.test(valueOf(file, node).kind) || node.kind === 'spread_element') return false
  if (/(param|value|arg|binding|replacement)s\b/i.test(node.text)) return false
  if (
    /^(string|number|template_string)$/.test(valueOf(file, node).kind) ||
    /((\b|_)(id|name|email|limit)|Id|Name)\)?$/.test(node.text)
  )
    return true
  decline(`The fix cannot tell whether the call's next argument is a value, a list of them or a callback.`)
}

/** `run(value, value, callback)`, where a list or an object may stand for them all. */
function variadic(file: SourceFile, run: Call, from: number, sql: Syntax, driver: Driver): Target {
  const args = run.args.slice(from).filter((arg) => !isCallback(file, arg))
  const [only, another] = args
  const holder = only && !another && only.kind !== 'spread_element' && !isScalar(file, only) ? only : undefined
  const add = (code: string): Edit => {
    const previous = run.args[from - 1]
    return previous
      ? argumentAfter(file, previous, code)
      : file.insert(run.list.start + 1, run.args.length > 0 ? `${code}, ` : code)
  }
  return {
    driver,
    sql,
    place: run.node,
    given: holder ? givenAs(holder) : only && {items: args},
    bind: (binding) => [
      ...withSql(file, sql, binding),
      ...(holder || (!only && driver === SQLITE)
        ? container(file, holder, binding, add)
        : among(file, args, binding.values, item, add)),
    ],
  }
}

/** `query({text, values})` and `query(sql, {replacements})`. */
function inOptions(
  file: SourceFile,
  call: Call,
  sql: Syntax,
  options: Syntax | undefined,
  key: string,
  driver: Driver,
): Target {
  const property = options?.kind === 'object' ? propertyOf(options, key) : undefined
  const node = property && (property.field('value') ?? property)
  const add = (code: string): Edit => {
    const last = options?.kind === 'object' ? options.children.at(-1) : undefined
    if (last) return argumentAfter(file, last, `${key}: ${code}`)
    const whole = braced(file, `${options && options.kind !== 'object' ? `...${options.text}, ` : ''}${key}: ${code}`)
    return options ? file.replace(options, whole) : argumentAfter(file, sql, whole)
  }
  return {
    driver,
    sql,
    place: call.node,
    given: node && givenAs(node),
    bind: (binding) => [...withSql(file, sql, binding), ...container(file, node, binding, add)],
  }
}

function sequelize(request: FixRequest, call: Call, sql: Syntax): Target {
  const {file} = request
  const options = call.args[1]
  const known = options && valueOf(file, options)
  if (
    known &&
    (known.kind !== 'object' ||
      (known !== options && /replacements|bind/.test(known.text)) ||
      known.child('spread_element'))
  )
    decline("The query's options are made elsewhere, and may have replacements of their own. Add the value to them.")
  const dbms = dbmsOf(request)
  if (options && propertyOf(options, 'bind'))
    return inOptions(file, call, sql, options, 'bind', {dbms, styles: ['$1', '$name']})
  return inOptions(file, call, sql, options, 'replacements', {dbms, styles: ['?', ':name'], isTextual: true})
}

/** A query builder's names are shared by all its conditions, so each call's get its own ending. */
function condition(request: FixRequest, call: Call, sql: Syntax): Target {
  const {file} = request
  const scope = scopeOf(file, call.node)
  const isRepeated =
    file.closest(call.node, (node) => isLoop(node) || node === scope) !== scope ||
    /\.(forEach|map)\($/.test(file.text.slice(scope.start - 9, scope.start))
  if (isRepeated) decline("The condition is added in a loop, where each turn's parameter needs a name of its own.")
  const {line, column} = file.lines.positionOf(call.name.start)
  const conditions = (start: number, end: number): number =>
    file.text.slice(start, end).match(/\.(and|or)?(where|having)\(/gi)?.length ?? 0
  const isAlone =
    conditions(scope.start, scope.end) === 1 && !file.text.slice(scope.start - 9, scope.start).endsWith('Brackets(')
  const suffix = conditions(file.lineStart(call.name.start), call.name.start) > 0 ? `_${line}_${column}` : `_${line}`
  return {
    ...listed(file, call, sql, {dbms: dbmsOf(request), styles: [':name']}),
    isClause: true,
    suffix: isAlone ? '' : suffix,
  }
}

/** `exec` takes no parameters, so the statement is run by the method that does. */
function executed(file: SourceFile, call: Call, sql: Syntax, library: Library): Target {
  const statement = file.closest(call.node, (node) => node !== call.node && node.kind !== 'await_expression')
  if (statement?.kind !== 'expression_statement') declineCall(call.name)
  if (library === 'sqlite3') {
    const target = variadic(file, call, 1, sql, SQLITE)
    return {...target, bind: (binding) => [file.replace(call.name, 'run'), ...target.bind(binding)]}
  }
  return {
    driver: SYNCHRONOUS,
    sql,
    place: call.node,
    bind: (binding) => [
      file.replace(call.name, 'prepare'),
      ...withSql(file, sql, binding),
      file.insert(call.node.end, `.run(${binding.values.map(item).join(', ')})`),
    ],
  }
}

/** Mappers that hand a statement to the database's own driver. */
function underlying(request: FixRequest): Driver {
  const provider = /datasource[^}]*provider\s*=\s*"(\w+)"/.exec(manifestOf(request))?.[1]
  const dbms = provider
    ? ({postgresql: 'postgres', mysql: 'mysql', sqlite: 'sqlite'} as const)[provider]
    : dbmsOf(request)
  const seen = styleSeenIn(request.file)
  if (dbms === 'postgres' || (!dbms && seen === '$1')) return PG
  return dbms === 'sqlite'
    ? {dbms, styles: ['?']}
    : dbms || seen === '?'
      ? {...MYSQL, dbms, styles: ['?']}
      : declineDriver()
}

export function javascriptTarget(request: FixRequest, call: Call): Target {
  const {file} = request
  const {name} = call
  const sql = call.args[0] ?? declineCall(name)
  if (/^\$\w+RawUnsafe$/.test(name.text)) {
    const driver = underlying(request)
    return variadic(file, call, 1, sql, {...driver, isTextual: false, infersTypes: false, isStrict: driver === PG})
  }
  const library = libraryOf(request, call)
  if (bare(sql).kind === 'object') {
    const text =
      (propertyOf(sql, 'text') ?? propertyOf(sql, 'sql'))?.field('value') ??
      propertyOf(sql, 'text') ??
      propertyOf(sql, 'sql')
    if (!text || (library !== 'pg' && library !== 'mysql') || sql.child('spread_element')) declineCall(name)
    const driver = library === 'pg' ? PG : MYSQL
    const hasOwn = call.args[1] !== undefined && !isCallback(file, call.args[1])
    return hasOwn ? listed(file, call, text, driver) : inOptions(file, call, text, sql, 'values', driver)
  }
  switch (library) {
    case 'sequelize':
      return sequelize(request, call, sql)
    case 'typeorm':
      return name.text === 'query' ? listed(file, call, sql, underlying(request)) : condition(request, call, sql)
    case 'knex': {
      const dbms = dbmsOf(request)
      const driver: Driver = {dbms, styles: ['?', ':name'], isTextual: true, infersTypes: dbms === 'postgres'}
      return {...listed(file, call, sql, driver), isClause: true}
    }
    case 'pg':
    case 'mysql':
      return listed(file, call, sql, library === 'pg' ? PG : MYSQL)
    default: {
      const driver = library === 'sqlite3' ? SQLITE : SYNCHRONOUS
      if (name.text === 'exec') return executed(file, call, sql, library)
      if (name.text !== 'prepare') return variadic(file, call, 1, sql, driver)
      if (call.args.length > 1) declineCall(name)
      return variadic(
        file,
        runOf(file, call, /^(run|all|get|each|iterate)$/, /^(pluck|raw|expand|safeIntegers|finalize|set\w+)$/),
        0,
        sql,
        driver,
      )
    }
  }
}
