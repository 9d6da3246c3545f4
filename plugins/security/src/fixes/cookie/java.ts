import type {Syntax} from '../../flow/parse/syntax.ts'
import {callOf, scopeOf, statementOf, statementsBefore} from '../calls.ts'
import {decline, type FixRequest} from '../fixer.ts'
import {callsNamed} from '../origins/functions.ts'
import type {SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'
import {type Change, flagOf, isForScripts, turnedOn} from './flags.ts'

/** The first argument of the constructor or builder that a cookie comes from. */
function nameOf(file: SourceFile, cookie: Syntax): Syntax {
  const call = callOf(valueOf(file, cookie))
  return (call?.receiver && callOf(call.receiver) ? nameOf(file, call.receiver) : call?.args[0]) ?? cookie
}

export function javaChanges(request: FixRequest): Change[] {
  const {file, span} = request
  const call = callOf(file.nodeAt(span))
  const [value] = call?.args ?? []
  if (!call || !value) return []
  if (call.name.text !== 'addCookie')
    return [turnedOn(request, flagOf(call.name.text), value, nameOf(file, call.receiver ?? value))]

  const isNamed = value.kind === 'identifier'
  const scope = scopeOf(file, value)
  const earlier = callsNamed(file, 'addCookie').filter(
    ({node}) => scope.start < node.start && node.start < call.node.start,
  )
  const cookie = isNamed ? value.text : file.freshName(`secureCookie${earlier.length || ''}`)
  const setters = isForScripts(request, nameOf(file, value)) ? ['setSecure'] : ['setSecure', 'setHttpOnly']
  const lines = setters.map((setter) => `${cookie}.${setter}(true);`).join('\n')
  const statement = statementOf(file, call.node)
  const type = value.field('type')
  const before = statement && statement === file.parentOf(call.node) && statementsBefore(file, statement, lines)
  if (!before || !(isNamed || type)) decline('Make the cookie in a statement of its own, and fix it again.')
  // The constructor stays where it is, since another fix may edit what it is given.
  const opening = {start: statement.start, end: value.start}
  const adding = `;${file.eol}${before.text}${file.indentAt(statement.start)}${file.text.slice(opening.start, opening.end)}${cookie}`
  const edits = isNamed
    ? [before]
    : [file.replace(opening, `${type?.text} ${cookie} = `), file.insert(value.end, adding)]
  return setters.map((setter, index) => ({flag: flagOf(setter), edits: index === 0 ? edits : []}))
}
