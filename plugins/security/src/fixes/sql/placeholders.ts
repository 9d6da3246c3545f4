// Puts a placeholder in each slot, and works out the value that goes with it.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline} from '../fixer.ts'
import {dialectOf} from '../languages/index.ts'
import type {Edit} from '../source-file.ts'
import type {Atom} from './atoms.ts'
import {nameOf} from './choose.ts'
import {declineBuilding} from './collect.ts'
import {type Argument, isNamed, isNumbered} from './driver.ts'
import {declineList} from './lists.ts'
import {fragmentAt, homeOf, type Plan, type QueryContext} from './plan.ts'
import type {Replacement} from './rewrite.ts'
import {type Slot, valuesIn} from './slots.ts'
import {literalIn, partsOf, Values} from './values.ts'

const RANGE = /(<=?|(?<!<)>=?|\bbetween(\s+\S+\s+and)?)\s*$/i

export class Placeholders {
  readonly changes = new Map<Atom, Replacement>()
  readonly arguments = new Map<Slot, Argument>()
  readonly #values: Values
  readonly #work: QueryContext
  readonly #plan: Plan
  readonly #names: Set<string>
  /** A lone `%` is a mark to Python's drivers only in a call that has parameters. */
  readonly #wasFormatted: boolean

  constructor(work: QueryContext, plan: Plan, reached: ReadonlySet<Atom>) {
    const {file, target, statement, marks, slots, style} = work
    this.#work = work
    this.#plan = plan
    this.#values = new Values(file, target.driver, reached)
    this.#names = new Set(marks.map(({start, end}) => /\w+/.exec(statement.text.slice(start, end))?.[0] ?? ''))
    this.#wasFormatted = style.startsWith('%') && (marks.length > 0 || target.driver.alwaysFormats === true)
    for (const slot of slots) this.#fill(slot)
    if (style.startsWith('%')) this.#doublePercents()
  }

  get edits(): readonly Edit[] {
    return this.#values.edits
  }

  #fill(slot: Slot): void {
    const {statement, style} = this.#work
    const name = this.#nameFor(slot)
    let start = slot.cast?.start ?? slot.start
    let placeholder = this.#placeholder(slot, name)
    let value: Pick<Argument, 'code' | 'spreads' | 'wasQuoted'>
    if (slot.kind === 'list') ({start, placeholder, value} = this.#list(slot, placeholder))
    else if (slot.kind === 'bare')
      value = {
        code: this.#values.bare(
          slot.holes[0] as Atom,
          RANGE.test(statement.text.slice(0, start).slice(-80)) ? 'number' : 'value',
        ),
      }
    else value = this.#text(slot)
    this.arguments.set(slot, {
      ...value,
      name,
      number: this.#plan.base.count + this.arguments.size + 1,
      isText: slot.kind === 'text',
      index: this.#plan.indexOf(slot),
    })

    const before = statement.text[start - 1] ?? ' '
    const after = statement.text.slice(slot.end, slot.end + 2)
    if (slot.cast) placeholder = ['CAST(', ...placeholder, ` AS ${slot.cast.type})`]
    if (after === '::' && isNamed(style)) placeholder = ['(', ...placeholder, ')']
    // Some drivers see a placeholder only between spaces, commas and parentheses.
    const padded = [/[\s(,=]/.test(before) ? '' : ' ', ...placeholder, /^($|[\s),;]|::)/.test(after) ? '' : ' ']
    const atoms = statement.atoms.slice(start, slot.end)
    const home = homeOf(statement, slot)
    const isWhole = (atom: Atom): boolean => statement.fragmentOf.get(atom)?.through.at(-1) === home.through.at(-1)
    if (!atoms.every(isWhole) || new Set(atoms.map((atom) => statement.fragmentOf.get(atom)?.isCertain)).size > 1)
      declineBuilding()
    if (this.#plan.list && slot.holes.some((atom) => statement.fragmentOf.get(atom)?.node !== home.node))
      declineBuilding()
    const isAtHome = (atom: Atom | undefined): boolean =>
      atom !== undefined &&
      statement.fragmentOf.get(atom)?.node === home.node &&
      statement.fragmentOf.get(atom)?.choices === home.choices
    // A value that is outside any string leaves its placeholder with the text ahead of it.
    const ahead = statement.atoms[start - 1]
    const joinsAhead =
      !slot.isQuoted &&
      !slot.holes[0]?.literal &&
      isAtHome(ahead) &&
      ahead?.literal &&
      /^[ =(,<>]$/.test(ahead.text) &&
      !this.changes.has(ahead)
    const host = joinsAhead ? undefined : atoms.find(isAtHome)
    if (joinsAhead) this.changes.set(ahead, [ahead.text, ...padded])
    for (const atom of atoms) this.changes.set(atom, atom === host ? padded : [])
  }

  #nameFor(slot: Slot): string {
    const [value] = valuesIn(slot)
    const word = (value ? nameOf(value) : 'text').replace(/^[^a-z]+/i, '') || 'value'
    const stem = word + (this.#work.target.suffix ?? '')
    let name = stem
    for (let count = 2; this.#names.has(name); count++) name = `${stem}_${count}`
    this.#names.add(name)
    return name
  }

  #placeholder(slot: Slot, name: string): Replacement {
    const {file, statement, slots, style} = this.#work
    if (!isNumbered(style)) return [style.replace('name', name)]
    const {list, base} = this.#plan
    const home = homeOf(statement, slot)
    const earlier = slots.filter(
      (each) => each.start < slot.start && (!list || homeOf(statement, each).node === home.node),
    )
    if (list && earlier.some((each) => homeOf(statement, each).choices.length > 0 && homeOf(statement, each) !== home))
      declineBuilding()
    if (list && home.through.length === 0 && (home.choices.length > 0 || !list.first)) declineBuilding()
    const number = base.count + earlier.length + 1
    if (base.lists.length === 0) return [`${style[0]}${number}`]
    const sum = [...base.lists, number].join(file.language === 'go' ? '+' : ' + ')
    if (file.language !== 'go')
      return [style.slice(0, 1), file.language === 'python' ? {code: `str(${sum})`} : {code: sum, isLoose: true}]
    const strconv = dialectOf(file).imported(file, 'strconv', 'Itoa')
    this.#values.edits.push(...strconv.edits)
    return [style.slice(0, 1), {code: `${strconv.name}(${sum})`}]
  }

  #text(slot: Slot): {code: string; wasQuoted: boolean} {
    const {atoms, text} = this.#work.statement
    const quote = text[slot.start] as string
    const parts = partsOf(atoms.slice(slot.start + 1, slot.end - 1))
    const plain = (part: string): string =>
      part.replaceAll(quote + quote, quote).replaceAll('%%', this.#wasFormatted ? '%' : '%%')
    const isLookup = /^\s*select\b/i.test(text) && /[^!<>]=\s*$/.test(text.slice(0, slot.start))
    const code = this.#values.text(
      parts.map((part) => (typeof part === 'string' ? plain(part) : part)),
      isLookup,
    )
    return {code, wasQuoted: !slot.cast && !/like\s*$/i.test(text.slice(0, slot.start))}
  }

  #list(
    slot: Slot,
    one: Replacement,
  ): {start: number; placeholder: Replacement; value: {code: string; spreads?: boolean}} {
    const {file, statement, style, target} = this.#work
    if (!/^(javascript|python)$/.test(file.language) || isNamed(style)) declineList()
    const {items, code} = this.#values.list(valuesIn(slot)[0] as Syntax, slot.isQuoted)
    if (isNumbered(style)) {
      const opening = /\b(not\s+)?in\s*\(\s*$/i.exec(statement.text.slice(0, slot.start))
      if (!opening || target.driver.dbms !== 'postgres' || !target.driver.infersTypes) declineList()
      return {start: opening.index, placeholder: [opening[1] ? '<> ALL(' : '= ANY(', ...one], value: {code}}
    }
    const mark = literalIn(file, style)
    const comma = literalIn(file, ', ')
    const isPython = file.language === 'python'
    const marks = isPython ? `${comma}.join(${mark} for _ in ${items})` : `${items}.map(() => ${mark}).join(${comma})`
    // With no items, the quotes were left, and made the statement valid.
    const placeholder = [
      slot.isQuoted ? {code: `${marks} ${isPython ? 'or' : '||'} "''"`, isLoose: true} : {code: marks},
    ]
    return {start: slot.start, placeholder, value: {code, spreads: true}}
  }

  #doublePercents(): void {
    const {statement, marks} = this.#work
    for (const {0: found, index} of statement.text.matchAll(this.#wasFormatted ? /%%?/g : /%/g)) {
      const atom = statement.atoms[index] as Atom
      if (found === '%%' || this.changes.has(atom) || marks.some(({start}) => start === index)) continue
      if (fragmentAt(statement, index).isShared)
        decline(
          'The driver would read a `%` in a constant of the statement as a placeholder. Double it, and pass the value as a parameter.',
        )
      this.changes.set(atom, ['%%'])
    }
  }
}
