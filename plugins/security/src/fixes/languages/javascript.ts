import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline} from '../fixer.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'
import {type Binding, type Dialect, helperIn, isUnshadowed, type Provided} from './dialect.ts'

export interface Style {
  readonly quote: string
  readonly semicolon: string
  /** Between a brace and what it holds, on one line. */
  readonly padding: string
  /** `var` in a file that has no newer kind of declaration. */
  readonly declare: string
  readonly isModule: boolean
}

function learnStyle({root, path, type}: SourceFile): Style {
  const votes = {double: 0, semicolon: 0, padding: 0, old: 0}
  const vote = (on: keyof typeof votes, isFor: boolean): void => void (votes[on] += isFor ? 1 : -1)
  for (const node of nodesUnder(root)) {
    const {kind, tokens} = node
    if (kind === 'string') vote('double', tokens[0] === '"')
    if (/^(expression|return|import)_statement$|^(lexical|variable)_declaration$/.test(kind))
      vote('semicolon', tokens.includes(';'))
    if (
      /^(object|object_pattern|named_imports)$/.test(kind) &&
      node.end - node.start < 200 &&
      /^\{.+\}$/.test(node.text)
    )
      vote('padding', node.text[1] === ' ')
    if (kind === 'variable_declaration') votes.old ||= 1
    if (kind === 'lexical_declaration') votes.old = -1
  }
  const hasImports = root.children.some(({kind}) => kind === 'import_statement' || kind === 'export_statement')
  return {
    quote: votes.double > 0 ? '"' : "'",
    semicolon: votes.semicolon >= 0 ? ';' : '',
    padding: votes.padding >= 0 ? ' ' : '',
    declare: votes.old > 0 ? 'var' : 'const',
    isModule: hasImports || /\.m[jt]s$/.test(path) || type === 'svelte',
  }
}

export const styleOf = (file: SourceFile): Style => file.once(learnStyle)

export const isTyped = ({type}: SourceFile): boolean => type === 'typescript' || type === 'tsx'

/** Code written with single quotes, semicolons and `const`, in the file's way. A `"'"` in it is left alone. */
export function styled(file: SourceFile, code: string): string {
  const {quote, semicolon, declare} = styleOf(file)
  const requoted = code.replace(/"[^"\n]*"|'([^'"\n]*)'|'[^'\n]*'/g, (all, plain?: string) =>
    plain === undefined ? all : quote + plain + quote,
  )
  return requoted.replace(/;$/gm, semicolon).replace(/\bconst /g, `${declare} `)
}

const moduleIn = (source: Syntax | undefined): string | undefined =>
  source?.kind === 'string' ? source.text.slice(1, -1).replace(/^node:/, '') : undefined

const required = (value: Syntax | undefined): string | undefined =>
  value?.kind === 'call_expression' && value.field('function')?.text === 'require'
    ? moduleIn(value.field('arguments')?.children[0])
    : undefined

function importedBy(statement: Syntax): Binding[] {
  const module = moduleIn(statement.field('source'))
  if (module === undefined || statement.tokens.includes('type')) return []
  const clauses = statement.child('import_clause')?.children ?? []
  return clauses.flatMap((clause): Binding[] => {
    if (clause.kind !== 'named_imports') {
      const name = (clause.child('identifier') ?? clause).text
      return [{name, module, statement, item: clauses.length > 1 ? clause : undefined}]
    }
    return clause.children.map((item) => ({
      name: (item.field('alias') ?? item.field('name') ?? item).text,
      module,
      member: item.field('name')?.text,
      statement,
      item: clause.children.length + clauses.length > 2 ? item : undefined,
    }))
  })
}

function requiredBy(statement: Syntax): Binding[] {
  const declarators = statement.childrenOfKind('variable_declarator')
  return declarators.flatMap((declarator): Binding[] => {
    const target = declarator.field('name')
    const value = declarator.field('value')
    const member = value?.kind === 'member_expression' ? value.field('property')?.text : undefined
    const module = required(member ? value?.field('object') : value)
    const item = declarators.length > 1 ? declarator : undefined
    if (module === undefined || !target) return []
    if (target.kind === 'identifier') return [{name: target.text, module, member, statement, item}]
    return (member ? [] : target.children).map((part) => ({
      name: (part.field('value') ?? part).text,
      module,
      member: (part.field('key') ?? part).text,
      statement,
      item: target.children.length > 1 ? part : item,
    }))
  })
}

const bindings = ({root}: SourceFile): Binding[] =>
  root.children.flatMap((statement) => (statement.kind === 'import_statement' ? importedBy : requiredBy)(statement))

const isDirective = ({kind, children}: Syntax): boolean =>
  kind === 'hash_bang_line' || (kind === 'expression_statement' && children[0]?.kind === 'string')

/** The last of the imports and directives with which the file starts. */
function headOf(file: SourceFile): Syntax | undefined {
  const imports = new Set(file.once(bindings).map(({statement}) => statement))
  const statements = file.root.children.filter(({kind}) => kind !== 'empty_statement')
  const end = statements.findIndex(
    (each) => each.kind !== 'import_statement' && !imports.has(each) && !isDirective(each),
  )
  return statements[(end < 0 ? statements.length : end) - 1]
}

/** Lines after the head. In a page they go ahead of its first statement, which need not start a line. */
function atTop(file: SourceFile, code: string, isApart: boolean): Edit {
  const head = file.once(headOf)
  if (head && file.standsAlone(head))
    return file.insertAfter(head, (isApart ? file.eol : '') + file.laidOut(code, file.indentAt(head.start)))
  if (head) return file.insert(head.end, file.eol + file.laidOut(code))
  const first = file.root.children.find(({kind}) => kind !== 'empty_statement')?.start ?? 0
  // Comments at the top may be a licence or a pragma, which must stay first. One just above the code is the code's.
  const above =
    /(?<=^|\n)(\/\*\*(?:(?!\*\/|@(?:flow|license|jsx|file))[^])*\*\/\r?\n)$/.exec(file.text.slice(0, first))?.[0] ?? ''
  const indent = file.indentAt(first)
  return file.insert(first - above.length, file.laidOut(code, indent).slice(indent.length) + file.eol + indent)
}

function imported(file: SourceFile, module: string, member?: string): Provided {
  const own = file.once(bindings).filter((each) => each.module === module)
  const usable = own.filter((each) => isUnshadowed(file, each))
  const exact = usable.find((each) => each.member === member)
  const whole = usable.find((each) => each.member === undefined)
  if (exact ?? whole) return {name: exact?.name ?? `${whole?.name}.${member}`, edits: []}
  if (!/^(javascript|typescript|tsx)$/.test(file.type)) decline(`The fix needs ${module}, which a page cannot import.`)

  const {padding, isModule} = styleOf(file)
  const word = member ?? module.replace(/\W+(.)/g, (_, letter: string) => letter.toUpperCase())
  const isTaken = file.named(word).some(({kind}) => kind !== 'property_identifier')
  const name = isTaken ? file.freshName(member ? word : `node${word[0]?.toUpperCase()}${word.slice(1)}`) : word
  const renamed = (as: string): string => (name === member ? name : `${member}${as}${name}`)
  for (const {statement, name: other} of member ? own : []) {
    const list = file.closest(file.named(other).find(({start}) => start >= statement.start) ?? statement, ({kind}) =>
      /^(named_imports|object_pattern)$/.test(kind),
    )
    const [first] = list?.children ?? []
    if (!list || !first) continue
    const gap = file.lineStart(first.start) > list.start ? file.eol + file.indentAt(first.start) : ' '
    return {name, edits: [file.insert(first.start, `${renamed(list.kind === 'named_imports' ? ' as ' : ': ')},${gap}`)]}
  }
  const source = `'${file.once(prefixOf)}${module}'`
  const list = (as: string): string => `{${padding}${renamed(as)}${padding}}`
  const statement =
    isModule || (isTyped(file) && own.length === 0 && file.once(bindings).length === 0)
      ? `import ${member ? list(' as ') : isTyped(file) ? `* as ${name}` : name} from ${source};`
      : `const ${member ? list(': ') : name} = require(${source});`
  return {name, edits: [atTop(file, styled(file, statement), false)]}
}

const prefixOf = ({text}: SourceFile): string => (/['"]node:\w/.test(text) ? 'node:' : '')

/** Only Node's own modules can be imported, since no fix adds a dependency. */
export const JAVASCRIPT: Dialect = {
  bindings: (file) => file.once(bindings),
  imported,
  helper: (file, name, define) =>
    helperIn(
      file,
      name,
      (fresh) => styled(file, define(fresh)),
      (definition) => {
        // At the end it cannot come ahead of an import that another fix adds, and functions are hoisted.
        const last = /^(javascript|typescript|tsx)$/.test(file.type) && {start: 0, end: file.text.length}
        return last ? file.insertAfter(last, file.eol + file.laidOut(definition)) : atTop(file, definition, true)
      },
    ),
}
