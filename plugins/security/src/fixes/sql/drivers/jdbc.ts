// Gives a JDBC statement its parameters, which for a plain `Statement` means preparing it.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {type Call, scopeOf, statementOf} from '../../calls.ts'
import {decline, type FixRequest} from '../../fixer.ts'
import type {Edit, SourceFile} from '../../source-file.ts'
import {type Binding, dbmsOf, mayBePostgres, type Target} from '../driver.ts'
import {manifestOf} from '../manifest.ts'
import {methodOn} from '../history.ts'
import {holds, mentionsIn} from '../order.ts'
import {declineCall, receiverOf, withSql} from './arguments.ts'
import {prepared} from './prepare.ts'
import {Setters} from './setters.ts'

/** The statement's own setters, numbered again where new placeholders come ahead of theirs. */
function renumbered(file: SourceFile, uses: readonly Syntax[], {values, marks}: Binding): Edit[] {
  const calls = uses.map((use) => methodOn(file, use))
  if (calls.some((call) => call?.name.text === 'clearParameters'))
    decline('The statement has its parameters cleared, so the value must be set again each time.')
  if (values.every(({index}) => index >= marks)) return []
  const numbers = calls.flatMap((call) =>
    call && /^(set|register)/.test(call.name.text) && call.args.length > 1 ? (call.args[0] ?? []) : [],
  )
  if (
    numbers.some(({kind}) => kind !== 'decimal_integer_literal') ||
    new Set(numbers.map(({text}) => text)).size !== marks
  )
    decline("The statement's own parameters would have to be numbered again, and the fix cannot find them all.")
  return numbers.flatMap((number) => {
    const shift = values.filter(({index}) => index < Number(number.text)).length
    return shift > 0 ? file.replace(number, String(Number(number.text) + shift)) : []
  })
}

function alreadyPrepared(file: SourceFile, call: Call, sql: Syntax, binding: Binding, setters: Setters): Edit[] {
  const variable = receiverOf(file, call.node)
  const parent = file.parentOf(call.node) as Syntax
  const owner = parent.kind === 'resource' ? file.parentOf(file.parentOf(parent) as Syntax) : undefined
  const statement = statementOf(file, call.node)
  const reach =
    owner ??
    (parent.kind === 'variable_declarator' && statement ? file.parentOf(statement) : undefined) ??
    scopeOf(file, call.node)
  const later = variable ? mentionsIn(file, variable.text, {start: call.node.end, end: reach.end}) : []
  const again = later.findIndex((each) => each.role === 'left' && file.parentOf(each)?.kind === 'assignment_expression')
  const uses = again < 0 ? later : later.slice(0, again)
  const edits = [...withSql(file, sql, binding), ...renumbered(file, uses, binding)]
  const body = owner?.field('body')
  const first = body?.children[0]
  if (variable && body && first && uses.every((use) => holds(body, use)) && file.lineStart(first.start) > body.start)
    return [
      ...edits,
      file.insertAfter(
        {start: body.start, end: body.start + 1},
        file.laidOut(setters.statements(variable.text), file.indentAt(first.start)),
      ),
    ]
  if (variable && !owner && statement && file.parentOf(parent) === statement && file.standsAlone(statement))
    return [
      ...edits,
      file.insertAfter(statement, file.laidOut(setters.statements(variable.text), file.indentAt(statement.start))),
    ]
  if (call.name.text === 'prepareCall') declineCall(call.name)
  const [before = '', after = ''] = setters.expression('\0').split('\0')
  return [...edits, ...file.wrap(call.node, before, after)]
}

export function jdbcTarget(request: FixRequest, call: Call, sql: Syntax, receiver: string): Target {
  const {file} = request
  const name = call.name.text
  const isPrepared = /^prepare(Statement|Call)$/.test(name)
  const isRun = /^execute(Query|(Large)?Update)?$/.test(name) && /(?<!Prepared|Callable)Statement\b/.test(receiver)
  if (name === 'addBatch')
    decline(
      'A batch of statements cannot have parameters. Prepare one statement, and add each set of values to its batch.',
    )
  if (!isPrepared && !isRun) declineCall(call.name)
  const dbms = dbmsOf(request)
  const isUntyped = dbms === 'postgres' && !/h2database|hsqldb/.test(manifestOf(request))
  return {
    driver: {dbms, styles: ['?'], isStrict: !isUntyped && mayBePostgres(request)},
    sql,
    place: call.node,
    isBoundLater: isPrepared,
    ...(!dbms && {
      caveat:
        'PostgreSQL does not convert text to the type of a column, so there such a value needs a setter of that type.',
    }),
    bind(binding) {
      if (binding.values.some(({index}) => index === Infinity))
        decline(
          "The value's number depends on the branches that are taken. Set it where the statement's other values are set.",
        )
      const setters = new Setters(file, binding.values, isUntyped)
      const edits = isPrepared
        ? alreadyPrepared(file, call, sql, binding, setters)
        : prepared(file, call, binding, setters)
      return [...setters.edits, ...edits]
    },
  }
}
