// Edits of a step that keep the YAML around them as it is written.
import {isMap, isNode, isScalar, type Pair, parseDocument, type YAMLMap} from 'yaml'
import {stringOf, type WorkflowDocument} from '../../code/regions/workflows/document.ts'
import type {Span, TextEdit} from '../../code/rule.ts'
import {decline} from '../fixer.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {edited} from '../text-edits.ts'
import type {Step} from './steps.ts'

function spanOf(node: unknown, {text}: SourceFile): Span {
  const [start = 0, end = 0] = (isNode(node) && node.range) || []
  return {start, end: start + text.slice(start, end).trimEnd().length}
}

const keyOf = ({key}: Pair): string => stringOf(key)
const columnOf = (node: unknown, file: SourceFile): number => {
  const {start} = spanOf(node, file)
  return start - file.lineStart(start)
}

/** Edits of the script's value, as edits of the file. */
export function scriptEdits({document, script}: Step, edits: readonly TextEdit[], file: SourceFile): Edit[] {
  const places = document.spansOf(script)
  const spelt = (text: string): string => {
    if (script.type === 'QUOTE_SINGLE') return text.replaceAll("'", "''")
    return script.type === 'QUOTE_DOUBLE' ? text.replace(/["\\]/g, '\\$&') : text
  }
  return edits.map(({start, end, text}) =>
    file.replace({start: places[start]?.start ?? 0, end: places[end - 1]?.end ?? 0}, spelt(text)),
  )
}

function entriesOf(variables: ReadonlyMap<string, string>, isFlow: boolean): string[] {
  return Array.from(variables, ([name, value]) => {
    const needsQuotes = isFlow || /:\s|\s#|\n/.test(value)
    return `${name}: ${needsQuotes ? JSON.stringify(value) : value}`
  })
}

function addedTo(map: YAMLMap, entries: readonly string[], file: SourceFile, last = map.items.at(-1)): Edit {
  if (map.flow) {
    const at = last ? spanOf(last.value ?? last.key, file).end : spanOf(map, file).start + 1
    return file.insert(at, (last ? ', ' : '') + entries.join(', '))
  }
  const indent = ' '.repeat(columnOf(map.items[0]?.key, file))
  return file.insertAfter(spanOf(last?.value, file), entries.map((entry) => indent + entry + file.eol).join(''))
}

/** How far the file indents a map within a map. */
function stepOf(document: WorkflowDocument, file: SourceFile): string {
  const inner = document.get(document.root, 'jobs') ?? document.get(document.root, 'runs')
  return ' '.repeat(Math.max(0, columnOf(inner, file) - columnOf(document.root, file)) || 2)
}

/** Adds the variables to the step's `env`, or gives it one. */
export function envEdits({map, document}: Step, variables: ReadonlyMap<string, string>, file: SourceFile): Edit[] {
  if (variables.size === 0) return []
  const env = map.items.find((pair) => keyOf(pair) === 'env')?.value
  if (isMap(env) && !env.anchor) return [addedTo(env, entriesOf(variables, env.flow ?? false), file)]
  if (env !== undefined) decline("The step's env is shared, or is not a map that is written out.")
  if (map.flow) return [addedTo(map, [`env: {${entriesOf(variables, true).join(', ')}}`], file)]

  const lines = ['env:', ...entriesOf(variables, false).map((entry) => stepOf(document, file) + entry)]
  // Ahead of the script, unless that shares its line with the dash.
  const script = map.items.findIndex((pair) => /^(run|with)$/.test(keyOf(pair)))
  return [addedTo(map, lines, file, map.items[script - 1])]
}

/** Reads the edited step back, since YAML has more ways to write a string than the edits know. */
export function readsBack(
  {map, interpreter}: Step,
  edits: readonly Edit[],
  {script, variables}: {script: string; variables: ReadonlyMap<string, string>},
  file: SourceFile,
): boolean {
  const {start, end} = spanOf(map, file)
  const source = edited(file.text.slice(start, map.flow ? end : file.nextLine(end - 1)), edits, start)
  const step = parseDocument(' '.repeat(columnOf(map, file)) + source, {uniqueKeys: false})
  const written = step.getIn(interpreter === 'github-script' ? ['with', 'script'] : ['run'], true)
  return (
    step.errors.length === 0 &&
    isScalar(written) &&
    stringOf(written).trimEnd() === script.trimEnd() &&
    [...variables].every(([name, value]) => step.getIn(['env', name]) === value)
  )
}
