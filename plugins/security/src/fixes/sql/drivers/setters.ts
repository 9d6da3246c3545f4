import {decline} from '../../fixer.ts'
import {dialectOf} from '../../languages/index.ts'
import type {Edit, SourceFile} from '../../source-file.ts'
import type {Argument} from '../driver.ts'

/** Writes the code that gives a prepared statement its values, and keeps the edits which that needs. */
export class Setters {
  readonly edits: Edit[] = []
  readonly #file: SourceFile
  readonly #values: readonly Argument[]
  /** PostgreSQL gives a literal the type of its column, and a parameter only if that is sent without one. */
  readonly #isUntyped: boolean

  constructor(file: SourceFile, values: readonly Argument[], isUntyped: boolean) {
    this.#file = file
    this.#values = values
    this.#isUntyped = isUntyped
  }

  type(name: string): string {
    const provided = dialectOf(this.#file).imported(this.#file, `java.sql.${name}`)
    this.edits.push(...provided.edits)
    return provided.name
  }

  statements(variable: string): string {
    if (this.#values.some(({spreads}) => spreads)) return `${this.expression(variable)};`
    const lines = this.#values.map(({code, index, wasQuoted, isText}, position) => {
      const at = index + position + 1
      if (wasQuoted && this.#isUntyped) return `${variable}.setObject(${at}, ${code}, ${this.type('Types')}.OTHER);`
      return `${variable}.${isText ? 'setString' : 'setObject'}(${at}, ${code});`
    })
    return lines.join('\n')
  }

  /** For a place where no statement can go. It gives the prepared statement back. */
  expression(statement: string): string {
    const file = this.#file
    const [first, second] = this.#values
    if ((second && this.#values.some(({spreads}) => spreads)) || this.#values.some(({index}) => index !== 0))
      decline("The new values would have to be numbered among the statement's own. Set them where those are set.")
    const type = this.type('PreparedStatement')
    const error = this.type('SQLException')
    const set = this.#isUntyped
      ? `if (values[i] instanceof String) statement.setObject(i + 1, values[i], ${this.type('Types')}.OTHER);\n    else statement.setObject(i + 1, values[i]);`
      : 'statement.setObject(i + 1, values[i]);'
    const {name, edits} = dialectOf(file).helper(
      file,
      'withValues',
      (own) => `private static ${type} ${own}(${type} statement, Object... values) throws ${error} {
  for (int i = 0; i < values.length; i++) {
    ${set}
  }
  return statement;
}`,
    )
    this.edits.push(...edits)
    const codes = first?.spreads ? `${first.code}.toArray()` : this.#values.map(({code}) => code).join(', ')
    return `${name}(${statement}, ${codes})`
  }
}
