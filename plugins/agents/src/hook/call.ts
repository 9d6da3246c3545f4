import {isAbsolute} from 'node:path'
import {CliError} from '@terminal221b/contracts'
import {parseJson} from '@terminal221b/kit/json'
import {type Fields, fieldsOf, isFields, textOf} from '../import/fields.ts'

export const CLAUDE_CODE = 'claude-code'

/** One tool call that Claude Code is about to make. */
export interface HookCall {
  readonly session: string
  readonly callId: string
  readonly cwd: string
  readonly name: string
  readonly input: Fields
}

export function malformed(problem: string): CliError {
  return new CliError('invalid_input', `The hook's input ${problem}, so the call is blocked.`, [
    "This command is Claude Code's PreToolUse hook. Set it up with: terminal221b agents install-hook",
  ])
}

export function parseCall(bytes: Uint8Array): HookCall {
  if (bytes.length === 0) throw malformed('is empty')
  const fields = fieldsOf(parseJson(bytes, "The hook's input"))
  const required = (name: string): string => {
    if (!textOf(fields[name])) throw malformed(`has no ${name}`)
    return textOf(fields[name])
  }
  if (required('hook_event_name') !== 'PreToolUse') throw malformed('is not a PreToolUse event')
  const session = required('session_id')
  const cwd = required('cwd')
  const name = required('tool_name')
  if (!isAbsolute(cwd)) throw malformed('has a cwd that is not absolute')
  if (!isFields(fields.tool_input)) throw malformed('has no tool_input')
  return {
    session,
    cwd,
    name,
    input: fields.tool_input,
    callId: textOf(fields.tool_use_id) || `hook-${process.pid}-${Date.now()}`,
  }
}
