import type {Syntax} from '../../flow/parse/syntax.ts'
import {decline} from '../fixer.ts'
import {GO} from '../languages/go.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {edited} from '../text-edits.ts'
import {spliced, type Substitute} from './literals.ts'
import {NEEDS_CONSTANT} from './obstacles.ts'

const helperFor =
  (os: string) =>
  (name: string): string =>
    [
      `func ${name}(name string) string {`,
      `  value := ${os}.Getenv(name)`,
      '  if value == "" {',
      '    panic("the environment variable " + name + " is not set")',
      '  }',
      '  return value',
      '}',
    ].join('\n')

const isConstant = ({kind}: Syntax): boolean => kind === 'const_spec' || kind === 'array_type'

/** Makes a constant a variable. One of a group moves to just after it, with its comments. */
function asVariable(spec: Syntax, edits: readonly Edit[], file: SourceFile): Edit[] {
  const group = file.parentOf(spec) ?? spec
  const uses = spec.fields('name').flatMap((name) => file.named(name.text).filter((use) => use !== name))
  if (uses.some((use) => file.closest(use, isConstant))) decline(`${NEEDS_CONSTANT} Another constant is made from it.`)
  if (group.children.length === 1)
    return [file.replace({start: group.start, end: group.start + 'const'.length}, 'var'), ...edits]
  // A constant with no value repeats the one above, and iota counts them.
  if (group.children.some((each) => !each.field('value')) || /\biota\b/.test(group.text) || !file.standsAlone(spec))
    decline('The constant is one of a group whose values depend on their order.')

  const line = file.lineStart(spec.start)
  const [above = ''] = /(?<=\n)(?:[ \t]*\/\/.*\r?\n)*$/.exec(file.text.slice(group.start, line)) ?? []
  const end = file.nextLine(spec.end)
  const indent = file.indentAt(group.start)
  // Without the spaces that lined it up with the others.
  const declaration = edited(file.text.slice(spec.start, end), edits, spec.start).replace(/^[^=]*/, (left) =>
    left.replace(/ +/g, ' '),
  )
  return [
    file.replace({start: line - above.length, end}, ''),
    file.insertAfter(group, `${file.eol}${above.replace(/^[ \t]+/gm, indent)}${indent}var ${declaration}`),
  ]
}

export const inGo: Substitute = (placed, name) => {
  const {file, first, isWhole} = placed
  if (/^(?:tag|path)$/.test(first.node.role ?? '')) decline(NEEDS_CONSTANT)
  const os = GO.imported(file, 'os')
  const helper = GO.helper(file, 'requiredEnv', helperFor(os.name))
  const call = `${helper.name}("${name}")`
  // A literal takes any string type, and a call's result must be converted to it.
  const list = file.parentOf(first.node)
  const type = (list && file.parentOf(list))?.field('type')
  const isNamed = list?.kind === 'expression_list' && isWhole && type && type.text !== 'string'
  const edits = spliced(placed, isNamed ? `${type.text}(${call})` : call)
  const spec = file.closest(first.node, isConstant)
  return {
    edits: [...(spec ? asVariable(spec, edits, file) : edits), ...os.edits, ...helper.edits],
    caveat: spec && 'The constant is now a variable, so no other file can make a constant from it.',
  }
}
