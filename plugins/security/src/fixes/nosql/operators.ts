// Has a filter compare with request data, so that an object in its place is a value and not an operator.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callAt, callOf} from '../calls.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import {styleOf} from '../languages/javascript.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'
import {evidenceOf} from '../sql/driver.ts'
import {isLogged} from '../sql/readers.ts'
import {literalIn} from '../sql/values.ts'
import {valueOf, variableOf} from '../variables.ts'

const RECORD = /^(object|dictionary)$/
const NESTING = /^\$(and|or|nor|not|match|elemMatch)$/
const REQUEST = /\b(req|request|ctx)\b(?!\.(user|session|params|state|auth|args|form)\b)|\b(body|payload)\b/
/** What gives text, a number, a date or an identifier, and so never an operator. */
const CONVERTED =
  /(^|\.)(String|Number|Boolean|parse(Int|Float)|Date|ObjectI[dD]|RegExp|str|int|float|bool|compile|toString|trim|strip|to(Lower|Upper)Case|lower|upper|\w*[hH]ash\w*|(hex)?digest)$/
const MEANT_AS_CONDITION = /filter|cond|criteri|range|regex|pattern|where|match|selector|quer(y|ies)$/i
const TAKES_FILTER = /^(find|count|update|delete|remove|replace|exists|distinct|aggregate)/

function declineWhole(): never {
  decline(
    'The filter, or a part of it, is made elsewhere or is the request itself. Build it here from the fields that are allowed.',
  )
}

const keyOf = (pair: Syntax): string => pair.field('key')?.text.replace(/^['"]|['"]$/g, '') ?? ''

/** The values that a filter's fields are compared with. */
class Comparisons {
  readonly values = new Set<Syntax>()
  readonly #file: SourceFile
  readonly #followed = new Set<string>()

  constructor(file: SourceFile) {
    this.#file = file
  }

  filter(expression: Syntax): void {
    const node = bare(expression)
    if (/^(array|list)$/.test(node.kind)) for (const each of node.children) this.filter(each)
    else if (/^(spread_element|dictionary_splat)$/.test(node.kind)) this.filter(node.children[0] as Syntax)
    else if (node.kind === 'ternary_expression') for (const each of node.children.slice(1)) this.filter(each)
    else if (node.kind === 'binary_expression' && node.tokens[0] === '&&') this.filter(node.field('right') as Syntax)
    else if (node.kind === 'identifier') this.#variable(node)
    else if (!RECORD.test(node.kind)) declineWhole()
    else
      for (const entry of node.children) {
        if (entry.kind === 'shorthand_property_identifier') this.#field(entry.text, entry)
        else if (entry.kind === 'pair') this.#field(keyOf(entry), entry.field('value') as Syntax)
        else this.filter(entry)
      }
  }

  #variable(use: Syntax): void {
    const file = this.#file
    if (this.#followed.has(use.text)) return
    this.#followed.add(use.text)
    const {assignments, reads, isParameter} = variableOf(file, use)
    if (isParameter || assignments.length === 0) declineWhole()
    for (const {value} of assignments) this.filter(value)
    for (const read of reads) {
      const parent = file.parentOf(read) as Syntax
      const outer = file.parentOf(parent) as Syntax
      const call = callAt(file, read)
      const key = parent.field('property') ?? parent.field('index') ?? parent.field('subscript')
      if (key && parent.role === 'left' && /^assignment/.test(outer.kind))
        this.#field(key.text.replace(/['"]/g, ''), outer.field('right') as Syntax)
      else if (call?.receiver === read && /^(push|append)$/.test(call.name.text))
        for (const each of call.args) this.filter(each)
      else if (
        read !== use &&
        read.role !== 'name' &&
        key?.text !== 'length' &&
        !isLogged(file, read) &&
        !TAKES_FILTER.test(call?.name.text ?? '')
      )
        decline(
          `\`${use.text}\` is also used on line ${file.lines.positionOf(read.start).line}, where an operator would be out of place.`,
        )
    }
  }

  #field(key: string, value: Syntax): void {
    if (NESTING.test(key)) return this.filter(value)
    if (key.startsWith('$')) return
    const node = bare(value)
    if (!RECORD.test(node.kind)) return this.#compared(value)
    // Fields of a record that has no operators are compared as they are.
    for (const pair of node.children) if (NESTING.test(keyOf(pair))) this.filter(pair.field('value') as Syntax)
  }

  #compared(value: Syntax): void {
    const file = this.#file
    const named = /identifier$/.test(bare(value).kind)
      ? variableOf(file, bare(value)).assignments.map((each) => each.value)
      : []
    const sources = (named.length > 0 ? named : [value]).map((each) => valueOf(file, each))
    const open = sources.filter((source) => !isPlain(file, source))
    if (open.length === 0) return
    const isCondition = (source: Syntax): boolean => {
      const call = callOf(source.kind.startsWith('await') ? (source.children[0] as Syntax) : source)
      if (call) return !/^get(_json)?$/.test(call.name.text)
      return [...nodesUnder(source)].some(
        ({kind}) => RECORD.test(kind) || kind === 'regex' || kind === 'new_expression',
      )
    }
    const isFromRequest = open.some(({text}) => REQUEST.test(text))
    const isMeant =
      sources.some(({kind, text}) => kind === 'regex' || /RegExp|compile/.test(text)) || open.some(isCondition)
    if (isMeant && isFromRequest && !open.every(({kind}) => RECORD.test(kind)))
      decline('A value of the filter may be meant as a condition. Check that what comes from the request is a string.')
    if (!isMeant && (isFromRequest || !MEANT_AS_CONDITION.test(value.text))) this.values.add(value)
  }
}

function isPlain(file: SourceFile, node: Syntax): boolean {
  const call = callOf(node)
  if (call) return CONVERTED.test(file.text.slice(node.start, call.name.end).replace(/^new /, ''))
  if (/^(req|request|ctx)\.(user|session|params|state|auth)\b/.test(node.text)) return true
  return /string|^(number|integer|float|true|false|null|none|undefined|regex|unary_expression)$/.test(node.kind)
}

/** NeDB, MarsDB and TingoDB have no `$eq`. A list of one value means the same to them, and to MongoDB. */
function comparisonFor(request: FixRequest): [string, string] {
  const {file} = request
  if (file.language === 'python') return [`{${literalIn(file, '$eq')}: `, '}']
  const evidence = evidenceOf(request).join(' ')
  const {padding} = styleOf(file)
  if (/nedb|marsdb|tingodb|minimongo/i.test(evidence)) return [`{${padding}$in: [`, `]${padding}}`]
  if (/typeorm|waterline|sails|loopback|sequelize|prisma/.test(evidence) && !/mongo|monk/.test(evidence))
    decline("The filter may be for a mapper that lacks MongoDB's operators. Check that the value is a string.")
  return [`{${padding}$eq: `, `${padding}}`]
}

export const fixOperators: Fixer = (request) => {
  const {file, span} = request
  const call = callAt(file, span)
  const filter = call?.args[0] ?? call?.keywords.get('filter')
  if (!filter) return undefined
  const comparisons = new Comparisons(file)
  comparisons.filter(filter)
  if (comparisons.values.size === 0)
    decline('The fix cannot tell which value of the filter comes from the request. Check that it is a string.')
  const isList = [...comparisons.values].some(({text}) => /(\b|_)ids$|Ids$|[lL]ist$/.test(text))
  if (isList && /mongoose/.test(evidenceOf(request).join(' ')))
    decline('Mongoose reads a list as any of its items, which $eq does not. Put the list under $in.')
  const [before, after] = comparisonFor(request)
  return {
    summary: "Compare with a filter's values, so that they cannot be operators",
    caveat:
      'A client that sends an operator on purpose, such as $in or $gt, now matches nothing. With Mongoose, nor does a list.',
    edits: [...comparisons.values].flatMap((value): Edit[] =>
      file.wrap(value, value.kind === 'shorthand_property_identifier' ? `${value.text}: ${before}` : before, after),
    ),
  }
}
