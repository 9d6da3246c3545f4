import type {Syntax} from '../../flow/parse/syntax.ts'
import type {Edit, SourceFile} from '../source-file.ts'

/** What to call something, and the edits that make the name good. */
export interface Provided {
  readonly name: string
  readonly edits: readonly Edit[]
}

/** A name that an import brings in. */
export interface Binding {
  readonly name: string
  readonly module: string
  /** The module's own name for it, if it is not the whole module. */
  readonly member?: string
  readonly statement: Syntax
  /** Its item in the statement's list, if that has others too. */
  readonly item?: Syntax
}

/** What a fix needs of a language, apart from its expressions. */
export interface Dialect {
  /** Those of the top level. */
  bindings(file: SourceFile): Binding[]
  /** A module, or one of its members, by the name that the file has for it. In Java, a class by its full name. */
  imported(file: SourceFile, module: string, member?: string): Provided
  /**
   * Adds a function, unless an earlier fix has. `define` is given the name to use, and writes code that is indented by
   * two spaces; JavaScript with single quotes and semicolons, which are changed to the file's.
   */
  helper(file: SourceFile, name: string, define: (name: string) => string): Provided
}

/** What `Dialect.helper` is in every language, given how a definition is laid out and where it goes. */
export function helperIn(
  file: SourceFile,
  name: string,
  define: (name: string) => string,
  place: (definition: string) => Edit,
): Provided {
  const squeezed = (code: string): string => code.replace(/[\s;'"]+/g, '')
  const [first] = file.named(name)
  const isOurs = first && file.once(squeezedText).includes(squeezed(define(name)))
  const fresh = isOurs ? name : file.freshName(name)
  return {name: fresh, edits: isOurs ? [] : [place(define(fresh))]}
}

const squeezedText = ({text}: SourceFile): string => text.replace(/[\s;'"]+/g, '')

/** A binding whose name nothing else in the file declares, so that it means the import wherever it is used. */
export function isUnshadowed(file: SourceFile, {name, statement}: Binding): boolean {
  return file.named(name).every((use) => {
    const parent = file.parentOf(use)
    if (!parent || (use.start >= statement.start && use.end <= statement.end)) return true
    if (/^(property|field)_identifier$/.test(use.kind) || /^(attribute|field)$/.test(use.role ?? '')) return true
    if (parent.kind === 'keyword_argument' || parent.kind === 'method_invocation') return true
    return !(
      /^(name|pattern|parameter|alias)$/.test(use.role ?? '') ||
      use.kind.endsWith('_pattern') ||
      /^(formal_|lambda_)?parameters$|^typed_parameter$|_pattern$|^pattern_list$|^as_pattern_target$/.test(
        parent.kind,
      ) ||
      (use.role === 'left' && /assignment|for_/.test(parent.kind)) ||
      (parent.role === 'left' && parent.kind === 'expression_list')
    )
  })
}
