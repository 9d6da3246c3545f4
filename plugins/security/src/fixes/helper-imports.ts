import type {Provided} from './languages/dialect.ts'
import {dialectOf} from './languages/index.ts'
import type {Edit, SourceFile} from './source-file.ts'

/** Writes a function. `use` imports a module or one of its members, and gives the file's name for it. */
export type Define = (name: string, use: (module: string, member?: string) => string) => string

const known = (): Map<string, Provided> => new Map()

/** `Dialect.helper` for a function that needs imports. It is worked out once for each file and name. */
export function helperWithImports(file: SourceFile, name: string, define: Define): Provided {
  const earlier = file.once(known).get(name)
  if (earlier) return earlier
  const dialect = dialectOf(file)
  const imports: Edit[] = []
  const use = (module: string, member?: string): string => {
    const provided = dialect.imported(file, module, member)
    imports.push(...provided.edits)
    return provided.name
  }
  const helper = dialect.helper(file, name, (fresh) => define(fresh, use))
  const provided = {name: helper.name, edits: distinct([...imports, ...helper.edits])}
  file.once(known).set(name, provided)
  return provided
}

export function distinct(edits: readonly Edit[]): Edit[] {
  return [
    ...new Map(edits.map((edit) => [JSON.stringify([edit.path, edit.start, edit.end, edit.text]), edit])).values(),
  ]
}
