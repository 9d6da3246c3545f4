import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {CliError, isCliError, lines, profileOf, type RunContext, styled, type Text} from '@terminal221b/contracts'
import type {
  AgentsInstallHookInput,
  AgentsInstallHookResult,
} from '@terminal221b/contracts/commands/agents-install-hook'
import {commandLine} from '@terminal221b/kit/policy'
import {writeOutputFile} from '@terminal221b/kit/storage'
import {createTwoFilesPatch, FILE_HEADERS_ONLY} from 'diff'
// The package's main file hides its imports from a bundler.
import {applyEdits, findNodeAtLocation, type JSONPath, modify, type Node, parseTree} from 'jsonc-parser/lib/esm/main.js'
import {type Fields, listOf} from '../import/fields.ts'
import {gatesIn, groupsIn, readSettings, type Settings} from './settings.ts'
import {SCOPES, settingsPath} from './settings-place.ts'

const TIMEOUT_SECONDS = 30
const HOOKS = ['hooks', 'PreToolUse']

/** A project's settings are shared, so they cannot name this machine's paths. `|| exit 2` blocks even if we cannot start. */
function hookGroup({scope}: AgentsInstallHookInput, {extensions, env}: RunContext): Fields {
  const program =
    scope === 'project' ? ['terminal221b'] : [process.execPath, join(extensions.installation.root, 'bin/run.js')]
  const profile = profileOf(env)
  const command = `${commandLine(program)} agents gate${profile ? ` --profile ${profile}` : ''} || exit 2`
  return {matcher: '*', hooks: [{type: 'command', command, timeout: TIMEOUT_SECONDS, onFailure: 'block'}]}
}

/** Edits the text in place, in its own indentation and line endings. */
function edited(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = {
    insertSpaces: !indent.startsWith('\t'),
    tabSize: indent.startsWith('\t') ? 4 : indent.length,
  }
  return applyEdits(text, modify(text, path, value, {formattingOptions}))
}

/** Cuts one item out of an array. `modify` breaks the JSON when it is the last on a line with its bracket. */
function without(text: string, arrayPath: JSONPath, index: number): string {
  const array = findNodeAtLocation(parseTree(text) as Node, arrayPath)
  const [previous, item, next] = [index - 1, index, index + 1].map((at) => array?.children?.[at])
  if (!array || !item) return text
  const endOf = ({offset, length}: Node): number => offset + length
  const cut = (start: number, end: number): string => text.slice(0, start) + text.slice(end)
  if (previous) return cut(endOf(previous), endOf(item))
  return next ? cut(item.offset, next.offset) : cut(array.offset + 1, endOf(array) - 1)
}

/** The settings with `group` as our only hook, or with none. */
function withHook({text, value}: Settings, group: Fields | undefined): string {
  const present = gatesIn(value)
  const groups = groupsIn(value)
  if (present.length === (group ? 1 : 0) && present.every(([index]) => isDeepStrictEqual(groups[index], group)))
    return text

  let result = text.trim() ? text : '{}\n'
  for (const [index, hook] of present.toReversed()) {
    const isAlone = listOf(groupsIn(JSON.parse(result))[index]?.hooks).length === 1
    result = isAlone ? without(result, HOOKS, index) : without(result, [...HOOKS, index, 'hooks'], hook)
  }
  if (group) result = edited(result, [...HOOKS, -1], group)
  // With a key written twice, the editor changes the first and Claude Code reads the last.
  if (gatesIn(JSON.parse(result)).length === (group ? 1 : 0)) return result
  throw new CliError('invalid_config', 'The settings name hooks or PreToolUse twice.', ['Join the two, and try again.'])
}

const coloured = (diff: string): Text =>
  lines(
    diff
      .trimEnd()
      .split(/\r?\n/)
      .map((line) => (line[0] === '+' ? styled('green', line) : line[0] === '-' ? styled('red', line) : line)),
  )

async function approval(
  {yes, dryRun}: AgentsInstallHookInput,
  {terminal}: RunContext,
): Promise<AgentsInstallHookResult['status']> {
  if (dryRun) return 'previewed'
  if (yes) return 'applied'
  if (!terminal.interactive) return 'unapproved'
  const typed = await terminal.ask(['Type ', styled('bold', 'APPLY'), ' to write it. Anything else cancels: '])
  return typed?.trim() === 'APPLY' ? 'applied' : 'declined'
}

async function warnOfOtherScopes(path: string, context: RunContext): Promise<void> {
  for (const scope of SCOPES) {
    try {
      const other = await settingsPath(scope, context)
      if (other !== path && gatesIn(readSettings(other).value).length > 0)
        context.terminal.warn(`${other} has the hook. Remove that one with --scope ${scope}.`)
    } catch (error) {
      // Settings that we were not asked to change need not be in order.
      if (!isCliError(error)) throw error
    }
  }
}

export async function installHook(
  input: AgentsInstallHookInput,
  context: RunContext,
): Promise<AgentsInstallHookResult> {
  const {terminal, outbound} = context
  const path = await settingsPath(input.scope, context)
  const before = readSettings(path)
  const after = withHook(before, input.remove ? undefined : hookGroup(input, context))
  if (before.value.disableAllHooks === true && !input.remove)
    terminal.warn(`${path} sets disableAllHooks, so the hook will not run.`)
  if (input.remove) await warnOfOtherScopes(path, context)
  if (after === before.text) return {path, status: 'unchanged', diff: ''}

  // The settings often hold a key, under env.
  const [old = '', changed = ''] = [before.text, after].map((text) => outbound.redact(text, path).text)
  const diff = createTwoFilesPatch(path, path, old, changed, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  })
  const willAsk = terminal.interactive && !input.yes && !input.dryRun
  if (willAsk && (terminal.json || !terminal.stdout.isTerminal)) terminal.note(coloured(diff))
  terminal.out(coloured(diff))
  const status = await approval(input, context)
  if (status !== 'applied') return {path, status, diff}

  if (readSettings(path).text !== before.text)
    throw new CliError('stale', `${path} changed while you were asked, so it was left as it is.`, ['Run this again.'])
  writeOutputFile(path, after)
  return {path, status, diff}
}
