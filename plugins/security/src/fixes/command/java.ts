import type {Syntax} from '../../flow/parse/syntax.ts'
import type {Call} from '../calls.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {valueOf, variableOf} from '../variables.ts'
import {type ArgumentList, inlineCode, type Launch, listsInPlace, ofWords} from './launch.ts'

const array = (code: readonly string[]): string => `new String[] {${code.join(', ')}}`

/** `Runtime.exec` has no shell to quote for, so its line must become an array by one means or another. */
function asArray(file: SourceFile, command: Syntax, lines: readonly ArgumentList[]): Edit[] | undefined {
  const inline = inlineCode(lines, command)
  if (inline) return [file.replace(command, array(inline))]
  if (command.kind !== 'identifier') return undefined
  const {assignments, reads} = variableOf(file, command)
  const declaration = [...reads, ...assignments.map(({node}) => node)]
    .map((node) => file.closest(node, ({kind}) => kind === 'local_variable_declaration'))
    .find((each) => each?.fields('declarator').every((declarator) => declarator.field('name')?.text === command.text))
  const type = declaration?.field('type')
  const isOwn =
    assignments.length === lines.length && lines.every(({node}, index) => node === assignments[index]?.value)
  const edits = type && isOwn ? listsInPlace(file, command, lines, array) : undefined
  if (type && edits) return type.text === 'var' ? edits : [file.insert(type.end, '[]'), ...edits]
  // The variable stays for whatever else reads it, such as a log.
  const isSteady = (hole: Syntax): boolean => {
    const own = variableOf(file, hole).assignments
    return hole.kind === 'identifier' && own.every(({node}) => node.end <= hole.start)
  }
  const [only, another] = lines
  const isNear =
    declaration && only?.holes.every((hole) => hole.start > declaration.start && hole.end < declaration.end)
  return only && !another && isNear && only.holes.every(isSteady)
    ? [file.replace(command, array(only.code))]
    : undefined
}

export function javaLaunch(file: SourceFile, {name, receiver, args}: Call): Launch {
  const [command] = args
  const runs = receiver && valueOf(file, receiver).text
  if (command && (name.text === 'setCommand' || (name.text === 'exec' && /session/i.test(runs ?? ''))))
    return {line: [command], hasShell: true}
  if (name.text !== 'exec' || !command) return ofWords(file, args)
  const values =
    command.kind === 'identifier' ? variableOf(file, command).assignments.map(({value}) => value) : [command]
  if (
    values.some(
      ({kind, text}) =>
        (kind.startsWith('array_') && kind !== 'array_access') ||
        (/\.(toArray|split)\(/.test(text) && kind === 'method_invocation'),
    )
  )
    return ofWords(file, [command])
  return {line: [command], hasShell: false, asList: (lines) => asArray(file, command, lines)}
}
