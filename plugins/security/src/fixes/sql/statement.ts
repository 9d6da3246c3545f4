// A statement's text, gathered from every expression that adds to it.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, callOf, scopeOf} from '../calls.ts'
import {decline} from '../fixer.ts'
import type {SourceFile} from '../source-file.ts'
import {type Atom, atomsOf, GAP, textOf} from './atoms.ts'
import {type History, historyOf} from './history.ts'
import {areExclusive, around, isLoop, precedes} from './order.ts'
import {allPiecesOf} from './templates.ts'

/** One expression that adds to the statement. */
export interface Fragment {
  readonly expression: Syntax
  readonly atoms: readonly Atom[]
  /** The assignment or call that adds it, or the expression itself if that is the call's argument. */
  readonly node: Syntax
  /** It is in the statement just once, whichever branches are taken. */
  readonly isCertain: boolean
  /** It belongs to a constant, which other statements may use. */
  readonly isShared: boolean
  /** The variables through which it arrives. */
  readonly through: readonly History[]
  /** The `?:` branches that it is in, outermost first. */
  readonly choices: readonly Syntax[]
}

export interface Statement {
  readonly atoms: readonly Atom[]
  readonly text: string
  readonly fragmentOf: ReadonlyMap<Atom, Fragment>
  /** Fragments that may be built and then left out, as a later assignment does. */
  readonly dropped: ReadonlySet<Fragment>
  /** The mentions of variables that were read as a part of it. */
  readonly uses: ReadonlySet<Syntax>
}

/** Stands between texts of which only one is used. It is white space to SQL. */
export const ALTERNATIVE = '\f'

type FragmentVariant = Omit<Fragment, 'expression' | 'atoms'>

/** The list and the separator of `list.join(separator)`, in each language's spelling. */
export function joinOf(file: SourceFile, node: Syntax): {list: Syntax; separator: string} | undefined {
  const inner = bare(node)
  // Python's `join(x for x in y)` has no list of arguments.
  const [callee, generator] = inner.kind === 'call' ? inner.children : []
  const {
    name = callee?.field('attribute'),
    receiver = callee?.field('object'),
    args = [generator],
  } = callOf(inner) ?? {}
  if (!receiver || !/^join$/i.test(name?.text ?? '')) return undefined
  const orders: Record<string, readonly (Syntax | undefined)[]> = {
    python: [args[0], receiver],
    java: [args[1], args[0]],
    go: args,
  }
  const [list, between] = orders[file.language] ?? [receiver, args[0]]
  const separator = between ? textOf(atomsOf(file, between)) : ','
  return list && !separator.includes(GAP) ? {list, separator} : undefined
}

/** Without `toString()`, SQLAlchemy's `text()` and the like. */
export function unwrapped(file: SourceFile, expression: Syntax): Syntax {
  const node = bare(expression)
  const {name, receiver, args = []} = callOf(node) ?? {}
  const inner =
    file.language === 'python' && /^(text|dedent)$/.test(name?.text ?? '')
      ? args[0]
      : args.length === 0 && /^(toString|String|trim|strip)$/.test(name?.text ?? '') && receiver
  return inner ? unwrapped(file, inner) : expression
}

function branchesOf(node: Syntax): Syntax[] {
  if (node.kind === 'conditional_expression') return node.children.filter((_, index) => index !== 1)
  return node.kind === 'ternary_expression' ? node.children.slice(1) : []
}

/** The variable is added to the statement under a condition other than that it has something in it. */
function mayBeLeftOut(file: SourceFile, use: Syntax, {name, writes}: History): boolean {
  return around(file, use, writes[0]?.node ?? use).some((node) => {
    const condition = node.kind === 'conditional_expression' ? node.children[1] : node.field('condition')
    const isOwn =
      condition && new RegExp(String.raw`^\(?(len\(|!)?${name.replaceAll('$', '\\$')}\b[^&|]*$`).test(condition.text)
    return (
      isLoop(node) || /^(switch|try|match)_|switch_statement$/.test(node.kind) || (condition !== undefined && !isOwn)
    )
  })
}

const AT_VALUE = /([=<>]|\b(like|limit|offset|between|in\s*\(|values\s*\([^()]*))\s*$/i

class Reader {
  readonly atoms: Atom[] = []
  readonly fragmentOf = new Map<Atom, Fragment>()
  readonly dropped = new Set<Fragment>()
  readonly uses = new Set<Syntax>()
  readonly #file: SourceFile
  #text = ''

  constructor(file: SourceFile) {
    this.#file = file
  }

  read(expression: Syntax, way: FragmentVariant): void {
    if (way.through.length > 6) decline('The statement is built through more variables than the fix follows.')
    const inner = this.#hasText(unwrapped(this.#file, expression)) ? unwrapped(this.#file, expression) : expression
    const isCharacter = inner.kind === 'character_literal'
    const atoms = isCharacter ? [{text: inner.text.at(-2) ?? '', source: inner.text}] : atomsOf(this.#file, inner)
    const fragment = {...way, expression: inner, atoms, isShared: way.isShared || isCharacter}
    for (const atom of atoms)
      if (!atom.hole || atom.hole.format || !this.#expand(atom.hole.value, way)) this.#add(atom, fragment)
  }

  #add(atom: Atom, fragment: Fragment): void {
    this.atoms.push(atom)
    this.fragmentOf.set(atom, fragment)
    this.#text += atom.text
  }

  /** Text that no expression spells, and so no fix can change. */
  #separate(separator: string, expression: Syntax, way: FragmentVariant): void {
    const between = {...way, expression, atoms: [], isShared: true}
    for (const text of separator) this.#add({text, source: text}, between)
  }

  #hasText(node: Syntax): boolean {
    return node.kind === 'character_literal' || allPiecesOf(this.#file, node).some(({literal}) => literal)
  }

  /** Reads a value as more SQL, if that is what it is. */
  #expand(value: Syntax, way: FragmentVariant): boolean {
    const file = this.#file
    const isQuoted = /['"]/.test(this.#text.replace(/'[^']*'|"[^"]*"/g, ''))
    if (isQuoted) return false
    const isAtValue = AT_VALUE.test(this.#text)
    const branches = branchesOf(bare(value))
    if (branches.some((each) => (isAtValue ? allPiecesOf(file, each).length > 1 : this.#hasText(each)))) {
      for (const each of branches) {
        const own = {...way, isCertain: false, choices: [...way.choices, each]}
        if (each !== branches[0]) this.#separate(ALTERNATIVE, each, own)
        this.read(each, own)
      }
      return true
    }
    const join = joinOf(file, value)
    const use = bare(join?.list ?? unwrapped(file, value))
    if (join && /^(array|list)$/.test(use.kind) && !isAtValue) {
      for (const each of use.children) {
        if (each !== use.children[0]) this.#separate(join.separator, each, way)
        this.read(each, way)
      }
      return true
    }
    if (use.kind !== 'identifier') return false
    const outer = way.through.at(-1)
    // `sql = sql + more` has already had what comes first.
    const write = outer?.name === use.text ? outer.writes.find(({node}) => node === way.node) : undefined
    if (write && !write.replaces)
      return (
        allPiecesOf(file, write.values[0] as Syntax).findIndex(
          (each) => each.kind === 'hole' && each.value === value,
        ) === 0
      )
    const history = historyOf(file, use)
    const values = history.writes.flatMap((write) => write.values)
    const pieces = values.map((each) => allPiecesOf(file, unwrapped(file, each)))
    const isConstant = !history.isOpen && values.length > 0 && pieces.flat().every(({kind}) => kind === 'text')
    const isBuilt = pieces.some((own) => own.length > 1)
    const isAlias = (each: Syntax): boolean => bare(each).kind === 'identifier' && this.#text === ''
    const isText = (each: Syntax): boolean =>
      isAlias(each) || this.#hasText(each) || joinOf(file, each) !== undefined || branchesOf(bare(each)).some(isText)
    const isSql = isAtValue ? isConstant || isBuilt : values.some((each) => isText(unwrapped(file, each)))
    if (history.isOpen || !isSql) return false

    this.uses.add(use)
    const start = this.atoms.length
    for (const {node, values: added, replaces} of history.writes) {
      if (replaces)
        for (const earlier of this.atoms.slice(start).map((atom) => this.fragmentOf.get(atom) as Fragment))
          if (!areExclusive(file, earlier.node, node)) this.dropped.add(earlier)
      const isRepeated = replaces && around(file, node, use).some(isLoop)
      const isCertain = way.isCertain && (precedes(file, node, use) || (isConstant && history.writes.length === 1))
      const isShared =
        way.isShared ||
        (isConstant &&
          history.writes.length === 1 &&
          (history.readers.length > 0 || scopeOf(file, node) !== scopeOf(file, use)))
      const own = {node, isCertain, isShared, through: [...way.through, history], choices: way.choices}
      for (const each of added) {
        const separator = this.atoms.length > start ? (join?.separator ?? (replaces ? ALTERNATIVE : '')) : ''
        this.#separate(separator, each, own)
        const from = this.atoms.length
        this.read(each, own)
        if (isRepeated) this.#drop(from)
      }
    }
    if ((outer || way.choices.length > 0) && mayBeLeftOut(file, use, history)) this.#drop(start)
    return true
  }

  #drop(from: number): void {
    for (const atom of this.atoms.slice(from)) this.dropped.add(this.fragmentOf.get(atom) as Fragment)
  }
}

export function statementAt(file: SourceFile, expression: Syntax): Statement {
  const reader = new Reader(file)
  reader.read(expression, {node: expression, isCertain: true, isShared: false, through: [], choices: []})
  const {atoms, fragmentOf, dropped, uses} = reader
  return {atoms, text: textOf(atoms), fragmentOf, dropped, uses}
}
