// Calls and statements, in the trees of all four languages.
import type {Span} from '../code/rule.ts'
import type {Syntax} from '../flow/parse/syntax.ts'
import type {Edit, SourceFile} from './source-file.ts'

export interface Call {
  readonly node: Syntax
  /** The last name of the callee. */
  readonly name: Syntax
  /** What stands before that name's dot. */
  readonly receiver?: Syntax
  /** With its parentheses. */
  readonly list: Syntax
  /** Without Python's keyword arguments. */
  readonly args: readonly Syntax[]
  /** Each keyword argument's value. */
  readonly keywords: ReadonlyMap<string, Syntax>
}

const CALL = /^(call|call_expression|new_expression|method_invocation|object_creation_expression)$/
const FUNCTION =
  /^((generator_)?function(_expression|_declaration|_definition)?|arrow_function|method_(definition|declaration)|constructor_declaration|lambda(_expression)?|func_literal)$/
const BLOCK =
  /^(program|module|source_file|statement_block|block|statement_list|constructor_body|switch_(case|default|block_statement_group)|(expression|default|type|communication)_case)$/

export function bare(node: Syntax): Syntax {
  const [inner] = node.children
  return inner && /^(parenthesized|non_null)_expression$/.test(node.kind) ? bare(inner) : node
}

export function callOf(node: Syntax): Call | undefined {
  const list = CALL.test(node.kind) ? node.field('arguments') : undefined
  const called = node.field('function') ?? node.field('constructor') ?? node
  // The grammar reads `await db.query<Row>(…)` as a call of what is awaited.
  const callee = (called.kind === 'await_expression' && called.children[0]) || called
  if (!list || !/^argument(s|_list)$/.test(list.kind)) return undefined
  const named = ['property', 'attribute', 'field', 'name', 'type'].map((role) => callee.field(role)).find(Boolean)
  const isKeyword = ({kind}: Syntax): boolean => kind === 'keyword_argument'
  return {
    node,
    name: named ?? callee,
    receiver: callee.field('object') ?? callee.field('operand'),
    list,
    args: list.children.filter((arg) => !isKeyword(arg)),
    keywords: new Map(
      list.children.filter(isKeyword).map((arg) => [arg.field('name')?.text ?? '', arg.field('value') ?? arg]),
    ),
  }
}

/** The call that a finding is at, or is an argument of. */
export function callAt(file: SourceFile, span: Span): Call | undefined {
  const node = file.closest(file.nodeAt(span), (each) => CALL.test(each.kind) || BLOCK.test(each.kind))
  return node && callOf(node)
}

/** Adds an argument after another one, on a line of its own if that has one. */
export function argumentAfter(file: SourceFile, previous: Syntax, code: string): Edit {
  const startsLine = file.text.slice(file.lineStart(previous.start), previous.start).trim() === ''
  return file.insert(previous.end, `,${startsLine ? file.eol + file.indentAt(previous.start) : ' '}${code}`)
}

/** The function around a node, or else the file. */
export function scopeOf(file: SourceFile, node: Syntax): Syntax {
  return file.closest(node, (each) => each !== node && FUNCTION.test(each.kind)) ?? file.root
}

/** The statement that holds a node, if one can be put ahead of it: not so for the body of a short lambda. */
export function statementOf(file: SourceFile, node: Syntax): Syntax | undefined {
  const isListed = (each: Syntax): boolean => BLOCK.test(file.parentOf(each)?.kind ?? '')
  const found = file.closest(node, (each) => isListed(each) || (each !== node && FUNCTION.test(each.kind)))
  return found && isListed(found) && !FUNCTION.test(found.kind) ? found : undefined
}

/** Statements ahead of another, from code that is indented by two spaces. Undefined if that does not start its line. */
export function statementsBefore(file: SourceFile, statement: Syntax, code: string): Edit | undefined {
  const start = file.lineStart(statement.start)
  const indent = file.text.slice(start, statement.start)
  return indent.trim() === '' ? file.insert(start, file.laidOut(code, indent)) : undefined
}
