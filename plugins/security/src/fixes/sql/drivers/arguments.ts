// Edits of a call's arguments that the drivers of every language share.
import type {Syntax} from '../../../flow/parse/syntax.ts'
import {argumentAfter, type Call, scopeOf} from '../../calls.ts'
import {decline} from '../../fixer.ts'
import type {Edit, SourceFile} from '../../source-file.ts'
import type {Argument, Binding} from '../driver.ts'
import {historyOf, methodOn} from '../history.ts'
import {mentionsIn} from '../order.ts'

export const withSql = (file: SourceFile, node: Syntax, {sql}: Binding): Edit[] =>
  sql === node.text ? [] : [file.replace(node, sql)]

export function declineCall(name: Syntax): never {
  decline(`\`${name.text}\` is not a call that the fix can give parameters to. Use one that takes them.`)
}

/** Puts the values among the items of a list, an object or a call, leaving those as they are written. */
export function among(
  file: SourceFile,
  items: readonly Syntax[],
  values: readonly Argument[],
  written: (value: Argument) => string,
  whenEmpty: (code: string) => Edit,
): Edit[] {
  if (values.length === 0) return []
  const last = items.at(-1)
  if (!last) return [whenEmpty(values.map(written).join(', '))]
  const gapAt = ({start}: Syntax): string =>
    file.text.slice(file.lineStart(start), start).trim() === '' ? `,${file.eol}${file.indentAt(start)}` : ', '
  const at = (index: number): string[] =>
    values.filter((value) => Math.min(value.index, items.length) === index).map(written)
  const ahead = items.flatMap((item, index) =>
    at(index).length > 0 ? file.insert(item.start, at(index).join(gapAt(item)) + gapAt(item)) : [],
  )
  return at(items.length).length > 0 ? [...ahead, argumentAfter(file, last, at(items.length).join(gapAt(last)))] : ahead
}

/** The variable that a call's result is given to. */
export function receiverOf(file: SourceFile, call: Syntax): Syntax | undefined {
  const value = file.closest(
    call,
    (node) => !/^(await_expression|expression_list)$/.test(file.parentOf(node)?.kind ?? ''),
  )
  const parent = value && /^(value|right)$/.test(value.role ?? '') ? file.parentOf(value) : undefined
  const target = parent?.field('name') ?? parent?.field('left')
  const name = target?.kind === 'expression_list' ? target.children[0] : target
  return name?.kind === 'identifier' ? name : undefined
}

/** The one call that runs a prepared statement: chained to it, or on the variable that holds it. */
export function runOf(file: SourceFile, prepare: Call, runs: RegExp, idle: RegExp): Call {
  let chained = methodOn(file, prepare.node)
  while (chained && idle.test(chained.name.text)) chained = methodOn(file, chained.node)
  const variable = receiverOf(file, prepare.node)
  const later = variable
    ? mentionsIn(file, variable.text, {start: prepare.node.end, end: scopeOf(file, variable).end})
    : []
  const calls = chained
    ? [chained]
    : later
        .filter((use) => use.role !== 'name' && use.role !== 'left')
        .filter((use) =>
          historyOf(file, use).writes.some(
            ({node}) => node.start <= prepare.node.start && prepare.node.end <= node.end,
          ),
        )
        .map((use) => (historyOf(file, use).writes.length === 1 ? methodOn(file, use) : undefined))
        .filter((call) => !call || !idle.test(call.name.text))
  const [only] = calls
  if (!only || calls.length > 1 || !runs.test(only.name.text))
    decline(
      'The prepared statement is not run in just one place nearby. Use a placeholder, and pass the value wherever it is run.',
    )
  return only
}
