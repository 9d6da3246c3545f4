// An import that fixes leave unused stops Go from compiling, and fails other languages' linters.
import type {Span} from '../code/rule.ts'
import type {Repair} from './fixer.ts'
import type {Binding} from './languages/dialect.ts'
import {DIALECTS} from './languages/index.ts'
import type {Edit, SourceFile} from './source-file.ts'

type Repairs = readonly (Repair | undefined)[]

const GO_PROSE = /"(\\.|[^"\\\n])*"|`[^`]*`|\/\/.*/g

const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end

function removalOf(file: SourceFile, {statement, item}: Binding): Span | undefined {
  if (!item) {
    const {start, end} = statement
    return file.standsAlone(statement) ? {start: file.lineStart(start), end: file.nextLine(end)} : statement
  }
  const items = file.parentOf(item)?.children.filter(({role}) => role === item.role) ?? []
  const before = items[items.indexOf(item) - 1]
  const after = items[items.indexOf(item) + 1]
  return after ? {start: item.start, end: after.start} : before && {start: before.end, end: item.end}
}

/** The repairs that together take away each use of the name, if they do. */
function takersOf(
  file: SourceFile,
  {name, statement}: Binding,
  edits: ReadonlyMap<Edit, number>,
): Set<number> | undefined {
  const uses = new Set(
    file
      .named(name)
      .filter((use) => !holds(statement, use) && !/^(property|field|attribute)$/.test(use.role ?? ''))
      .map(({start}) => start),
  )
  const word = new RegExp(`(?<![\\w$.])${name.replaceAll('$', '\\$')}(?![\\w$])`, 'g')
  const takers = new Set<number>()
  for (const [edit, repair] of edits) {
    const code = edit.text.replace(file.language === 'go' ? GO_PROSE : /^\s*(\/\/|#).*/gm, '')
    if (code.search(word) >= 0 && !holds(statement, edit)) return undefined
    for (const {index} of file.text.slice(edit.start, edit.end).matchAll(word))
      if (uses.delete(edit.start + index)) takers.add(repair)
  }
  return uses.size === 0 && takers.size > 0 ? takers : undefined
}

/** A name that was to join a list whose only item goes gets a statement of its own, like the old one. */
function apart(file: SourceFile, {statement}: Binding, edit: Edit): Edit {
  if (edit.path !== file.path || edit.start !== edit.end || edit.start <= statement.start || edit.end >= statement.end)
    return edit
  const list = file.closest(file.nodeAt(edit), ({kind}) => /^(named_imports|object_pattern)$/.test(kind))
  const around = [
    file.text.slice(statement.start, edit.start),
    file.text.slice(list?.children.at(-1)?.end, statement.end),
  ]
  return file.insertAfter(
    statement,
    file.indentAt(statement.start) + around.join(edit.text.replace(/,\s*$/, '')) + file.eol,
  )
}

function tidied(repairs: Repairs, file: SourceFile): Repairs {
  const edits = new Map(
    repairs.flatMap(
      (repair, index) =>
        repair?.edits.filter(({path}) => path === file.path).map((edit) => [edit, index] as const) ?? [],
    ),
  )
  const removed = [...edits.keys()].map(({start, end}) => file.text.slice(start, end)).join(' ')
  const shortened = new Set<Span>()
  let result = repairs
  for (const binding of DIALECTS[file.language]?.bindings(file) ?? []) {
    const isPlain = /^[\w$]+$/.test(binding.name) && removed.includes(binding.name) && !shortened.has(binding.statement)
    const takers = isPlain ? takersOf(file, binding, edits) : undefined
    const span = takers && removalOf(file, binding)
    if (!span) continue
    shortened.add(binding.statement)
    const removal = {...file.replace(span, ''), ...(takers.size > 1 && {quorum: takers.size})}
    result = result.map((repair, index) => {
      if (!repair) return repair
      const own = binding.item ? repair.edits : repair.edits.map((edit) => apart(file, binding, edit))
      return {...repair, edits: takers.has(index) ? [...own, removal] : own}
    })
  }
  return result
}

/** The same repairs, with the removal of each import that they leave unused. */
export function withoutUnusedImports(repairs: Repairs, files: Iterable<SourceFile>): Repairs {
  return [...files].reduce(tidied, repairs)
}
