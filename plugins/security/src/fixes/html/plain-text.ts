// Go sends a body that does not start like HTML as plain text, in which escaping would show as entities.
import type {Span} from '../../code/rule.ts'
import {callAt, scopeOf, statementOf, statementsBefore} from '../calls.ts'
import {isVariable} from '../origins/definitions.ts'
import {parametersOf} from '../origins/functions.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'

const WRITES_TEXT =
  /^(fmt\.Fprint(f|ln)?|io\.WriteString|http\.(Error|NotFound))\(|^\w+\.(WriteHeader\(|Write\(\[\]byte\()/

/** Sets the type that net/http would have guessed, in a handler that is seen to write nothing but text. */
export function typedAsText(file: SourceFile, span: Span): Edit | undefined {
  const handler = scopeOf(file, file.nodeAt(span))
  const [writer, request] = parametersOf(handler)
  const name = writer?.field('name')?.text
  const body = handler.field('body')
  if (!body || !request?.text.endsWith('*http.Request') || handler.field('parameters')?.children.length !== 2)
    return undefined
  const nodes = [...nodesUnder(body)]
  const uses = nodes.filter((node) => isVariable(node) && node.text === name)
  const hasMarkup = nodes.some(({kind, text}) => kind.endsWith('string_literal') && text.includes('<'))
  if (hasMarkup || !uses.every((use) => WRITES_TEXT.test(callAt(file, use)?.node.text ?? ''))) return undefined
  const first = (body.child('statement_list') ?? body).children.find(({end}) => end > (uses[0]?.start ?? 0))
  const statement = first && statementOf(file, first)
  return (
    statement && statementsBefore(file, statement, `${name}.Header().Set("Content-Type", "text/plain; charset=utf-8")`)
  )
}
