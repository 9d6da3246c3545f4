// The code of a parameter: what the database made of the pasted text, as a value.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, scopeOf} from '../calls.ts'
import {dialectOf} from '../languages/index.ts'
import {styleOf} from '../languages/javascript.ts'
import {quoteOf} from '../languages/python.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'
import type {Atom} from './atoms.ts'
import type {Driver} from './driver.ts'
import {itemsOf} from './lists.ts'
import {mentionsIn} from './order.ts'
import {type Reads, unquotedReader} from './unquoted.ts'

export const quoteIn = (file: SourceFile): string =>
  file.language === 'javascript' ? styleOf(file).quote : file.language === 'python' ? quoteOf(file) : '"'

/** The type that a variable is declared with, in the function around the use or above it. */
export function declaredType(file: SourceFile, use: Syntax): string | undefined {
  if (use.kind !== 'identifier') return undefined
  const typeOf = (mention: Syntax): string | undefined => {
    const parent = file.parentOf(mention)
    const declaration =
      parent?.kind === 'variable_declarator' && file.language === 'java' ? file.parentOf(parent) : parent
    const isDeclared = /^(name|pattern|left)$/.test(mention.role ?? '') || parent?.kind === 'typed_parameter'
    return isDeclared && !declaration?.kind.startsWith('optional')
      ? declaration?.field('type')?.text.replace(/^:\s*/, '')
      : undefined
  }
  const own = mentionsIn(file, use.text, {start: scopeOf(file, use).start, end: use.start})
    .map(typeOf)
    .findLast(Boolean)
  if (own || file.language !== 'java') return own
  return file
    .named(use.text)
    .filter((each) => scopeOf(file, each) === file.root)
    .map(typeOf)
    .find(Boolean)
}

/** Safe to put beside an operator or ahead of a dot. */
export const operand = (value: Syntax): string =>
  /identifier|^(attribute|subscript|call|field_access|method_invocation|(member|call|subscript|selector|index)_expression)$/.test(
    bare(value).kind,
  )
    ? bare(value).text
    : `(${bare(value).text})`

export function literalIn(file: SourceFile, text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1)
  return quoteIn(file) === '"' || text.includes("'") ? `"${escaped}"` : `'${escaped.replaceAll('\\"', '"')}'`
}

/** gofmt leaves no space around `+` in a call that has several arguments. */
export const compact = (code: string): string =>
  code.replace(/"(?:\\.|[^"\\])*"|`[^`]*`|(?<=\S) \+ ?/g, (found) => (found.startsWith(' ') ? '+' : found))

/** The values, and the text between them. */
export function partsOf(atoms: readonly Atom[]): (string | Atom)[] {
  const parts: (string | Atom)[] = []
  for (const atom of atoms) {
    const last = parts.at(-1)
    if (atom.hole || typeof last !== 'string') parts.push(atom.hole ? atom : atom.text)
    else parts[parts.length - 1] = last + atom.text
  }
  return parts
}

/** Writes values for one statement, and keeps the edits that they need. */
export class Values {
  readonly edits: Edit[] = []
  readonly #file: SourceFile
  readonly #driver: Driver
  readonly #reached: ReadonlySet<Atom>

  constructor(file: SourceFile, driver: Driver, reached: ReadonlySet<Atom>) {
    this.#file = file
    this.#driver = driver
    this.#reached = reached
  }

  /** What was between quotes. In a look-up, Java's null finds no more than "null" did, so it need not be converted. */
  text(parts: readonly (string | Atom)[], isLookup: boolean): string {
    const file = this.#file
    const [only, another] = parts
    if (typeof only === 'object' && another === undefined) return this.#asText(only, isLookup)
    const values = parts.flatMap((part) => (typeof part === 'string' ? [] : (part.hole?.value ?? [])))
    const fixed = parts.filter((part) => typeof part === 'string').join('')
    const filled = (mark: (code: string) => string): string =>
      parts.map((part) => (typeof part === 'string' ? part : mark(bare(part.hole?.value as Syntax).text))).join('')
    const isPlain = values.length > 0 && !/[`$\\\n{}'"]/.test(fixed)
    if (isPlain && file.language === 'javascript' && styleOf(file).declare !== 'var')
      return `\`${filled((code) => `\${${code}}`)}\``
    const isInterpolated = parts.some((part) => typeof part === 'object' && part.literal && !part.hole?.formatter)
    if (isPlain && isInterpolated && file.language === 'python' && values.every(({text}) => /^[\w.]+$/.test(text)))
      return `f${literalIn(
        file,
        filled((code) => `{${code}}`),
      )}`
    const joinsAnything = file.language === 'javascript' || file.language === 'java'
    return parts
      .map((part, index) => {
        if (typeof part === 'string') return literalIn(file, part)
        const value = part.hole?.value as Syntax
        if (joinsAnything && (index > 0 || typeof another === 'string')) return operand(value)
        const code = this.#asText(part, false)
        return code === bare(value).text ? operand(value) : code
      })
      .join(' + ')
  }

  /** What had no quotes, and so was read as a number, a truth value or NULL. */
  bare(atom: Atom, reading: Reads): string {
    const {value, format} = atom.hole as NonNullable<Atom['hole']>
    const {text} = bare(value)
    const isNumber = /^(number|int|float|long|short|double|Integer|Long|Double|u?int\d*|float\d+)$/.test(
      declaredType(this.#file, bare(value)) ?? '',
    )
    if (format === 'd') return this.#file.language === 'python' && !isNumber ? `int(${text})` : text
    // Only Java and Go hold a variable to its type.
    if (isNumber && /^(java|go)$/.test(this.#file.language)) return text
    if (this.#driver.infersTypes) return this.#asText(atom, false)
    return `${this.#reader(reading)}(${this.#file.language === 'go' ? this.#asText(atom, false) : text})`
  }

  /** The items of an IN list, and their values. */
  list(value: Syntax, isInQuotes: boolean): {items: string; code: string} {
    const file = this.#file
    const known = itemsOf(file, value)
    const comma = literalIn(file, ',')
    const isText = isInQuotes || known?.isQuoted || this.#driver.infersTypes
    if (file.language === 'javascript') {
      const items = known ? operand(known.list) : `String(${bare(value).text}).split(${comma})`
      return {items, code: isText && !known ? items : `${items}.map(${isText ? 'String' : this.#reader()})`}
    }
    const items = known ? known.list.text : `str(${bare(value).text}).split(${comma})`
    return {items, code: `[${isText ? 'str' : this.#reader()}(item) for item in ${items}]`}
  }

  #reader(reading: Reads = 'value'): string {
    const {name, edits} = unquotedReader(this.#file, reading, this.#driver.wantsBigInt === true)
    this.edits.push(...edits)
    return name
  }

  #asText(atom: Atom, isLookup: boolean): string {
    const file = this.#file
    const {value, literal, format} = atom.hole as NonNullable<Atom['hole']>
    const {text} = bare(value)
    const type = declaredType(file, bare(value))
    const source = valueOf(file, value).text
    switch (file.language) {
      case 'javascript':
        // A type that is only declared does not stop a request from sending an object.
        return /^String\([^()]*\)$|^`[^`]*`$/.test(source) ? text : `String(${text})`
      case 'python':
        if (format === 'd') return `str(int(${text}))`
        return !literal || /^str\([^()]*\)$/.test(source) ? text : `str(${text})`
      case 'java':
        return isLookup && (type === 'String' || /\.get(Parameter|Header)\([^()]*\)$/.test(text))
          ? text
          : `String.valueOf(${text})`
      default: {
        const isString = type
          ? type === 'string'
          : /\.(Get|FormValue|PostFormValue|PathValue|Param|Query|PostForm)\([^()]*\)$/.test(source)
        if (
          !literal ||
          isString ||
          (!type && atom.source === '%s' && this.#reached.has(atom) && !/byte|Read/.test(source))
        )
          return text
        const {name, edits} = dialectOf(file).imported(file, 'fmt')
        this.edits.push(...edits)
        return atom.source.endsWith('s') ? `${name}.Sprintf("%s", ${text})` : `${name}.Sprint(${text})`
      }
    }
  }
}
