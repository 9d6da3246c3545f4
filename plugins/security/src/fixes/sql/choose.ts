// Which of a statement's values become parameters. It declines if the flaw would outlast that.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf} from '../calls.ts'
import {decline, type FixRequest} from '../fixer.ts'
import {nodesUnder, type SourceFile} from '../source-file.ts'
import {valueOf, variableOf} from '../variables.ts'
import {type Atom, atomsOf, GAP, textOf} from './atoms.ts'
import type {Driver} from './driver.ts'
import {itemsOf, withListSettled} from './lists.ts'
import {type Slot, valuesIn} from './slots.ts'
import {joinOf, type Statement} from './statement.ts'

/** With this many, the scan may have left some of the data that reaches the statement out of its list. */
const MANY = 6

const ESCAPED = /(escape|quote|mogrify|\bliteral)\w*\(|replace\w*\([^]*(''|\\\\')/i
const SPELLS_SQL = /['"(]|\bdefault\b|\bcurrent_/i
const READS_VALUE =
  /^(get|parse|to[A-Z])|^(str|int|float|String|Number|valueOf|trim|strip|now|Get|Param|Query|\w*Form\w*)$/
const NUMERIC =
  /(^| )(id|pk|limit|offset|page|size|count|age|year|month|price|amount|quantity|qty|total|score|rating|balance|stock|min|max|num|number|n)s?$/
const NOT_TEXT = /(^| )(uuid|date|time|timestamp|at|on|since|until|active|enabled|deleted)$|^(is|has) /

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()

/** The last word of an expression that could name it: `id` for `req.query.id` and for `form.get("id")`. */
export function nameOf(value: Syntax): string {
  const [key] = /(?<=[[(]["'])\w+(?=["'])/.exec(value.text) ?? []
  const words = value.text.replace(/(["'`]).*?\1/g, '').match(/[a-z_]\w*\b(?!\s*\()/gi)
  return key ?? words?.at(-1) ?? 'value'
}

const looksLike = (slot: Slot, kind: RegExp): boolean =>
  [slot.subject, ...(slot.subject ? [] : valuesIn(slot).map(nameOf))].some((name) => kind.test(wordsOf(name)))

function isConstant(file: SourceFile, value: Syntax): boolean {
  const node = valueOf(file, value)
  if (/^([\w$]+\.)*[A-Z][A-Z\d_]+$/.test(node.text) && !/\benv\b/.test(node.text)) return true
  return [...nodesUnder(node)].every(({kind}) => !/identifier|^this$/.test(kind))
}

/** The value, and whatever it is assigned if it is a variable. */
function sourcesOf(file: SourceFile, value: Syntax): Syntax[] {
  const node = valueOf(file, value)
  return [node, ...(node.kind === 'identifier' ? variableOf(file, node).assignments.map((each) => each.value) : [])]
}

const isEscaped = (file: SourceFile, value: Syntax): boolean =>
  sourcesOf(file, value).some(({text}) => ESCAPED.test(text))

/** It may bring quotes or a function of SQL with it. A call is trusted only where the scan's data is placed for sure. */
function mayBeSql(file: SourceFile, value: Syntax, isSure: boolean): boolean {
  return sourcesOf(file, value)
    .flatMap((source) => [...nodesUnder(source)])
    .some((node) => {
      const name = callOf(node)?.name.text
      return name
        ? !isSure && !READS_VALUE.test(name)
        : /string(_literal)?$/.test(node.kind) && SPELLS_SQL.test(textOf(atomsOf(file, node)))
    })
}

/** The holes that the scan saw data reach, known by the text ahead of them. `isAll` if each piece of data was placed. */
export function reachedIn(
  {file, facts}: FixRequest,
  {atoms, text, fragmentOf}: Statement,
): {reached: Set<Atom>; isAll: boolean} {
  const reaching = facts?.reaching.map(({before}) => before.replace(/\s+/g, '')) ?? []
  const placed = new Set<string>()
  const reached = new Set<Atom>()
  for (const [index, atom] of atoms.entries()) {
    if (!atom.hole) continue
    const isOwn = (at: number): boolean =>
      fragmentOf.get(atoms[at] as Atom) === fragmentOf.get(atoms[index - 1] as Atom)
    let from = index
    while (from > 0 && index - from < 30 && text[from - 1] !== GAP && isOwn(from - 1)) from--
    const ahead = text.slice(from, index).replace(/\s+/g, '')
    const quoted = itemsOf(file, atom.hole.value)?.isQuoted ? "'" : ''
    const fits = (before: string): boolean =>
      ahead ? before.endsWith(ahead + quoted) : before === '' ? index === 0 : before.endsWith(GAP)
    for (const before of reaching.filter(fits)) {
      placed.add(before)
      reached.add(atom)
    }
  }
  const spellings = new Set(Array.from(reached, ({hole}) => hole?.value.text))
  for (const atom of atoms) if (spellings.has(atom.hole?.value.text)) reached.add(atom)
  return {reached, isAll: reaching.every((before) => placed.has(before))}
}

function reasonFor(kind: Slot['kind'], what: string): string {
  if (kind === 'name')
    return `${what} names a table or a column, which cannot be a parameter. Check it against a list of the names that are allowed.`
  if (kind === 'order')
    return `${what} chooses a sort order, which cannot be a parameter. Look it up in a list of the orders that are allowed.`
  return `${what} is a piece of SQL, and only a value can be a parameter. Use placeholders where that SQL is built.`
}

export interface Choice {
  readonly slots: readonly Slot[]
  readonly reached: ReadonlySet<Atom>
}

function labelOf(value: Syntax): string {
  return /^[\w$.]{1,60}$/.test(bare(value).text) ? `\`${bare(value).text}\`` : 'The value'
}

interface Case {
  readonly request: FixRequest
  readonly driver: Driver
  readonly slot: Slot
  /** Its first value that is not a constant, or the one that the data reaches. */
  readonly value: Syntax
  readonly isReached: boolean
  /** The scan saw data that none of the statement's holes is known to have. */
  readonly isUnplaced: boolean
}

function declineSql({slot, value}: Case, kind = slot.kind): never {
  decline(reasonFor(kind, labelOf(value)))
}

function takesQuoted(each: Case): boolean {
  const {request, driver, slot, value} = each
  if (/['"]/.test(joinOf(request.file, valueOf(request.file, value))?.separator ?? '')) declineSql(each, 'sql')
  const isWhole = slot.holes.length + 2 === slot.end - slot.start
  if (driver.isStrict && isWhole && (looksLike(slot, NUMERIC) || looksLike(slot, NOT_TEXT)))
    decline(
      `${labelOf(value)} may be for a column that is not text, and this driver does not convert text. Convert it to the column's type, and pass it as a parameter.`,
    )
  return true
}

function takesUnquoted(each: Case): boolean {
  const {request, driver, slot, value, isReached, isUnplaced} = each
  const {file, facts, strength} = request
  if (slot.isQuoted || slot.holes[0]?.hole?.format === 'd') return true
  if (isUnplaced) declineSql(each, 'sql')
  const isCapped = (facts?.reaching.length ?? 0) >= MANY
  if (!isReached && !isCapped) return false
  if (itemsOf(file, value)) return true
  if (mayBeSql(file, value, isReached && slot.isCompared) || (!isReached && !looksLike(slot, NUMERIC)))
    declineSql(each, 'sql')
  if (driver.refusesNumbers)
    decline(`${labelOf(value)} must have the type of its field to be a parameter. Convert it, and pass it as one.`)
  if ((strength === 'parameter' || strength === 'unknown') && !looksLike(slot, NUMERIC))
    decline(
      `${labelOf(value)} has no quotes around it, so callers may be passing SQL in it. If it is a plain value, pass it as a parameter.`,
    )
  return true
}

function takes(each: Case): boolean {
  const {request, driver, slot, value, isReached, isUnplaced} = each
  if (!isValue(slot)) {
    // Unread SQL may hold data, or a `%` that the driver would now read.
    const isUnread = slot.kind === 'sql' && (slot.start > 0 || driver.styles[0] === '%s')
    return (isReached || isUnread || (isUnplaced && slot.kind !== 'name')) && declineSql(each)
  }
  if (valuesIn(slot).some((one) => isEscaped(request.file, one))) {
    if (isReached || isUnplaced)
      decline(
        `${labelOf(value)} is escaped by hand, and would be stored with its escapes. Take them out, and pass it as a parameter.`,
      )
    if (driver.isTextual)
      decline(
        'The driver would look for placeholders in a value that is already escaped. Pass every value as a parameter.',
      )
    return false
  }
  if (slot.holes.some(({hole}) => hole?.format && hole.format !== 'd'))
    decline(
      `${labelOf(value)} is formatted on its way into the statement. Format it first, and pass the result as a parameter.`,
    )
  return slot.kind === 'text' ? takesQuoted(each) : takesUnquoted(each)
}

const isValue = ({kind}: Slot): boolean => kind === 'text' || kind === 'bare' || kind === 'list'

export function declineElsewhere(): never {
  decline('The statement is put together somewhere else. Use placeholders there, and pass the values along with it.')
}

export function choose(request: FixRequest, statement: Statement, all: readonly Slot[], driver: Driver): Choice {
  const {reached, isAll} = reachedIn(request, statement)
  const settled = all.map((slot) => withListSettled(request.file, slot))
  const slots = settled.filter((slot) => {
    // A constant is a slot only for a `?` in it, which is safe as a parameter.
    if (slot.holes.length === 0)
      return isValue(slot) || decline('The driver would take a `?` in the statement for a placeholder.')
    const open = slot.holes.filter(({hole}) => hole && !isConstant(request.file, hole.value))
    const culprit = open.find((atom) => reached.has(atom))
    const value = (culprit ?? open[0])?.hole?.value
    return (
      value !== undefined && takes({request, driver, slot, value, isReached: culprit !== undefined, isUnplaced: !isAll})
    )
  })
  if (!slots.some(({holes}) => holes.length > 0)) declineElsewhere()
  return {slots, reached}
}
