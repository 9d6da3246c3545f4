// Finds the values to escape: back from the sink through all that is markup, to where plain data joins it.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {HOLE} from '../../flow/solve/taint.ts'
import {bare, callOf} from '../calls.ts'
import {decline, type FixRequest} from '../fixer.ts'
import {declaredType, definitionsOf, isVariable} from '../origins/definitions.ts'
import type {Functions, Place} from '../origins/functions.ts'
import {COLLECTS, endsOf, keyOf, type Operand, type Origins, type Part, partsOf, textOf} from '../origins/parts.ts'
import {dependsOnRequest, isMadeElsewhere, isRequestText, wordsOf} from '../origins/request.ts'
import {nodesUnder} from '../source-file.ts'
import {contextOf, openAfter} from './context.ts'
import {saysMarkup, saysPlain, suggestsMarkup} from './names.ts'

const MARKUP = /<[a-z/!]|<$|^\/?>|&#?\w+;|=["']|["']\s*\/?>/i
const ESCAPER = /(?<!un)escape|saniti[sz]e|purify|^forHtml|^encode(URI|For|HTML)|^quote(_plus)?$|^esc$/i
const NUMBER = /^(parse(Int|Float|Long|Double)|Number|int|float|len|round|size|length|toFixed|Itoa|Atoi|floor|ceil)$/
const NUMBER_TYPE = /^(: )?(u?int\d*|long|short|double|float\d*|bool(ean)?|number|Integer|Long|Double|UUID)$/
const NUMBER_FORMAT = /^:?[-+#, \d.<>^]*[bdefgnoxXt%]$|^:.*%[a-zA-Z]/
const CONVERSION = /^(getBytes|toCharArray|encode|from|\[\]byte)$/

/** The text ahead of a value: what is still open in it, and how it ends. */
interface Cursor {
  readonly open: string
  readonly tail: string
}

/** The last tag or quote of a text, by which a place is matched with what the scan saw. */
const markOf = (text: string): string =>
  /(<\/?\w{1,10}>|[=/]?[<>"']{1,2})(?=[^<>"'\0]*$)/.exec(text.slice(-80))?.[0] ?? ''

function isHarmless({file, node}: Place): boolean {
  const name = callOf(node)?.name ?? node.field('property')
  if (/number|integer|int_literal|float|^(true|false|null|none|nil|undefined)|^(update|unary)_/.test(node.kind))
    return true
  if (/^binary_/.test(node.kind) && !/^[+%]$/.test(node.tokens[0] ?? '')) return true
  return NUMBER.test(name?.text ?? '') || NUMBER_TYPE.test(declaredType(file, node) ?? '')
}

function isEscaped({file, node}: Place): boolean {
  const call = callOf(bare(node))
  if (!call) return false
  if (/^replace/i.test(call.name.text) && /&lt;|&#60;/.test(node.text)) return true
  return ESCAPER.test(call.name.text) || (call.receiver !== undefined && isEscaped({file, node: call.receiver}))
}

const hasMarkupIn = ({node}: Place): boolean =>
  [...nodesUnder(node)].some(({kind, text}) => /string/.test(kind) && /<[a-z/]/i.test(text))

const holdsMarkup = ({texts, ends}: Origins): boolean =>
  texts.some((text) => MARKUP.test(text)) ||
  ends.some((end) => isEscaped(end) || hasMarkupIn(end) || (ends.length > 1 && saysMarkup(wordsOf(end.node))))

const markupByParameter = (): Map<string, boolean> => new Map()

export class Values {
  readonly found = new Map<Syntax, Operand>()
  /** Whether any of the text that was passed is markup. */
  isMarkup = false
  readonly #request: FixRequest
  readonly #functions: Functions
  /** In a page every value that is not constant is reported, so none may be left. */
  readonly #isStrict: boolean
  readonly #marks: readonly string[]
  /** What is left open after each operand that has been followed. */
  readonly #visited = new Map<string, string>()
  /** The marks after which a value that depends on the request was taken. */
  readonly #explained = new Set<string>()
  readonly #doubtful: {operand: Operand; mark: string; mayBeText: boolean}[] = []
  #passed = ''

  constructor(request: FixRequest, functions: Functions, isStrict: boolean) {
    this.#request = request
    this.#functions = functions
    this.#isStrict = isStrict
    this.#marks = request.facts?.reaching.map(({before}) => markOf(before)) ?? []
  }

  /** Declines unless all the data that the scan saw is accounted for. */
  collect(parts: readonly Part[], open: string): void {
    this.#follow(parts, {open, tail: ''})
    this.#settleDoubts()
    if (this.found.size === 0 || this.#marks.some((mark) => !this.#passed.includes(mark)))
      decline('The fix cannot find each place where the data joins the markup. Escape it there.')
  }

  #follow(parts: readonly Part[], start: Cursor): Cursor {
    let cursor = start
    for (const part of parts) {
      if (typeof part === 'string') cursor = this.#pass(cursor, part)
      else if (part.hole?.format === 'q') cursor = this.#pass(this.#visit(part, this.#pass(cursor, '"')), '"')
      else cursor = this.#visit(part, part.isAlternative ? start : cursor)
    }
    return cursor
  }

  #pass({open, tail}: Cursor, text: string): Cursor {
    this.isMarkup ||= /[<&]/.test(text)
    this.#passed += tail.slice(-12) + text
    return {open: openAfter(open, text), tail: (tail + text).slice(-80)}
  }

  #visit(operand: Operand, cursor: Cursor): Cursor {
    const key = `${keyOf(operand)} ${cursor.open}`
    const known = this.#visited.get(key)
    if (known !== undefined || NUMBER_FORMAT.test(operand.hole?.format ?? ''))
      return {open: known ?? cursor.open, tail: HOLE}
    this.#visited.set(key, cursor.open)
    if (isEscaped(operand)) {
      this.isMarkup = true
      return this.#pass(cursor, HOLE)
    }
    const origins = endsOf(this.#functions, operand, isEscaped)
    const open = origins.ends.filter((end) => !isHarmless(end))
    const isData = (end: Place): boolean =>
      isRequestText(this.#request, end) || isPageText(end) || saysPlain(wordsOf(end.node))
    const isComposed =
      open.length === 0 ||
      holdsMarkup(origins) ||
      (origins.isJoined && !open.every(isData)) ||
      isWrapped(operand) ||
      origins.parameters.some((each) => this.#takesMarkup(each))
    const parts = isComposed ? partsOf(this.#functions, operand) : undefined
    if (!parts && open.length > 0) this.#judge(operand, open, cursor)
    const after = parts ? this.#follow(parts, cursor) : this.#pass(cursor, HOLE)
    this.#visited.set(key, after.open)
    return after
  }

  /** Whether any caller gives markup for a parameter, so that the others must escape their own arguments. */
  #takesMarkup(use: Place): boolean {
    const known = use.file.once(markupByParameter)
    const key = `${use.node.start} ${this.#functions.key}`
    if (!known.has(key)) known.set(key, holdsMarkup(endsOf(this.#functions, use, isEscaped)))
    return known.get(key) === true
  }

  /** Takes a value, leaves it as the program's own, or declines. */
  #judge(operand: Operand, ends: readonly Place[], {open, tail}: Cursor): void {
    const request = this.#request
    const context = contextOf(open)
    const mark = markOf(tail)
    const isReached = this.#marks.some((each) => isSameMark(each, mark))
    const isSent = ends.some((end) => dependsOnRequest(request, end))
    if (!isSent && !this.#isStrict && (!isReached || ends.every(isOwn) || typeof context === 'object')) return
    if (typeof context === 'object') decline(context.reason)
    if (isDeclaration(operand))
      decline('A variable holds plain text at one time and markup at another. Give each its own.')

    const isWeak = request.strength === 'unknown' || request.strength === 'parameter'
    const names = [operand, ...ends].map(({node}) => wordsOf(bare(node)))
    const isNamedPlain =
      names.some(saysPlain) &&
      !names.some(suggestsMarkup) &&
      !ends.some((end) => isOption(end) || (isWeak && isMadeElsewhere(end)))
    const isPlain =
      context === 'attribute' ||
      ends.every((end) => isPageText(end) || (!isWeak && isRequestText(request, end))) ||
      (isNamedPlain && (this.#isStrict || isReached))
    const isMarkup = ends.some(isMeantAsMarkup)
    if (isPlain && !isMarkup) {
      this.found.set(operand.node, operand)
      if (isSent) this.#explained.add(mark)
    } else if (isReached && !isWeak) {
      // With no text around it, it may be a library's whole page, or in an untyped language not text at all.
      const isText = tail !== '' || (/^(java|go)$/.test(operand.file.language) && !ends.some(isMadeElsewhere))
      const mayBeText = !isMarkup && !names.some(suggestsMarkup) && !names.some(saysMarkup) && isText
      if (!mayBeText && ends.some((end) => isRequestText(request, end))) declineAsMarkup(operand)
      this.#doubtful.push({operand, mark, mayBeText})
    } else if (this.#isStrict) declineAsMarkup(operand)
  }

  /** A value of which nothing is known is the data that the scan saw only if no other value at such a place can be. */
  #settleDoubts(): void {
    const open = this.#doubtful.filter(({mark}) => this.#isStrict || !this.#explained.has(mark))
    const likely = open.filter(({mayBeText}) => mayBeText)
    for (const {operand, mark} of open) {
      const [only, another] = likely.filter((each) => each.mark === mark)
      const isTaken = only?.operand === operand && !this.#explained.has(mark)
      if (!only || another || (this.#isStrict && !isTaken)) declineAsMarkup(operand)
      if (isTaken) this.found.set(operand.node, operand)
    }
  }
}

function declineAsMarkup({node}: Place): never {
  const name = isVariable(node) ? node.text : 'The value'
  decline(
    `${name} may be meant as HTML, which escaping would show as text. Escape it if it is not, or else sanitise it.`,
  )
}

const isSameMark = (a: string, b: string): boolean => (a && b ? a.endsWith(b) || b.endsWith(a) : a === b)

/** Nothing was given to it, so it holds no data. */
const isOwn = ({file, node}: Place): boolean =>
  callOf(node)?.args.length === 0 || (isVariable(node) && definitionsOf(file, node).length === 0)

/** A library's option often takes HTML, whatever it is called. */
const isOption = ({node}: Place): boolean => /\b_?(options|opts|config|settings)\b/.test(node.text)

/** Text that is built in place, collected or made bytes, whose pieces are nearer to the data than the whole. */
function isWrapped({file, node}: Place): boolean {
  const inner = bare(node)
  if (/^(type_conversion_expression|array|list|tuple|list_comprehension|generator_expression)$/.test(inner.kind))
    return true
  const name = callOf(inner)?.name.text ?? ''
  return textOf({file, node}) !== undefined || CONVERSION.test(name) || COLLECTS.test(name)
}

const isDeclaration = ({file, node}: Place): boolean =>
  isVariable(node) && definitionsOf(file, node).some(({name}) => name === node)

/** What a visitor typed or can read. */
const isPageText = ({node}: Place): boolean => /\.(value|val\(\)|text\(\)|textContent|innerText)$/.test(node.text)

/** A page may keep a template as the text of an element, which only the selector then tells. */
const isMeantAsMarkup = (end: Place): boolean =>
  hasMarkupIn(end) ||
  saysMarkup(isPageText(end) ? end.node.text.toLowerCase().split(/[\W_]|(?=template)/) : wordsOf(end.node))
