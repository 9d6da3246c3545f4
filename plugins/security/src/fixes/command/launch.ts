// How a call runs its command, and how it would be given a list instead.
import type {Span} from '../../code/rule.ts'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, type Call, callOf} from '../calls.ts'
import {decline} from '../fixer.ts'
import {piecesOf} from '../pieces.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {valueOf, variableOf} from '../variables.ts'

/** One of the lines that the call may run, as a list. */
export interface ArgumentList {
  /** For each word. */
  readonly code: readonly string[]
  /** The expression that spells the whole line, if there is one and nothing else needs it to be text. */
  readonly node?: Syntax
  /** The expressions that the code repeats. */
  readonly holes: readonly Syntax[]
}

export interface Launch {
  /** What makes the line, with spaces between. */
  readonly line: readonly Syntax[]
  readonly hasShell: boolean
  readonly asList?: (lines: readonly ArgumentList[]) => Edit[] | undefined
}

/** The code of the only line, if all that it needs is written within the span. */
export function inlineCode(
  [only, another]: readonly ArgumentList[],
  {start, end}: Span,
): readonly string[] | undefined {
  return only && !another && only.holes.every((hole) => start <= hole.start && hole.end <= end) ? only.code : undefined
}

/** Takes an item out of a list, with its comma. */
export function removalOf(file: SourceFile, item: Syntax): Edit {
  const items = file.parentOf(item)?.children ?? []
  const before = items[items.indexOf(item) - 1]
  const after = items[items.indexOf(item) + 1]
  const comma = /^,[ \t]*/.exec(file.text.slice(item.end, file.nextLine(item.end)))?.[0] ?? ''
  const span = {start: item.start, end: item.end + comma.length}
  if (file.standsAlone(span)) return file.replace({start: file.lineStart(item.start), end: file.nextLine(item.end)}, '')
  return file.replace(
    before ? {start: before.end, end: item.end} : {start: item.start, end: after?.start ?? span.end},
    '',
  )
}

function constantOf(file: SourceFile, node: Syntax | undefined): string {
  const [piece, another] = node ? piecesOf(file, valueOf(file, node)) : []
  return piece?.kind === 'text' && !another ? piece.value : ''
}

/** The items of a list, or else the expression itself. */
function itemsOf(file: SourceFile, node: Syntax): readonly Syntax[] {
  const list = valueOf(file, node.kind === 'variadic_argument' ? (node.children[0] ?? node) : node)
  const call = callOf(list)
  if (call && /^(asList|of)$/.test(call.name.text)) return call.args
  if (call && /^(Array|Linked)List\b/.test(call.name.text.replace(/^java\.util\./, ''))) {
    const added = bare(node).kind === 'identifier' ? variableOf(file, bare(node)).reads : []
    const calls = added.map((read) => callOf(file.parentOf(read) ?? read)).filter((each) => each?.name.text === 'add')
    return [...call.args.flatMap((arg) => itemsOf(file, arg)), ...calls.flatMap((each) => each?.args ?? [])]
  }
  const items = list.field('value') ?? list.field('body') ?? list
  if (items.kind === 'literal_value') return items.children.map((item) => item.children[0] ?? item)
  return /^(array|list|tuple|array_initializer)$/.test(items.kind) ? items.children : [node]
}

/** A program and its arguments, which are a flaw because they are `sh`, `-c` and a line, or because of the program. */
export function ofWords(file: SourceFile, args: readonly Syntax[]): Launch {
  const words = args.flatMap((arg) => itemsOf(file, arg))
  const spelt = words.map((word) => constantOf(file, word))
  if (spelt.some((word) => /^(cmd|powershell|pwsh)(\.exe)?$|^\/c$/i.test(word)))
    decline(
      'The command may be run by a Windows shell, which has no quoting that is always safe. Run its program directly.',
    )
  const at = spelt.findIndex(
    (word, index) => /^-\w*c$/.test(word) && spelt.slice(0, index).some((each) => /(^|\/)(ba|z|da|k)?sh$/.test(each)),
  )
  const shell = words[0]
  const script = words[at + 1]
  if (at < 0 || !shell || !script)
    decline(
      'The program is not fixed text, or the fix cannot see its arguments. Choose it from a list of allowed ones.',
    )
  const isBare =
    words.length === 3 && spelt[1] === '-c' && words.every((word) => file.parentOf(word) === file.parentOf(script))
  const span = {start: shell.start, end: script.end}
  const asList = (lines: readonly ArgumentList[]): Edit[] | undefined => {
    const code = inlineCode(lines, script)
    // Go refuses a variable that is left unused.
    return code && shell.kind !== 'identifier' ? [file.replace(span, code.join(', '))] : undefined
  }
  return {line: [script], hasShell: true, ...(isBare && {asList})}
}

/** Puts lists in the place of the lines: in the call, or in a variable that nothing else reads. */
export function listsInPlace(
  file: SourceFile,
  command: Syntax,
  lines: readonly ArgumentList[],
  write: (code: readonly string[]) => string,
): Edit[] | undefined {
  const code = inlineCode(lines, command)
  if (code) return [file.replace(command, write(code))]
  const edits = lines.flatMap((line) => (line.node ? file.replace(line.node, write(line.code)) : []))
  return edits.length === lines.length ? edits : undefined
}

export const goLaunch = (file: SourceFile, {name, args}: Call): Launch =>
  /^(Run|Start|(Combined)?Output)$/.test(name.text)
    ? {line: args.slice(0, 1), hasShell: true}
    : ofWords(file, args.slice(name.text === 'Command' ? 0 : 1))
