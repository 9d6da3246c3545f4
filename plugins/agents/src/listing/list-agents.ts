import {messageOf, type RunContext} from '@terminal221b/contracts'
import type {ListedAgent} from '@terminal221b/contracts/commands/agents-list'
import {commandLine} from '@terminal221b/kit/policy'
import {definitionOf} from '../acp/client/definition.ts'
import {CLAUDE_CODE} from '../hook/call.ts'
import {gatesIn, readSettings} from '../hook/settings.ts'
import {SCOPES, settingsPath} from '../hook/settings-place.ts'
import {firingOf} from './firings.ts'

function standing(
  runtime: string,
  isSetUp: boolean,
  context: RunContext,
): Pick<ListedAgent, 'gate' | 'firedAt' | 'sessionId'> {
  const firing = firingOf({runtime}, context)
  return firing
    ? {gate: 'fired', firedAt: firing.firedAt, sessionId: firing.sessionId}
    : {gate: isSetUp ? 'unproven' : 'none'}
}

function acpAgent(name: string, context: RunContext): ListedAgent {
  const {command = '', args = []} = context.config.agents?.[name] ?? {}
  const shown = context.outbound.redact(commandLine([command, ...args])).text
  const agent: ListedAgent = {name, via: 'acp', ...standing(`acp:${name}`, true, context), command: shown}
  try {
    definitionOf(name, context)
    return agent
  } catch (error) {
    return {...agent, problem: messageOf(error)}
  }
}

async function claudeCode(context: RunContext): Promise<ListedAgent> {
  const settings = new Set<string>()
  let problem: string | undefined
  for (const scope of SCOPES) {
    try {
      const path = await settingsPath(scope, context)
      const {value} = readSettings(path)
      if (gatesIn(value).length > 0) settings.add(path)
      if (value.disableAllHooks === true) problem = `${path} turns all hooks off.`
    } catch (error) {
      problem = messageOf(error)
    }
  }
  const gate = standing(CLAUDE_CODE, settings.size > 0, context)
  if (gate.gate === 'fired' && settings.size === 0) problem ??= 'The hook is not in its settings now.'
  return {name: CLAUDE_CODE, via: 'hook', ...gate, settings: [...settings], problem}
}

export async function listAgents(context: RunContext): Promise<ListedAgent[]> {
  const configured = Object.keys(context.config.agents ?? {}).map((name) => acpAgent(name, context))
  return [...configured, await claudeCode(context), {name: 'codex', via: 'import', gate: 'none'}]
}
