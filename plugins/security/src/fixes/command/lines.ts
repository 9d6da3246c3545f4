// Each command line that an expression may give, as text and values.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf, scopeOf} from '../calls.ts'
import {piecesOfText} from '../concatenation.ts'
import {decline} from '../fixer.ts'
import {declaredType, definitionsOf, holds} from '../origins/definitions.ts'
import type {Place} from '../origins/functions.ts'
import {type Alternative, type Alternatives, fewEnough} from '../origins/alternatives.ts'
import {type Hole, piecesOf} from '../pieces.ts'
import type {SourceFile} from '../source-file.ts'
import {variableOf} from '../variables.ts'

export interface Value {
  readonly file: SourceFile
  readonly hole: Hole
  /** One of the plain words that it is known to be. */
  readonly constant?: string
  /** A variable that holds it as a part of the line, and is read for something else too. */
  readonly sharedIn?: string
}

export interface Line {
  readonly parts: readonly (string | Value)[]
  /** The one expression that spells all of it, if there is one. */
  readonly whole?: Place
  /** A variable that holds it is read for something else too, or says that it is text. */
  readonly mustStayText?: boolean
}

const MAX_DEPTH = 24
const MAX_STEPS = 4000
const PLAIN_WORD = /^[\w@%+=:,./-]+$/

const textOf = ({parts}: Line): string => parts.filter((part) => typeof part === 'string').join('')

/** The items of `[a, b].join(' ')` or `' '.join([a, b])`, and what is put between them. */
function joinedList(file: SourceFile, node: Syntax): {items: readonly Syntax[]; separator: string} | undefined {
  const {name, receiver, args: [argument] = []} = callOf(node) ?? {}
  const [list, between] = file.language === 'python' ? [argument, receiver] : [receiver, argument]
  if (name?.text !== 'join' || !list || !between || !/^(array|list|tuple)$/.test(list.kind)) return undefined
  const [piece, another] = piecesOf(file, between)
  const isPlain = piece?.kind === 'text' && !another && !list.children.some(({kind}) => /splat|spread/.test(kind))
  return isPlain ? {items: list.children, separator: piece.value} : undefined
}

export class LineReader {
  readonly #alternatives: Alternatives
  #steps = 0

  constructor(alternatives: Alternatives) {
    this.#alternatives = alternatives
  }

  /** Expressions that are joined end to end, with a separator between them. */
  linesOf(alternative: Alternative, separator = '', isFirst = true, depth = 0): Line[] {
    let lines: Line[] = [{parts: []}]
    for (const [index, {file, node}] of alternative.entries()) {
      if (index > 0) lines = this.#followed(lines, [{parts: [separator]}])
      const pieces = piecesOfText(file, node)
      for (const [at, piece] of pieces.entries()) {
        const starts = isFirst && index === 0 && at === 0
        const isQuoted = piece.kind === 'hole' && lines.some((line) => isOpen(textOf(line)))
        const next =
          piece.kind === 'text' ? [{parts: [piece.value]}] : this.#ofHole(file, piece, starts, isQuoted, depth)
        if (alternative.length === 1 && pieces.length === 1 && next.every(({whole}) => whole)) return next
        lines = this.#followed(lines, next)
      }
    }
    const [only, another] = alternative
    return only && !another && lines.length === 1 ? lines.map(({parts}) => ({parts, whole: only})) : lines
  }

  #followed(lines: readonly Line[], next: readonly Line[]): Line[] {
    return fewEnough(lines.flatMap(({parts}) => next.map((line) => ({parts: [...parts, ...line.parts]}))))
  }

  /** A hole is a part of the line if it starts it or has the shell's syntax in it. Any other is a value. */
  #ofHole(file: SourceFile, hole: Hole, isFirst: boolean, isQuoted: boolean, depth: number): Line[] {
    if (++this.#steps > MAX_STEPS) decline('The command is built in too many ways to follow.')
    const asValue = [{parts: [{file, hole}]}]
    if (hole.format || depth > MAX_DEPTH) return asValue
    const node = bare(hole.value)
    const list = joinedList(file, node)
    const alternatives = list
      ? [list.items.map((item) => ({file, node: item}))]
      : this.#alternatives.of({file, node}, isFirst)
    const lines = fewEnough(
      alternatives.flatMap((alternative) => this.linesOf(alternative, list?.separator, isFirst, depth + 1)),
    )
    const [first] = lines
    if (!first) return asValue
    const isConstant = lines.every(({parts}) => parts.every((part) => typeof part === 'string'))
    if (isConstant && lines.every((line) => PLAIN_WORD.test(textOf(line))) && (!isFirst || lines.length === 1))
      return [{parts: [{file, hole, constant: textOf(first)}]}]
    if (isFirst && !mayBecomeList(file, node)) return lines.map((line) => ({...line, mustStayText: true}))
    if (isConstant || isFirst) return lines
    const hasSyntax = lines.some((line) => /[\s'"*?$~|<>;&]/.test(textOf(line)))
    if (isQuoted || !hasSyntax) return asValue
    if (node.kind !== 'identifier' || isOnlyBuilt(file, node)) return lines
    const shared = (part: string | Value): string | Value =>
      typeof part === 'string' ? part : {...part, sharedIn: node.text}
    return lines.map(({parts}) => ({parts: parts.map(shared)}))
  }
}

/** Whether a quote of the shell's is open at the end of this text. */
const isOpen = (text: string): boolean => /['"]/.test(text.replace(/\\[^]|'[^']*'|"(\\[^]|[^"\\])*"/g, ''))

/** Whether a variable is read only here, and to add to it. */
function isOnlyBuilt(file: SourceFile, use: Syntax): boolean {
  const {reads, assignments} = variableOf(file, use)
  const isDeclared = (read: Syntax): boolean => definitionsOf(file, use).some(({name}) => name === read)
  return reads.every((read) => read === use || isDeclared(read) || assignments.some(({node}) => holds(node, read)))
}

function mayBecomeList(file: SourceFile, node: Syntax): boolean {
  if (node.kind !== 'identifier') return /^(ternary|conditional)_/.test(node.kind)
  const isLocal = definitionsOf(file, node).every(({name}) => scopeOf(file, name) !== file.root)
  return isLocal && isOnlyBuilt(file, node) && (file.language === 'java' || !declaredType(file, node))
}
