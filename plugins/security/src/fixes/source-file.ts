import {Lines} from '../code/findings.ts'
import {type FileType, type Language, languageOf} from '../code/languages.ts'
import type {Span, TextEdit} from '../code/rule.ts'
import {parseFile} from '../flow/lower/index.ts'
import {Syntax} from '../flow/parse/syntax.ts'

export interface Edit extends TextEdit {
  readonly path: string
  /** See `ByteEdit`. */
  readonly quorum?: number
}

/** A file to be repaired: its tree, its habits of layout, and edits that follow them. */
export class SourceFile {
  readonly path: string
  readonly type: FileType
  /** Of the code in it, so JavaScript for a page's scripts. */
  readonly language: Language
  readonly text: string
  /** Has no children if the language has no grammar. */
  readonly root: Syntax
  readonly lines: Lines
  readonly eol: string
  readonly #known = new Map<unknown, unknown>()

  private constructor(path: string, type: FileType, text: string, root: Syntax | undefined) {
    this.path = path
    this.type = type
    this.language = root && type === 'template' ? 'javascript' : languageOf(type)
    this.text = text
    this.root = root ?? new Syntax('text', undefined, 0, text.length, text)
    this.lines = new Lines(text)
    this.eol = /\r?\n/.exec(text)?.[0] ?? '\n'
  }

  static async of(path: string, type: FileType, text: string): Promise<SourceFile> {
    return new SourceFile(path, type, text, (await parseFile(type, text)).root)
  }

  /** Works out a fact about the whole file once, so that many findings in it cost no more than their number. */
  once<Fact>(learn: (file: SourceFile) => Fact): Fact {
    if (!this.#known.has(learn)) this.#known.set(learn, learn(this))
    return this.#known.get(learn) as Fact
  }

  parentOf(node: Syntax): Syntax | undefined {
    return this.once(indexOf).parents.get(node)
  }

  /** The nearest node around it, or itself, that passes. */
  closest(node: Syntax, test: (node: Syntax) => boolean): Syntax | undefined {
    let at: Syntax | undefined = node
    while (at && !test(at)) at = this.parentOf(at)
    return at
  }

  /** The innermost node that holds the span. */
  nodeAt({start, end}: Span): Syntax {
    let node = this.root
    for (;;) {
      const {children} = node
      let low = 0
      for (let high = children.length; high - low > 1;) {
        const middle = (low + high) >>> 1
        if ((children[middle]?.start ?? 0) <= start) low = middle
        else high = middle
      }
      const child = children[low]
      if (!child || child.start > start || child.end < end) return node
      node = child
    }
  }

  /** Each identifier that is spelt so, fields and types too, in the order of the file. */
  named(name: string): readonly Syntax[] {
    return this.once(indexOf).names.get(name) ?? []
  }

  /** The name, or one like it that the file does not use. */
  freshName(name: string): string {
    let fresh = name
    for (let count = 2; this.named(fresh).length > 0; count++) fresh = `${name}${count}`
    return fresh
  }

  lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1
  }

  /** Where the next line starts, or the end of a last line that has no ending. */
  nextLine(offset: number): number {
    return this.text.indexOf('\n', offset) + 1 || this.text.length
  }

  indentAt(offset: number): string {
    const start = this.lineStart(offset)
    return /^[ \t]*/.exec(this.text.slice(start, this.nextLine(start)))?.[0] ?? ''
  }

  /** One step of indentation. */
  get step(): string {
    return this.once(stepOf)
  }

  /** Whole lines in the file's indentation and line endings, from code that is indented by two spaces. */
  laidOut(code: string, indent = ''): string {
    const lay = (line: string): string =>
      line && indent + line.replace(/^( {2})+/, (spaces) => this.step.repeat(spaces.length / 2))
    return code.split('\n').map(lay).join(this.eol) + this.eol
  }

  replace({start, end}: Span, text: string): Edit {
    return {path: this.path, start, end, text}
  }

  insert(at: number, text: string): Edit {
    return this.replace({start: at, end: at}, text)
  }

  /** Two insertions, so that another fix can still edit what is between them. */
  wrap({start, end}: Span, before: string, after: string): Edit[] {
    return [this.insert(start, before), this.insert(end, after)]
  }

  /** Lines after the one on which the span ends. */
  insertAfter({end}: Span, lines: string): Edit {
    const at = this.nextLine(Math.max(0, end - 1))
    return this.insert(at, this.text[at - 1] === '\n' || at === 0 ? lines : this.eol + lines)
  }

  /** Whether nothing but white space, and perhaps a comment after it, shares its lines. */
  standsAlone({start, end}: Span): boolean {
    const after = this.text.slice(end, this.nextLine(end))
    return this.text.slice(this.lineStart(start), start).trim() === '' && /^\s*(;\s*)?($|\/\/|#)/.test(after)
  }
}

/** Keeps its own stack, since code nests deeper than the real one. */
export function* nodesUnder(root: Syntax): Generator<Syntax> {
  const stack = [root]
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node
    for (let index = node.children.length - 1; index >= 0; index--) stack.push(node.children[index] as Syntax)
  }
}

function indexOf({root}: SourceFile): {parents: Map<Syntax, Syntax>; names: Map<string, Syntax[]>} {
  const parents = new Map<Syntax, Syntax>()
  const names = new Map<string, Syntax[]>()
  for (const node of nodesUnder(root)) {
    for (const child of node.children) parents.set(child, node)
    if (node.children.length > 0 || !node.kind.includes('identifier')) continue
    if (!names.get(node.text)?.push(node)) names.set(node.text, [node])
  }
  return {parents, names}
}

/** What a line after an opening one most often adds. */
function stepOf({text, language}: SourceFile): string {
  const counts = new Map<string, number>()
  // A docstring may hold YAML or an example, with an indentation of its own.
  const code = language === 'python' ? text.replace(/("""|''')[^]*?\1/g, '""') : text
  for (const {2: step = ''} of code.matchAll(/^(?=([ \t]*))\1\S.*[{:]\r?\n(?=\1([ \t]+)\S)/gm))
    counts.set(step, (counts.get(step) ?? 0) + 1)
  const [[commonest] = []] = [...counts].sort((a, b) => b[1] - a[1])
  return commonest ?? (language === 'go' ? '\t' : language === 'javascript' ? '  ' : '    ')
}
