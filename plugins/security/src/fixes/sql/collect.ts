// A statement that is built in branches or loops has its values gathered in a list as it grows.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, scopeOf, statementOf, statementsBefore} from '../calls.ts'
import {decline} from '../fixer.ts'
import {dialectOf} from '../languages/index.ts'
import {isTyped, styleOf} from '../languages/javascript.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import type {Argument} from './driver.ts'
import type {History} from './history.ts'
import {around, isRepeatable, mentionsIn} from './order.ts'
import {anyIn} from './unquoted.ts'
import {compact, literalIn} from './values.ts'

export function declineBuilding(): never {
  decline(
    'The statement is built in a way that the fix cannot keep in step with a list of values. Add each value to such a list where its placeholder is added.',
  )
}

const endOf = (file: SourceFile): string =>
  file.language === 'javascript' ? styleOf(file).semicolon : file.language === 'java' ? ';' : ''

export const lengthOf = ({language}: SourceFile, list: string): string =>
  language === 'javascript' ? `${list}.length` : language === 'java' ? `${list}.size()` : `len(${list})`

/** A name that the function does not use, and that no other statement's fix in it will choose. */
export function listName(file: SourceFile, variable: History | undefined, place: Syntax, first: Syntax): string {
  const scope = scopeOf(file, first)
  const start = variable?.writes[0]?.node.start
  const isFirst =
    variable && mentionsIn(file, variable.name, {start: scope.start, end: start ?? scope.end}).length === 0
  const stem = (variable?.name ?? 'sql') + (file.language === 'python' ? '_values' : 'Values')
  let name = isFirst ? stem : `${stem}${file.lines.positionOf(place.start).line}`
  while (mentionsIn(file, name, scope).length > 0) name += '2'
  return name
}

/** Declares the list ahead of `first`, where `place` can see it. */
export function declared(file: SourceFile, name: string, isMap: boolean, first: Syntax, place: Syntax): Edit[] {
  const edits: Edit[] = []
  const java = (type: string): string => {
    const provided = dialectOf(file).imported(file, `java.util.${type}`)
    edits.push(...provided.edits)
    return provided.name
  }
  const type = isTyped(file) ? (isMap ? ': Record<string, any>' : ': any[]') : ''
  const code =
    file.language === 'go'
      ? `var ${name} []${anyIn(file)}`
      : file.language === 'java'
        ? isMap
          ? `${java('Map')}<String, Object> ${name} = new ${java('HashMap')}<>()`
          : `${java('List')}<Object> ${name} = new ${java('ArrayList')}<>()`
        : `${file.language === 'python' ? '' : `${styleOf(file).declare} `}${name}${type} = ${isMap ? '{}' : '[]'}`
  const statement = statementOf(file, around(file, first, place).at(-1) ?? first)
  const edit = statement && statementsBefore(file, statement, code + endOf(file))
  return [...edits, edit ?? declineBuilding()]
}

function additions(file: SourceFile, list: string, values: readonly Argument[], isMap: boolean): string[] {
  const codes = values.map(({code, spreads}) => (spreads && file.language === 'javascript' ? `...${code}` : code))
  if (file.language === 'go') return [`${list} = append(${list}, ${compact(codes.join(', '))})`]
  if (file.language === 'javascript' && !isMap) return [`${list}.push(${codes.join(', ')})`]
  return values.map(({name, code, spreads}) => {
    if (file.language === 'javascript') return `${list}.${name} = ${code}`
    if (file.language === 'java') return isMap ? `${list}.put("${name}", ${code})` : `${list}.add(${code})`
    return isMap ? `${list}[${literalIn(file, name)}] = ${code}` : `${list}.${spreads ? 'extend' : 'append'}(${code})`
  })
}

/** The lines under the condition that takes this branch of a `?:`. */
function guarded(file: SourceFile, lines: readonly string[], branch: Syntax): string[] {
  const choice = file.parentOf(branch) as Syntax
  const isPython = file.language === 'python'
  const condition = bare(choice.children[isPython ? 1 : 0] as Syntax)
  if (!isRepeatable(file, condition) || condition.text.includes('\n')) declineBuilding()
  const negated = isPython ? `not (${condition.text})` : `!(${condition.text})`
  const test = branch === choice.children[2] ? negated : condition.text
  const body = lines.map((line) => file.step + line)
  if (isPython) return [`if ${test}:`, ...body]
  return lines.length === 1 ? [`if (${test}) ${lines[0]}`] : [`if (${test}) {`, ...body, '}']
}

export interface Addition {
  readonly values: readonly Argument[]
  readonly choices: readonly Syntax[]
}

/** Adds the values to the list after the statement that `write` is, or ahead of the one that it is in. */
export function added(
  file: SourceFile,
  {name, isMap}: {name: string; isMap: boolean},
  write: Syntax,
  groups: readonly Addition[],
  isAhead: boolean,
): Edit[] {
  const lines = groups.flatMap(({values, choices}) =>
    choices.reduceRight(
      (inner, branch) => guarded(file, inner, branch),
      additions(file, name, values, isMap).map((line) => line + endOf(file)),
    ),
  )
  const laid = (indent: string): string => lines.map((line) => indent + line + file.eol).join('')
  if (isAhead) {
    const statement = statementOf(file, write)
    if (!statement || !statementsBefore(file, statement, '')) declineBuilding()
    return [file.insert(file.lineStart(statement.start), laid(file.indentAt(statement.start)))]
  }
  const parent = file.parentOf(write) as Syntax
  const statement = /^expression_statement$|^(lexical|variable|local_variable|var)_declaration$/.test(parent.kind)
    ? parent
    : write
  const indent = file.indentAt(statement.start)
  if (statementOf(file, statement) === statement) {
    if (file.standsAlone(statement)) return [file.insertAfter(statement, laid(indent))]
    if (groups.some(({choices}) => choices.length > 0)) declineBuilding()
    const separator = endOf(file) ? ' ' : '; '
    return [file.insert(statement.end, (statement.text.endsWith(';') ? ' ' : '; ') + lines.join(separator))]
  }
  // It is the whole body of an `if` or a loop, which now needs braces.
  const owner = file.parentOf(statement) as Syntax
  if (
    statement.kind !== 'expression_statement' ||
    !/^(if|for\w*|enhanced_for|while)_statement$|^else_clause$/.test(owner.kind)
  )
    declineBuilding()
  const gap = {
    start: owner.start + file.text.slice(owner.start, statement.start).trimEnd().length,
    end: statement.start,
  }
  if (file.text.slice(file.lineStart(gap.start), gap.start).includes('//')) declineBuilding()
  const outer = file.indentAt(gap.start - 1)
  const inner = outer + file.step
  return [file.replace(gap, ` {${file.eol}${inner}`), file.insert(statement.end, `${file.eol}${laid(inner)}${outer}}`)]
}
