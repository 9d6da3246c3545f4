// Spring's JdbcTemplate and JPA. Plain JDBC is in jdbc.ts.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {argumentAfter, type Call, callOf, statementOf} from '../../calls.ts'
import {decline, type FixRequest} from '../../fixer.ts'
import {dialectOf} from '../../languages/index.ts'
import type {Edit, SourceFile} from '../../source-file.ts'
import {valueOf} from '../../variables.ts'
import {type Argument, dbmsOf, type Driver, evidenceOf, mayBePostgres, type Target} from '../driver.ts'
import {manifestOf} from '../manifest.ts'
import {declaredType} from '../values.ts'
import {among, declineCall, receiverOf, withSql} from './arguments.ts'
import {jdbcTarget} from './jdbc.ts'

const TEMPLATE_METHOD = /^(query(For(Object|List|Map|RowSet|Stream|Int|Long))?|update|execute)$/
const CREATES_QUERY = /^create(Native|SQL|Selection|Mutation|NativeMutation)?Query$/

/** A row's class, or what maps rows. */
function isMapper(file: SourceFile, node: Syntax): boolean {
  const named = `${declaredType(file, node) ?? ''} ${(callOf(node)?.name ?? node).text.slice(0, 80)}`
  return (
    /^(class_literal|lambda_expression|method_reference)$/.test(node.kind) ||
    /mapper|extractor|CallbackHandler|\bClass</i.test(named)
  )
}

function template(request: FixRequest, call: Call, sql: Syntax): Target {
  const {file} = request
  const rest = call.args.slice(1)
  const array = rest[0]?.kind === 'array_creation_expression' ? rest[0].field('value') : undefined
  const mapper = rest[0] && isMapper(file, rest[0]) ? rest[0] : undefined
  const items = array?.children ?? rest.slice(mapper ? 1 : 0)
  const [only, another] = array ? [] : items
  const list = only && !another && callOf(only)?.name.text === 'toArray' ? callOf(only)?.receiver : undefined
  const isOpaque = (node: Syntax): boolean =>
    /\[\]|Setter|\.\.\./.test(declaredType(file, node) ?? '') ||
    /array_creation|lambda/.test(valueOf(file, node).kind) ||
    isMapper(file, node)
  if (
    (array
      ? rest.slice(1).some((each) => !isMapper(file, each)) || !/Object/.test(rest[0]?.field('type')?.text ?? '')
      : items.some(isOpaque)) ||
    (call.name.text === 'query' && !mapper && !array)
  )
    decline("The fix cannot tell the call's values from its other arguments. Pass the value as a parameter.")
  if (
    call.name.text === 'execute' &&
    (rest.length > 0 || !/^\W*(insert|update|delete)\b/i.test(valueOf(file, sql).text))
  )
    declineCall(call.name)

  const edits: Edit[] = []
  const named = (type: string): string => {
    const provided = dialectOf(file).imported(file, type)
    edits.push(...provided.edits)
    return provided.name
  }
  const dbms = dbmsOf(request)
  const isPostgres = dbms === 'postgres' && !/h2database|hsqldb/.test(manifestOf(request))
  const written = ({code, wasQuoted}: Argument): string =>
    isPostgres && wasQuoted
      ? `new ${named('org.springframework.jdbc.core.SqlParameterValue')}(${named('java.sql.Types')}.OTHER, ${code})`
      : code
  return {
    driver: {dbms, styles: ['?'], isStrict: !isPostgres && mayBePostgres(request)},
    sql,
    place: call.node,
    given: list ? {whole: list} : items.length > 0 ? {items} : undefined,
    gathers: written,
    bind(binding) {
      const {values} = binding
      const [first, second] = values
      const add = (code: string): Edit =>
        array ? file.replace(array, `{${code}}`) : argumentAfter(file, mapper ?? sql, code)
      const isGathered = list !== undefined || values.some(({spreads}) => spreads)
      if (isGathered && first && (second || items.length > 0 || array))
        decline("The new values would have to join the call's own in one array. Add them to its list.")
      const passed = isGathered
        ? first
          ? [add(`${first.code}.toArray()`)]
          : []
        : among(file, items, values, written, add)
      const renamed = call.name.text === 'execute' ? [file.replace(call.name, 'update')] : []
      return [...edits, ...renamed, ...withSql(file, sql, binding), ...passed]
    },
  }
}

function persistence(request: FixRequest, call: Call, sql: Syntax): Target {
  const {file} = request
  const isNative = /Native|SQL/.test(call.name.text)
  const isOld = !/jakarta\.persistence/.test(evidenceOf(request)[1] ?? '')
  // A query of entities checks each value against its field's type, where a literal was converted.
  const driver: Driver = {
    dbms: dbmsOf(request),
    styles: [':name', '?1'],
    isStrict: !isNative || mayBePostgres(request),
    refusesNumbers: !isNative && isOld,
  }
  return {
    driver,
    sql,
    place: call.node,
    isBoundLater: true,
    isClause: !isNative,
    ...(!isNative && {caveat: 'A field that is not a String, such as an enum, needs a value of its own type.'}),
    bind(binding) {
      const {style, values} = binding
      const key = ({name, number}: Argument): string => (style === '?1' ? String(number) : `"${name}"`)
      const setters = values.flatMap((value) => (value.spreads ? [] : `.setParameter(${key(value)}, ${value.code})`))
      const edits = [
        ...withSql(file, sql, binding),
        ...(setters.length > 0 ? [file.insert(call.node.end, setters.join(''))] : []),
      ]
      const map = values.find(({spreads}) => spreads)
      if (!map) return edits
      const query = receiverOf(file, call.node)
      const statement = statementOf(file, call.node)
      if (!query || !statement || !file.standsAlone(statement) || style === '?1')
        decline('The statement is built in branches, so its query must be in a variable to be given their values.')
      return [
        ...edits,
        file.insertAfter(
          statement,
          file.laidOut(`${map.code}.forEach(${query.text}::setParameter);`, file.indentAt(statement.start)),
        ),
      ]
    },
  }
}

export function javaTarget(request: FixRequest, call: Call): Target {
  const {file, facts} = request
  const {name, receiver} = call
  const sql = call.args[0] ?? declineCall(name)
  const known = `${facts?.receiver.join(' ')} ${receiver?.text.slice(-60)} ${receiver ? (declaredType(file, receiver) ?? '') : ''}`
  if (CREATES_QUERY.test(name.text) && !/jdbi|Handle\b|sql2o/i.test(known + evidenceOf(request)[1]))
    return persistence(request, call, sql)
  if (/NamedParameter/i.test(known))
    decline('The template takes its parameters in a map. Add the value to it, with a named placeholder.')
  if (/jdbc_?(template|operations)/i.test(known) || name.text.startsWith('queryFor'))
    return TEMPLATE_METHOD.test(name.text) ? template(request, call, sql) : declineCall(name)
  return jdbcTarget(request, call, sql, known)
}
