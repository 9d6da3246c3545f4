import {join} from 'node:path'
import type {PermissionOption, SessionUpdate, ToolCall, ToolCallContent, ToolKind} from '@agentclientprotocol/sdk'
import type {ApprovalAnswer, ApprovalRequest, Entry, ModelDelta, ToolEntry, ToolUse} from '@terminal221b/contracts'
import {codeBlock} from '@terminal221b/kit/text'
import {parsePatch} from 'diff'
import {plainText} from '../wire.ts'

const KINDS = new Map<string, ToolKind>([
  ['read', 'read'],
  ['list', 'search'],
  ['search', 'search'],
  ['scan', 'search'],
  ['edit', 'edit'],
  ['write', 'edit'],
  ['shell', 'execute'],
])
const CHUNKS = {user: 'user_message_chunk', text: 'agent_message_chunk', reasoning: 'agent_thought_chunk'} as const

export const chunk = (type: ModelDelta['type'] | 'user', text: string): SessionUpdate => ({
  sessionUpdate: CHUNKS[type],
  content: {type: 'text', text},
})

const prose = (text: string): ToolCallContent => ({type: 'content', content: {type: 'text', text}})

/** Editors draw Markdown, in which output could otherwise pass for our own words or fetch a picture. */
const fenced = (text: string): ToolCallContent => prose(codeBlock(text.trimEnd()))

/** One block for each hunk, so that the editor is given no more of a file than the review shows. */
function diffBlocks(diff: string, root: string): ToolCallContent[] {
  const blocks = parsePatch(diff).flatMap(({oldFileName = '', newFileName = '', hunks}) => {
    const path = join(root, (newFileName === '/dev/null' ? oldFileName : newFileName).replace(/^[ab]\//, ''))
    return hunks.map(({lines}): ToolCallContent => {
      const side = (sign: string): string =>
        lines
          .map((line, index) =>
            [' ', sign].includes(line[0] ?? '') ? line.slice(1) + (lines[index + 1]?.[0] === '\\' ? '' : '\n') : '',
          )
          .join('')
      return {type: 'diff', path, oldText: oldFileName === '/dev/null' ? null : side('-'), newText: side('+')}
    })
  })
  return blocks.length > 0 ? blocks : [fenced(diff)]
}

export function callOf({callId, name, label, input}: ToolUse, root: string): ToolCall {
  const locations =
    typeof input.path === 'string' && !input.path.startsWith('/') ? [{path: join(root, input.path)}] : []
  const title = name === 'shell' ? label : `${name} ${label}`.trim()
  return {toolCallId: callId, name, title, kind: KINDS.get(name) ?? 'other', locations, rawInput: input}
}

export function resultOf(
  {callId, status, diff, output}: ToolEntry,
  root: string,
): Pick<ToolCall, 'toolCallId' | 'status' | 'content'> {
  const content = status === 'ok' && diff ? diffBlocks(diff, root) : [fenced(output)]
  return {toolCallId: callId, status: status === 'ok' ? 'completed' : 'failed', content}
}

export function updateFor(entry: Entry, root: string): SessionUpdate {
  if (entry.type === 'tool') return {sessionUpdate: 'tool_call', ...callOf(entry, root), ...resultOf(entry, root)}
  if (entry.type === 'notice') return chunk('text', `\n\n${plainText(entry.text).trim().replace(/^/gm, '> ')}\n\n`)
  return chunk(entry.type === 'assistant' ? 'text' : entry.type, entry.text)
}

/** All that chat would show before asking. A label may be cut short, so a command is given whole. */
export function questionOf(request: ApprovalRequest, root: string): ToolCall {
  const advice = request.explanation ? [prose(`A model's advice, which may be wrong: ${request.explanation}`)] : []
  const call = {toolCallId: request.callId, status: 'pending'} as const
  if (request.kind === 'tool') {
    const content = [fenced(JSON.stringify(request.input, undefined, 2)), ...advice]
    return {...call, kind: 'other', title: request.name, rawInput: request.input, content}
  }
  if (request.kind === 'command') {
    const {command, judgement, sandboxed} = request
    const facts = `${sandboxed ? 'In the sandbox' : '**No sandbox**'}, ${judgement.risk} risk.`
    const {hosts = [], writable = [], reason, cautions = []} = request.access ?? {}
    const access = [...hosts.map((host) => `Reach ${host}`), ...writable.map((path) => `Write ${path}`), ...cautions]
    const wanted = request.access
      ? [
          prose('**It asks for more access:**'),
          fenced([...access, `The model's reason: ${reason ?? 'none'}`].join('\n')),
        ]
      : []
    const content = [...wanted, prose(facts), fenced(judgement.reasons.join('\n')), ...advice]
    const title = request.access ? `${command} (with access to ${[...hosts, ...writable].join(', ')})` : command
    return {...call, kind: 'execute', title, rawInput: {command}, content}
  }
  const paths = request.files.map(({path}) => path)
  const findings = request.newFindings.map(({severity, rule, path}) =>
    fenced(`This adds a ${severity} finding, ${rule}, to ${path}.`),
  )
  const content = [...diffBlocks(request.diff, root), ...findings, ...advice]
  return {
    ...call,
    kind: 'edit',
    title: `Change ${paths.join(', ')}`,
    locations: paths.map((path) => ({path: join(root, path)})),
    content,
  }
}

export function optionsFor(request: ApprovalRequest): PermissionOption[] {
  const {access, rules = [], prefixRules = []} = request.kind === 'command' ? request : {}
  const lasting = (optionId: ApprovalAnswer, name: string, isOffered: unknown): PermissionOption[] =>
    isOffered ? [{optionId, kind: 'allow_always', name}] : []
  return [
    {optionId: 'once', kind: 'allow_once', name: request.kind === 'write' ? 'Apply' : 'Allow once'},
    ...lasting('session', 'Grant for this session', access),
    ...lasting(
      'always',
      access ? 'Grant for this project' : `Always allow here: ${rules.join(', ')}`,
      access ?? rules.length,
    ),
    ...lasting('prefix', `Always allow here: ${prefixRules.join(', ')}`, prefixRules.length),
    {optionId: 'deny', kind: 'reject_once', name: 'Deny'},
  ]
}
