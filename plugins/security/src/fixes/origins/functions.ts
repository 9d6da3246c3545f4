// The functions of the files that a finding's data goes through, and the calls between them.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {type Call, callOf, scopeOf} from '../calls.ts'
import type {FixRequest} from '../fixer.ts'
import {nodesUnder, type SourceFile} from '../source-file.ts'
import type {Definition} from './definitions.ts'

export interface Place {
  readonly file: SourceFile
  readonly node: Syntax
}

export const isFunction = ({kind}: Syntax): boolean =>
  /^(function(_expression|_declaration|_definition)?|arrow_function|method_(definition|declaration)|lambda(_expression)?|func_literal)$/.test(
    kind,
  )

export function nameOf(file: SourceFile, definition: Syntax): string | undefined {
  const holder = file.parentOf(definition)
  const isGiven = /^(value|right)$/.test(definition.role ?? '')
  const name = definition.field('name') ?? (isGiven ? holder?.children[0] : undefined)
  return (name?.field('property') ?? name)?.text
}

export function parametersOf(definition: Syntax): readonly Syntax[] {
  const list = definition.field('parameters') ?? definition.field('parameter')
  if (!list || list.kind === 'identifier') return list ? [list] : []
  // In Go, `a, b string` is one item.
  return list.children.flatMap((item) => (item.fields('name').length > 1 ? item.fields('name') : item))
}

interface Index {
  readonly functions: Map<string, Syntax[]>
  readonly calls: Map<string, Call[]>
  readonly returns: Map<Syntax, Syntax[]>
}

function indexOf(file: SourceFile): Index {
  const index: Index = {functions: new Map(), calls: new Map(), returns: new Map()}
  const add = <Key, Item>(map: Map<Key, Item[]>, key: Key, item: Item): unknown =>
    map.get(key)?.push(item) ?? map.set(key, [item])
  for (const node of nodesUnder(file.root)) {
    const call = callOf(node)
    const name = isFunction(node) && nameOf(file, node)
    const [value] = node.children
    if (call) add(index.calls, call.name.text, call)
    else if (name) add(index.functions, name, node)
    else if (node.kind === 'return_statement' && value)
      add(index.returns, scopeOf(file, node), (value.kind === 'expression_list' && value.children[0]) || value)
  }
  return index
}

export const callsNamed = (file: SourceFile, name: string): readonly Call[] => file.once(indexOf).calls.get(name) ?? []

export const functionsNamed = (file: SourceFile, name: string): readonly Syntax[] =>
  file.once(indexOf).functions.get(name) ?? []

export function resultsOf({file, node}: Place): Place[] {
  const body = node.field('body')
  const results = body && !/block$/.test(body.kind) ? [body] : (file.once(indexOf).returns.get(node) ?? [])
  return results.map((result) => ({file, node: result}))
}

export class Functions {
  readonly #files: readonly SourceFile[]
  /** The functions that the trace has a step in. */
  readonly #traced: ReadonlySet<Syntax>

  private constructor(files: readonly SourceFile[], traced: ReadonlySet<Syntax>) {
    this.#files = files
    this.#traced = traced
  }

  static async of({file, facts, open}: FixRequest): Promise<Functions> {
    const files = new Set([file])
    const traced = new Set<Syntax>()
    for (const {path, at} of facts?.steps ?? []) {
      const own = await open(path)
      if (!own) continue
      files.add(own)
      traced.add(scopeOf(own, own.nodeAt({start: at, end: at + 1})))
    }
    return new Functions([...files], traced)
  }

  /** A method is told only by its name, so one of another object counts only if the data is known to go through it. */
  calledBy(file: SourceFile, {name, receiver}: Call): Place | undefined {
    const isOwn = !receiver || /^(this|self|cls|(module\.)?exports)$/.test(receiver.text)
    for (const each of new Set([file, ...this.#files])) {
      const [node, another] = functionsNamed(each, name.text).filter((found) => isOwn || this.#traced.has(found))
      if (node) return another ? undefined : {file: each, node}
    }
    return undefined
  }

  /** What the calls that can be seen give for a parameter. Of a pattern, that is the whole object. */
  argumentsFor(file: SourceFile, parameter: Definition): Place[] {
    const definition = scopeOf(file, parameter.name)
    return this.#files.flatMap((each) =>
      callsNamed(each, nameOf(file, definition) ?? '').flatMap((call) => {
        const given = argumentOf(call, definition, parameter)
        return given && this.calledBy(each, call)?.node === definition ? {file: each, node: given} : []
      }),
    )
  }

  /** The same for findings that see the same callers. */
  get key(): string {
    return this.#files.map(({path}) => path).join('\0')
  }
}

export function argumentOf({args, keywords}: Call, definition: Syntax, {name, node}: Definition): Syntax | undefined {
  const all = parametersOf(definition).filter(({text}, index) => index > 0 || !/^(self|cls|this\b.*)$/.test(text))
  return keywords.get(name.text) ?? args[Math.max(all.indexOf(node), all.indexOf(name))]
}
