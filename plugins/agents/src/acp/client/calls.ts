import {basename} from 'node:path'
import type {PermitRequest} from '@terminal221b/contracts'
import type {RuntimeAction} from '@terminal221b/contracts/events/runtime'
import {commandLine} from '@terminal221b/kit/policy'
import {contentText, type Fields, fieldsOf, integerOf, listOf, pathWithin, textOf} from '../../import/fields.ts'

const ACTIONS = new Map<unknown, RuntimeAction['type']>([
  ['execute', 'command'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['read', 'read'],
  ['search', 'search'],
  ['fetch', 'fetch'],
])

/** The protocol leaves a call's input to each agent. These are the names in use. */
const PATH_FIELDS = ['path', 'file_path', 'filePath', 'absolute_path', 'abs_path', 'notebook_path']

function commandIn({command, cmd, args}: Fields): string | undefined {
  const given = command ?? cmd
  const words = [given, Array.isArray(args) ? args : []].flat()
  if (!words.every((word) => typeof word === 'string') || !words[0]?.trim()) return undefined
  return words.length === 1 && typeof given === 'string' ? given : commandLine(words)
}

/** A call is judged by what it holds. Some agents call `cat` a read, and `rg` a search. */
function typeOf(stated: RuntimeAction['type'], command: string | undefined, hasEdits: boolean): RuntimeAction['type'] {
  if (hasEdits && stated !== 'command') return 'edit'
  return command && (stated === 'read' || stated === 'search') ? 'command' : stated
}

/** What a tool call is meant to do, from all that the agent has said of it. */
export function describeCall(call: Fields, root: string): Omit<PermitRequest, 'callId'> {
  const input = fieldsOf(call.rawInput)
  const edits = listOf(call.content)
    .filter(({type}) => type === 'diff')
    .map(({path, oldText, newText}) => ({path: textOf(path), old: textOf(oldText), new: textOf(newText)}))
  const command = commandIn(input)
  const type = typeOf(ACTIONS.get(call.kind) ?? 'other', command, edits.length > 0)
  const named = [
    ...[...edits, ...listOf(call.locations)].map(({path}) => path),
    ...PATH_FIELDS.map((field) => input[field]),
  ]
  const paths = [...new Set(named.filter((path) => textOf(path)).map((path) => pathWithin(root, textOf(path))))]
  const name = textOf(call.name) || textOf(call.kind) || 'tool'
  // The title is the agent's own, so it is made to name the files.
  const unnamed = paths.filter((path) => !textOf(call.title).includes(basename(path)))
  const title = [textOf(call.title), unnamed.join(', ')].filter(Boolean).join(': ') || name
  if (type !== 'command')
    return {name, label: title, input, edits, action: {type, command, ...(paths.length > 0 && {paths})}}
  return {
    name,
    label: command ?? title,
    input,
    cwd: textOf(input.cwd ?? input.workdir) || undefined,
    action: {type, command},
  }
}

export function outputOf({content, rawOutput}: Fields): string {
  const shown = contentText(listOf(content).flatMap((part) => (part.type === 'content' ? [part.content] : [])))
  return shown || (typeof rawOutput === 'string' ? rawOutput : JSON.stringify(rawOutput ?? undefined)) || ''
}

export function exitCodeOf({rawOutput}: Fields): number | undefined {
  const {exitCode, exit_code} = fieldsOf(rawOutput)
  return integerOf(exitCode ?? exit_code)
}
