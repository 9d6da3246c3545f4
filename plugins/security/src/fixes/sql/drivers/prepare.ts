// Turns the execution of a plain JDBC `Statement` into that of a `PreparedStatement`, which is closed no later than it was.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {type Call, callOf, scopeOf, statementOf, statementsBefore} from '../../calls.ts'
import {decline} from '../../fixer.ts'
import {type Edit, nodesUnder, type SourceFile} from '../../source-file.ts'
import type {Binding} from '../driver.ts'
import {methodOn} from '../history.ts'
import {around, holds, isLoop, mentionsIn} from '../order.ts'
import {receiverOf} from './arguments.ts'
import {Setters} from './setters.ts'

interface Job {
  readonly file: SourceFile
  readonly run: Call
  readonly binding: Binding
  readonly setters: Setters
}

/** A local variable that holds the statement. */
interface StatementVariable {
  readonly name: string
  /** The declarator or resource. */
  readonly declarator: Syntax
  readonly declaration: Syntax
  /** Its one `createStatement()`. */
  readonly creation?: Call
  readonly uses: readonly Syntax[]
}

const RUNS = /^(execute\w*|addBatch)$/
const methodAt = (file: SourceFile, use: Syntax): string => methodOn(file, use)?.name.text ?? ''
const isCreation = (call: Call | undefined): call is Call => call?.name.text === 'createStatement'

function declineStatement(): never {
  decline(
    'The Statement is used in a way that a PreparedStatement cannot take over. Prepare the statement by hand, and close it after use.',
  )
}

function holderOf(file: SourceFile, use: Syntax | undefined): StatementVariable | undefined {
  if (use?.kind !== 'identifier') return undefined
  const name = mentionsIn(file, use.text, {start: scopeOf(file, use).start, end: use.start}).findLast(
    ({role}) => role === 'name',
  )
  const declarator = name && file.parentOf(name)
  if (!name || !declarator || !/^(variable_declarator|resource)$/.test(declarator.kind)) return undefined
  const declaration = declarator.kind === 'resource' ? declarator : (file.parentOf(declarator) as Syntax)
  const block = file.parentOf(
    declarator.kind === 'resource' ? (file.parentOf(declarator) as Syntax) : declaration,
  ) as Syntax
  if (!holds(block, use)) return undefined
  const mentions = mentionsIn(file, use.text, {start: name.end, end: block.end})
  const isAssigned = (each: Syntax): boolean =>
    each.role === 'left' && file.parentOf(each)?.kind === 'assignment_expression'
  const values = [
    declarator.field('value'),
    ...mentions.filter(isAssigned).map((each) => file.parentOf(each)?.field('right')),
  ]
  const [value, another] = values.filter((each) => each && each.kind !== 'null_literal')
  const creation = value && !another ? callOf(value) : undefined
  return {
    name: use.text,
    declarator,
    declaration,
    creation: isCreation(creation) ? creation : undefined,
    uses: mentions.filter((each) => !isAssigned(each)),
  }
}

function preparation({run, binding}: Job, connection: string, creation?: Call): string {
  const options = [creation?.args ?? [], run.args.slice(1)].filter(({length}) => length > 0)
  if (options.length > 1) declineStatement()
  return `${connection}prepareStatement(${[binding.sql, ...options.flat().map(({text}) => text)].join(', ')})`
}

const connectionOf = ({receiver}: Call): string => (receiver ? `${receiver.text}.` : '')

/** Sets the values ahead of the statement that runs it, or in the call itself. */
function execution({file, run, setters}: Job, name: string): Edit[] {
  const statement = statementOf(file, run.node)
  const isFirst =
    statement &&
    !/^(try|while|for|do)/.test(statement.kind) &&
    !around(file, run.node, statement).some(({role}) => role === 'consequence' || role === 'alternative')
  const ahead =
    isFirst && statementsBefore(file, statement, '') && statementsBefore(file, statement, setters.statements(name))
  return [ahead || file.replace(run.receiver as Syntax, setters.expression(name)), file.replace(run.list, '()')]
}

/** The variable's one statement becomes a prepared one, made where it was or, if its text is not ready there, just ahead of its use. */
function converted(job: Job, {name, declarator, declaration, creation, uses}: StatementVariable): Edit[] | undefined {
  const {file, run, binding, setters} = job
  const type = declaration.field('type')
  const others = uses.filter((use) => use !== run.receiver)
  const isPassed = (use: Syntax): boolean =>
    file.parentOf(use)?.kind === 'argument_list' &&
    !/close|release|clean/i.test(callOf(file.parentOf(file.parentOf(use) as Syntax) as Syntax)?.name.text ?? '')
  if (
    !creation ||
    !type ||
    declaration.fields('declarator').length > 1 ||
    others.some((use) => RUNS.test(methodAt(file, use)) || isPassed(use))
  )
    return undefined
  if (scopeOf(file, run.node) !== scopeOf(file, creation.node) || around(file, run.node, creation.node).some(isLoop))
    return undefined
  const retyped = (): Edit[] => (type.text === 'var' ? [] : [file.replace(type, setters.type('PreparedStatement'))])
  const made = preparation(job, connectionOf(creation), creation)
  const between = {start: creation.node.start, end: run.node.start}
  const names = binding.sql.replace(/"""[^]*?"""|"(\\.|[^"\\])*"/g, '').match(/[\w$]+/g) ?? []
  if (names.every((each) => mentionsIn(file, each, between).length === 0))
    return [...retyped(), file.replace(creation.node, made), ...execution(job, name)]

  const from = statementOf(file, creation.node)
  const to = statementOf(file, run.node)
  if (
    declarator.kind === 'resource' ||
    !from ||
    !to ||
    !file.standsAlone(from) ||
    file.parentOf(from) !== file.parentOf(to)
  )
    return undefined
  if (
    others.some((use) => holds(between, use)) ||
    /^(try|while|for|do)/.test(to.kind) ||
    !statementsBefore(file, to, '')
  )
    return undefined
  const isDeclared = from === declaration
  const lead = isDeclared
    ? `${file.text.slice(from.start, type.start)}${type.text === 'var' ? 'var' : setters.type('PreparedStatement')} `
    : ''
  const indent = file.indentAt(to.start)
  const lines = `${indent}${lead}${name} = ${made};${file.eol}${file.laidOut(setters.statements(name), indent)}`
  const comment = file.text.slice(from.end, file.nextLine(from.end)).trim()
  return [
    ...(isDeclared ? [] : retyped()),
    comment
      ? file.replace({start: from.start, end: file.text.indexOf(comment, from.end)}, '')
      : file.replace({start: file.lineStart(from.start), end: file.nextLine(from.end)}, ''),
    file.insert(file.lineStart(to.start), lines),
    file.replace(run.list, '()'),
  ]
}

/** The statements, from this one on, that need what it declares or gives. */
function extentOf(file: SourceFile, first: Syntax, needed: readonly Syntax[]): Syntax[] {
  const block = file.parentOf(first) as Syntax
  const following = block.children.filter(({start}) => start >= first.start)
  let end = Math.max(first.end, ...needed.map((each) => each.end))
  const taken: Syntax[] = []
  for (const statement of following) {
    if (statement.start >= end) break
    taken.push(statement)
    // The fix of a later statement may move what is joined into it down to its call.
    const isJoining =
      statement !== first &&
      /^(expression_statement|local_variable_declaration)$/.test(statement.kind) &&
      /\b(select|insert|update|delete|where|values)\b.*"\s*[+,)]/is.test(statement.text)
    if (isJoining)
      end = Math.max(
        end,
        following.find(
          (each) => each.start >= statement.start && /\.(execute|prepare|query|update)\w*\(/.test(each.text),
        )?.end ?? 0,
      )
    for (const declarator of statement.kind === 'local_variable_declaration' ? statement.fields('declarator') : [])
      end = Math.max(
        end,
        mentionsIn(file, declarator.field('name')?.text ?? '', {start: declarator.end, end: block.end}).at(-1)?.end ??
          0,
      )
  }
  return end <= block.end ? taken : declineStatement()
}

/** What reads the rows after the call. They must not outlive the block. */
function readersOfRows(file: SourceFile, run: Call, statement: Syntax): Syntax[] {
  const rows = receiverOf(file, run.node)
  const outer = file.parentOf(file.parentOf(run.node) as Syntax)
  if (
    run.name.text !== 'executeQuery' ||
    methodOn(file, run.node) ||
    (file.parentOf(run.node) === statement && statement.kind === 'expression_statement') ||
    (outer?.kind === 'method_invocation' && file.parentOf(run.node)?.kind === 'argument_list')
  )
    return []
  if (
    !rows ||
    !holderOf(file, mentionsIn(file, rows.text, {start: run.node.end, end: scopeOf(file, rows).end})[0] ?? rows)
  )
    declineStatement()
  const block = file.parentOf(statement) as Syntax
  const isDeclared = rows.role === 'name'
  const later = mentionsIn(file, rows.text, {
    start: run.node.end,
    end: isDeclared ? block.end : scopeOf(file, rows).end,
  })
  const again = later.findIndex((each) => each.role === 'left' && file.parentOf(each)?.kind === 'assignment_expression')
  const uses = again < 0 ? later : later.slice(0, again)
  const isKept = (use: Syntax): boolean =>
    /^(return_statement|assignment_expression|variable_declarator)$/.test(file.parentOf(use)?.kind ?? '') ||
    file.parentOf(file.parentOf(use) as Syntax)?.kind === 'object_creation_expression'
  if (uses.some(isKept)) declineStatement()
  const isClosing = (use: Syntax): boolean =>
    methodAt(file, use) === 'close' || file.parentOf(use)?.kind === 'binary_expression'
  return uses.filter((use) => holds(block, use) || !isClosing(use))
}

/** A statement that is shared, or comes from elsewhere, stays. The call gets one of its own, in a `try` that closes it. */
function separate(job: Job, holder: StatementVariable | undefined): Edit[] {
  const {file, run, setters} = job
  const {receiver} = run
  const statement = statementOf(file, run.node)
  if (!receiver || !statement) declineStatement()
  const others = (holder?.uses ?? mentionsIn(file, receiver.text, scopeOf(file, receiver))).filter(
    (use) => use !== receiver && use.role !== 'name',
  )
  if (others.some((use) => /^(set|closeOn)/.test(methodAt(file, use)))) declineStatement()
  // What asks the statement for its results must now ask the new one.
  const next = others.find((use) => use.start > run.node.end && RUNS.test(methodAt(file, use)))
  const asking = others.filter((use) => {
    const isLater = use.start > run.node.end && use.start < (next?.start ?? Infinity)
    const passedTo =
      file.parentOf(use)?.kind === 'argument_list'
        ? callOf(file.parentOf(file.parentOf(use) as Syntax) as Syntax)
        : undefined
    if (isLater && passedTo && !/close|release|clean|result|print/i.test(passedTo.name.text)) declineStatement()
    return (
      isLater &&
      (/^get(ResultSet|\w*UpdateCount|MoreResults|GeneratedKeys|Warnings)$/.test(methodAt(file, use)) ||
        /result|print/i.test(passedTo?.name.text ?? ''))
    )
  })
  const source = holder?.creation?.receiver
  const connection = source?.kind === 'identifier' ? `${source.text}.` : `${receiver.text}.getConnection().`
  const scope = scopeOf(file, run.node)
  const isAlone = [...nodesUnder(scope)].filter((node) => RUNS.test(callOf(node)?.name.text ?? '')).length === 1
  const name =
    isAlone && mentionsIn(file, 'prepared', scope).length === 0
      ? 'prepared'
      : `prepared${file.lines.positionOf(run.name.start).line}`
  const resource = `${setters.type('PreparedStatement')} ${name} = ${preparation(job, connection, holder?.creation)}`
  const renamed = asking.map((use) => file.replace(use, name))
  const idle =
    holder && source?.kind === 'identifier' && others.length === asking.length ? withoutResource(file, holder) : []
  const own = file.closest(run.node, (node) => node.kind === 'resource' || node === statement)
  if (own?.kind === 'resource') {
    const gap = file.text.slice(file.lineStart(own.start), own.start).replace(/\S/g, ' ')
    return [
      ...idle,
      ...renamed,
      file.insert(own.start, `${resource};${file.eol}${gap}`),
      file.replace(receiver, setters.expression(name)),
      file.replace(run.list, '()'),
    ]
  }

  const extent = extentOf(file, statement, [...asking, ...readersOfRows(file, run, statement)])
  const last = extent.at(-1) as Syntax
  const span = {start: statement.start, end: last.end}
  // Two such fixes that ended at one place would share their closing brace.
  const hasAnother = extent
    .slice(1)
    .some((each) => !each.field('body') && !each.field('consequence') && /\.execute\w*\([^)]/.test(each.text))
  if (hasAnother || !file.standsAlone(span) || /^(while|for|do)/.test(statement.kind)) declineStatement()
  const indent = file.indentAt(statement.start)
  const start = file.lineStart(statement.start)
  const opening = `${indent}try (${resource}) {${file.eol}${file.laidOut(setters.statements(name), indent + file.step)}`
  const indented: Edit[] = []
  for (let at = file.nextLine(start); at < last.end; at = file.nextLine(at))
    if (!(at > run.list.start && at < run.list.end) && file.text.slice(at, file.nextLine(at)).trim() !== '')
      indented.push(file.insert(at, file.step))
  return [
    ...idle,
    file.insert(start, opening + file.step),
    file.replace(receiver, name),
    file.replace(run.list, '()'),
    ...renamed,
    ...indented,
    file.insertAfter(last, `${indent}}${file.eol}`),
  ]
}

/** Takes a statement that nothing uses any more out of its `try`. */
function withoutResource(file: SourceFile, {declarator}: StatementVariable): Edit[] {
  const resources = declarator.kind === 'resource' ? (file.parentOf(declarator)?.children ?? []) : []
  const previous = resources[resources.indexOf(declarator) - 1]
  return previous ? [file.replace({start: previous.end, end: declarator.end}, '')] : []
}

export function prepared(file: SourceFile, run: Call, binding: Binding, setters: Setters): Edit[] {
  const job = {file, run, binding, setters}
  const chained = run.receiver && callOf(run.receiver)
  if (isCreation(chained))
    return [
      file.replace(chained.node, setters.expression(preparation(job, connectionOf(chained), chained))),
      file.replace(run.list, '()'),
    ]
  if (chained) declineStatement()
  const holder = holderOf(file, run.receiver)
  return (holder && converted(job, holder)) ?? separate(job, holder)
}
