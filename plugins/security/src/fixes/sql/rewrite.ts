// Writes a string's expression again with some atoms changed, and without what that leaves idle.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf, statementOf} from '../calls.ts'
import {decline} from '../fixer.ts'
import {insideOf} from '../pieces.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {type Atom, prefixOf} from './atoms.ts'
import {declineBuilding} from './collect.ts'
import {holds} from './order.ts'
import type {Fragment, Statement} from './statement.ts'
import {definitionOf, templateOf} from './templates.ts'
import {compact, quoteIn} from './values.ts'

/** Text that needs no backslash, and code that gives more text. Loose code needs parentheses beside a `+`. */
export type Replacement = readonly (string | {readonly code: string; readonly isLoose?: boolean})[]

/** An operand of `+`. If it has quotes, its code is what they hold. */
interface Operand {
  readonly gap: string
  readonly code: string
  readonly open?: string
  readonly close?: string
}

const isSum = (node: Syntax): boolean => /^binary_/.test(node.kind) && node.tokens[0] === '+'
const spelt = ({open = '', code, close = ''}: Operand): string => open + code + close
const joined = (operands: readonly Operand[]): string =>
  operands.map((each, index) => (index > 0 ? each.gap : '') + spelt(each)).join('')

const tight = ({code, isLoose}: Exclude<Replacement[number], string>): {code: string} => ({
  code: isLoose ? `(${code})` : code,
})

/** Drops empty literals, and makes one of two on the same line. */
function tidied(operands: readonly Operand[]): Operand[] {
  const kept: Operand[] = []
  let broken: string | undefined
  for (const operand of operands) {
    const gap = operand.gap.includes('\n') ? operand.gap : (broken ?? operand.gap)
    const last = kept.at(-1)
    const isEmpty = last !== undefined && operand.code === ''
    broken = isEmpty && gap.includes('\n') ? gap : undefined
    if (isEmpty) continue
    if (last?.close?.length === 1 && last.open === operand.open && !gap.includes('\n') && !operand.code.startsWith('{'))
      kept[kept.length - 1] = {...last, code: last.code + operand.code}
    else kept.push({...operand, gap})
  }
  return kept
}

class Rewriter {
  /** Of format strings that are kept elsewhere. */
  readonly edits: Edit[] = []
  readonly #file: SourceFile
  readonly #atoms: readonly Atom[]
  readonly #changes: ReadonlyMap<Atom, Replacement>

  constructor(file: SourceFile, atoms: readonly Atom[], changes: ReadonlyMap<Atom, Replacement>) {
    this.#file = file
    this.#atoms = atoms
    this.#changes = changes
  }

  /** `doubled` are the characters that a formatter around it reads as marks. It is empty if that formatter goes. */
  operands(node: Syntax, doubled?: string): Operand[] {
    const operand = this.#atoms.find(({hole, literal}) => !literal && hole?.value === node)
    if (operand) {
      const quotes = {open: quoteIn(this.#file), close: quoteIn(this.#file)}
      const parts = this.#changes.get(operand) ?? [{code: node.text}]
      return [...parts, ''].map((part) => ({
        gap: ' + ',
        ...(typeof part === 'string' ? {code: part, ...quotes} : tight(part)),
      }))
    }
    if (node !== bare(node)) {
      const {start, end} = bare(node)
      const inner = tidied(this.operands(bare(node), doubled))
      const before = this.#file.text.slice(node.start, start)
      const after = this.#file.text.slice(end, node.end)
      return [{gap: ' + ', code: before + joined(inner) + after}]
    }
    if (isSum(node) || node.kind === 'concatenated_string')
      return node.children.flatMap((child, index) => {
        const [first, ...rest] = this.operands(child, doubled)
        const gap = this.#file.text.slice(node.children[index - 1]?.end ?? child.start, child.start)
        return first ? [{...first, gap}, ...rest] : []
      })
    return /string/.test(node.kind) ? this.#literal(node, doubled) : this.#formatted(node)
  }

  #literal(literal: Syntax, doubled: string | undefined): Operand[] {
    const {text, language} = this.#file
    const own = this.#atoms.filter((atom) => atom.literal === literal)
    const {start, end} = insideOf(literal)
    const opening = text.slice(literal.start, start)
    const close = text.slice(end, literal.end)
    const isFormat = language === 'python' && /f/i.test(prefixOf(literal))
    const staysFormat = isFormat && own.some((atom) => atom.hole && !this.#changes.has(atom))
    const open = isFormat && !staysFormat ? opening.replace(/f/i, '') : opening
    const marks = isFormat ? (staysFormat ? '{}' : '') : doubled
    const escaped = (plain: string): string =>
      plain.replace(/[%{}]/g, (each) => (marks?.includes(each) ? each + each : each))
    const operands: Operand[] = []
    let code = ''
    for (const atom of own) {
      const change = this.#changes.get(atom)
      if (!change)
        code +=
          marks === '' && !atom.hole && /^(%%|%n|\{\{|\}\})$/.test(atom.source) && atom.source.length === 2
            ? atom.text.replace('\n', '\\n')
            : atom.source
      for (const part of change ?? []) {
        if (typeof part === 'string') code += escaped(part)
        else if (literal.kind === 'template_string') code += `\${${part.code}}`
        else {
          if (close.length > 1 && language === 'java') decline('The fix cannot split a text block.')
          operands.push({gap: ' + ', open, code, close}, {gap: ' + ', ...tight(part)})
          code = ''
        }
      }
    }
    return [...operands, {gap: ' + ', open, code, close}]
  }

  /** One that is in a variable is changed there if it can be, and is copied if not. */
  #template(template: Syntax, doubled: string): Operand[] {
    const definition = definitionOf(this.#file, template)
    const inner = tidied(this.operands(definition?.text ?? template, doubled))
    const hasCode = [...this.#changes.values()].flat().some((part) => typeof part !== 'string')
    if (!definition?.isOwn) return inner
    if (hasCode) declineBuilding()
    this.edits.push(this.#file.replace(definition.text, joined(inner)))
    return [{gap: ' + ', code: template.text}]
  }

  #formatted(node: Syntax): Operand[] {
    const {text, language} = this.#file
    const call = callOf(node)
    const template = templateOf(this.#file, node) as Syntax
    const holes = this.#atoms.filter(({hole}) => hole?.formatter === node)
    const kept = holes.filter((atom) => !this.#changes.has(atom))
    const inner = this.#template(template, kept.length === 0 ? '' : call && language === 'python' ? '{}' : '%')
    if (kept.length === 0) return inner

    const isJoined = inner.slice(1).some(({gap}) => gap.includes('+'))
    const whole = language === 'go' ? compact(joined(inner)) : joined(inner)
    const edits = [
      {start: template.start, end: template.end, text: isJoined && template !== call?.args[0] ? `(${whole})` : whole},
    ]
    // Marks that are numbered keep their meaning only if every argument stays.
    const list = call?.list ?? bare(node.field('right') as Syntax)
    const isNumbered = holes.some(({source}) => /^(\{\d|%\d+\$|%\[)/.test(source))
    const holds = (item: Syntax, {hole}: Atom): boolean => hole?.value === item || hole?.value === item.field('value')
    const items = list.children.filter((item) => item !== template)
    const staying = items.filter((item) => isNumbered || kept.some((atom) => holds(item, atom)))
    const first = items[0]
    const last = items.at(-1)
    if (first && last && staying.length > 0 && staying.length < items.length) {
      const gap = text.slice(first.end, items[1]?.start)
      edits.push({start: first.start, end: last.end, text: staying.map((item) => item.text).join(gap)})
    }
    const code = edits.reduceRight(
      (result, edit) => result.slice(0, edit.start - node.start) + edit.text + result.slice(edit.end - node.start),
      node.text,
    )
    return [{gap: ' + ', code}]
  }
}

/** One edit for each expression that changes. One that is inside another is made a part of that one's. */
export function rewrites(file: SourceFile, statement: Statement, changes: ReadonlyMap<Atom, Replacement>): Edit[] {
  const changed = [...new Set(Array.from(changes.keys(), (atom) => statement.fragmentOf.get(atom) as Fragment))]
  if (
    changed.some(({isShared}) => isShared) ||
    new Set(changed.map(({expression}) => expression)).size < changed.length
  )
    declineBuilding()
  let edits: Edit[] = []
  for (const fragment of changed.sort((a, b) => a.expression.text.length - b.expression.text.length)) {
    const rewriter = new Rewriter(file, fragment.atoms, changes)
    let text = joined(tidied(rewriter.operands(fragment.expression)))
    edits.push(...rewriter.edits)
    for (const inner of edits.filter((edit) => holds(fragment.expression, edit))) {
      const parts = text.split(file.text.slice(inner.start, inner.end))
      text = parts.length === 2 ? parts.join(inner.text) : declineBuilding()
    }
    edits = [...edits.filter((edit) => !holds(fragment.expression, edit)), file.replace(fragment.expression, text)]
  }
  const emptied = changed.filter(({atoms}) => atoms.every((atom) => changes.get(atom)?.length === 0))
  return edits.map((edit) => {
    const fragment = emptied.find(({expression}) => expression.start === edit.start)
    return (fragment && removal(file, fragment)) ?? edit
  })
}

/** Takes away a `+=` or an `append` that has nothing left to add. */
function removal(file: SourceFile, {expression, node}: Fragment): Edit | undefined {
  const call = callOf(file.parentOf(file.parentOf(expression) as Syntax) as Syntax)
  const isAppend =
    call?.receiver &&
    call.args.length === 1 &&
    /^(append|WriteString)$/.test(call.name.text) &&
    file.language !== 'python'
  if (isAppend && callOf(call.receiver)) return file.replace({start: call.receiver.end, end: call.node.end}, '')
  const statement = statementOf(file, node)
  const isAll = isAppend ? call.node === node : node.tokens.includes('+=')
  return isAll && statement?.start === node.start && file.standsAlone(statement)
    ? file.replace({start: file.lineStart(statement.start), end: file.nextLine(statement.end)}, '')
    : undefined
}
