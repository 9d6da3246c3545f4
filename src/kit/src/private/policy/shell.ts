// Takes a shell command apart into the simple commands that it would run.
import {resolve} from 'node:path'
import {type AndOr, type Command, forEachChild, parse, type Redirection, type SyntaxNode} from 'unbash'
import {literal, type Word, wordOf} from './words.ts'

export interface FileRedirect {
  readonly operator: string
  readonly target: Word
}

/** One simple command. One that only assigns or redirects has no words. */
export interface Part {
  readonly words: readonly Word[]
  readonly assignments: readonly {readonly name: string; readonly value: Word}[]
  readonly redirects: readonly FileRedirect[]
  /** Every folder that it might start in. */
  readonly folders: readonly string[]
  /** It reads a pipe or a here-document, which may be the very program that it runs. */
  readonly hasInput: boolean
}

export interface Script {
  readonly parts: Part[]
  /** The variables that it expands. */
  readonly variables: string[]
  /** What was not understood, each as a sentence. */
  readonly obscure: string[]
}

const MAX_FOLDERS = 16
const HARMLESS_OPERATIONS = new Set(['-', ':-', '+', ':+', '#', '##', '%', '%%', '/', '//', '^', '^^', ',', ',,'])
const NUMERIC_COMPARISON = /^-(eq|ne|lt|le|gt|ge)$/
const DEVICES = new Set(['/dev/null', '/dev/stdin', '/dev/stdout', '/dev/stderr'])
// eslint-disable-next-line no-control-regex
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069]/

const UNKNOWN: Word = {text: '…', value: '', kind: 'unknown', patterns: ['…']}

class Reader {
  readonly script: Script = {parts: [], variables: [], obscure: []}
  readonly #home: string
  #folders: readonly string[]
  #hasInput = false
  #inLoop = false

  constructor(folders: readonly string[], home: string) {
    this.#folders = folders
    this.#home = home
  }

  readonly visit = (node: SyntaxNode): void => {
    const obscure = obscurityOf(node)
    if (obscure) this.script.obscure.push(obscure)
    switch (node.type) {
      case 'Command':
        return this.#mayAlsoBeIn(this.#command(node))
      case 'AndOr':
        return this.#chain(node)
      case 'Pipeline':
        for (const [index, command] of node.commands.entries()) this.#withInput(index > 0, () => this.visit(command))
        return
      case 'Redirected':
        this.#add({redirects: this.#redirects(node.redirects)})
        return this.#withInput(node.redirects.some(isInput), () => forEachChild(node, this.visit))
      case 'ProcessSubstitution':
        return this.#withInput(node.operator === '>', () => forEachChild(node, this.visit))
      case 'For':
      case 'While': {
        if (node.type === 'For') this.#add({assignments: [{name: node.name.value, value: UNKNOWN}]})
        const wasInLoop = this.#inLoop
        this.#inLoop = true
        forEachChild(node, this.visit)
        this.#inLoop = wasInLoop
        return
      }
      case 'SimpleExpansion':
        this.script.variables.push(node.text.slice(1))
        return
      case 'ParameterExpansion':
        this.script.variables.push(node.parameter)
        return forEachChild(node, this.visit)
      default:
        return forEachChild(node, this.visit)
    }
  }

  #withInput(hasInput: boolean, visit: () => void): void {
    const before = this.#hasInput
    this.#hasInput ||= hasInput
    visit()
    this.#hasInput = before
  }

  #add(part: Partial<Part>): void {
    const empty = {words: [], assignments: [], redirects: []}
    this.script.parts.push({...empty, folders: this.#folders, hasInput: this.#hasInput, ...part})
  }

  #mayAlsoBeIn(folders: readonly string[]): void {
    const all = [...new Set([...this.#folders, ...folders])]
    if (all.length > MAX_FOLDERS) this.script.obscure.push('It changes folder too often to follow.')
    this.#folders = all.slice(0, MAX_FOLDERS)
  }

  /** After `cd x &&`, the folder is certain until the chain ends. */
  #chain({commands, operators}: AndOr): void {
    const visited = [...this.#folders]
    const isCertain = operators.every((operator) => operator === '&&')
    for (const command of commands) {
      if (isCertain && command.type === 'Command') this.#folders = this.#command(command)
      else this.visit(command)
      visited.push(...this.#folders)
    }
    this.#mayAlsoBeIn(visited)
  }

  /** Returns the folders that the shell could be in if the command succeeds. */
  #command(node: Command): readonly string[] {
    forEachChild(node, this.visit)
    const words = [...(node.name ? [node.name] : []), ...node.args].map((word) =>
      word.type === 'Word' ? wordOf(word, this.#home) : {...UNKNOWN, text: word.text, patterns: [word.text]},
    )
    const assignments = node.prefix
      .filter((item) => item.type === 'Assignment')
      .map(({name, value}) => ({name, value: value.type === 'Word' ? wordOf(value, this.#home) : UNKNOWN}))
    const hasInput = this.#hasInput || node.redirects.some(({type}) => type !== 'Redirect')
    this.#add({words, assignments, redirects: this.#redirects(node.redirects), hasInput})

    const [name, target] = words
    if (name?.value !== 'cd') return this.#folders
    if (this.#inLoop) this.script.obscure.push('It changes folder inside a loop.')
    if (words.length === 2 && target?.kind === 'literal' && !target.value.startsWith('-')) {
      return this.#folders.map((folder) => resolve(folder, target.value))
    }
    this.script.obscure.push('It changes to a folder that cannot be known beforehand.')
    return this.#folders
  }

  #redirects(redirects: readonly Redirection[]): FileRedirect[] {
    return redirects.flatMap((redirect) => {
      if (redirect.type !== 'Redirect') return []
      const {operator} = redirect
      const target = redirect.target ? wordOf(redirect.target, this.#home) : UNKNOWN
      const isDescriptor = operator.endsWith('&') && /^(\d+|-)$/.test(target.value)
      return target.kind === 'literal' && (isDescriptor || DEVICES.has(target.value)) ? [] : [{operator, target}]
    })
  }
}

const isInput = ({operator}: Redirection): boolean => operator.startsWith('<')

/** Bash evaluates a subscript, and a variable in arithmetic, as code: `x='a[$(cmd)]'; echo $((x))` runs cmd. */
function obscurityOf(node: SyntaxNode): string | undefined {
  const evaluates = (text: string): string => `It evaluates ${text}, which can hide a command.`
  switch (node.type) {
    case 'Script': {
      const [error] = 'errors' in node ? (node.errors ?? []) : []
      return error && `It is not valid shell: ${error.message}.`
    }
    case 'CommandExpansion':
    case 'ProcessSubstitution':
    case 'ArithmeticCommandExpansion':
      return node.script ? undefined : 'It is nested too deeply to follow.'
    case 'Function':
      return `It defines the function ${node.name.text}, which can change what a name means.`
    case 'Coproc':
    case 'Select':
    case 'ArithmeticFor':
    case 'FileDescriptorVariable':
    case 'LocaleString':
      return 'It uses shell syntax that is not judged.'
    case 'ArithmeticExpansion':
      return /^\$\(\([\d\s()+*/%-]*\)\)$/.test(node.text) ? undefined : evaluates(node.text)
    case 'ArithmeticCommand':
      return evaluates(`((${node.body}))`)
    case 'ParameterExpansion': {
      const isPlain = !node.index && node.prefix !== '!' && /^(\w+|[@*#?])$/.test(node.parameter)
      return isPlain && (!node.operation || HARMLESS_OPERATIONS.has(node.operation.operator))
        ? undefined
        : evaluates(node.text)
    }
    case 'Assignment':
      return node.index || node.value.type === 'ArrayValue' ? evaluates(node.text) : undefined
    case 'TestUnary':
      return node.operator === '-v' || node.operator === '-R' ? evaluates(node.operand.text) : undefined
    case 'TestBinary': {
      const operand = [node.left, node.right].find(({text}) => !/^(\d+|\$[?#])$/.test(text))
      return operand && NUMERIC_COMPARISON.test(node.operator) ? evaluates(operand.text) : undefined
    }
    default:
      return undefined
  }
}

export function readShell(source: string, folders: readonly string[], home: string): Script {
  const reader = new Reader(folders, home)
  if (INVISIBLE.test(source)) reader.script.obscure.push('It holds control or invisible characters.')
  try {
    reader.visit(parse(source))
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    reader.script.obscure.push('It is nested too deeply to follow.')
  }
  return reader.script
}

/** A program and its arguments, which no shell will read. */
export function argvScript(argv: readonly string[], folder: string): Script {
  const part = {words: argv.map(literal), assignments: [], redirects: [], folders: [folder], hasInput: false}
  return {parts: [part], variables: [], obscure: []}
}

export function textOf({assignments, words, redirects}: Part): string {
  return [
    ...assignments.map(({name, value}) => `${name}=${value.text}`),
    ...words.map(({text}) => text),
    ...redirects.map(({operator, target}) => `${operator} ${target.text}`),
  ].join(' ')
}
