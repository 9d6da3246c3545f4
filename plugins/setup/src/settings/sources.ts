import {CliError, type RunContext, styled, type Text} from '@terminal221b/contracts'
import type {ConfigGetResult} from '@terminal221b/contracts/commands/config-get'
import type {SourcedSetting} from '@terminal221b/contracts/setup'
import {
  DEFAULT_CONTEXT,
  DEFAULT_MODEL,
  environmentSettings,
  isSection,
  isTrusted,
  merged,
  projectConfigPath,
  readConfigFile,
  type Setting,
  splitByTrust,
  userConfigPath,
} from '@terminal221b/kit/config'
import {table} from '@terminal221b/kit/terminal'
import {escapePath, getProperty} from 'dot-prop'
import {refuseUnknownName} from './edit.ts'

const DEFAULTS = {model: DEFAULT_MODEL, context: DEFAULT_CONTEXT}
const BOOKKEEPING = ['version', '$schema']

const isUnder = (name: string, section: string): boolean => `${name}.`.startsWith(`${section}.`)

function leavesOf(section: object, prefix = ''): Setting[] {
  return Object.entries(section).flatMap(([key, value]) => {
    const name = prefix + escapePath(key)
    if (value === undefined || BOOKKEEPING.includes(name)) return []
    return isSection(value) ? leavesOf(value, `${name}.`) : [{name, value}]
  })
}

function withoutSecrets(value: unknown, {outbound}: RunContext): SourcedSetting['value'] {
  return JSON.parse(JSON.stringify(value), (_key, part) =>
    typeof part === 'string' ? outbound.redact(part).text : part,
  )
}

/** Every value of every source, by name, the weakest source first. */
export function sourcedSettings(context: RunContext): SourcedSetting[] {
  const {directories, workspace, env} = context
  const user = readConfigFile(userConfigPath(directories))?.config ?? {}
  const project = readConfigFile(projectConfigPath(workspace.root))
  const isHeldBack = project && !isTrusted(directories, workspace.root, project.digest)
  const untrusted = isHeldBack ? splitByTrust(project.config, user).needsTrust : []
  const layers = {default: DEFAULTS, user, project: project?.config ?? {}, environment: environmentSettings(env)}

  const settings: SourcedSetting[] = []
  for (const source of ['default', 'user', 'project', 'environment'] as const) {
    for (const {name, value} of leavesOf(layers[source])) {
      const isIgnored = source === 'project' && untrusted.some((setting) => isUnder(name, setting.name))
      const replaced = isIgnored || Array.isArray(value) ? [] : settings.filter((weaker) => weaker.name === name)
      for (const weaker of replaced) if (weaker.status === 'used') weaker.status = 'overridden'
      settings.push({name, value: withoutSecrets(value, context), source, status: isIgnored ? 'untrusted' : 'used'})
    }
  }
  return settings.sort((a, b) => (a.name === b.name ? 0 : a.name < b.name ? -1 : 1))
}

export function settingNamed(name: string, context: RunContext): ConfigGetResult {
  const value = getProperty(merged(DEFAULTS, context.config) as object, name)
  if (value === undefined) {
    refuseUnknownName(name)
    throw new CliError('not_found', `${name} is not set.`, [`To set it: terminal221b config set ${name} VALUE`])
  }
  const settings = sourcedSettings(context).filter((setting) => isUnder(setting.name, name))
  return {name, value: withoutSecrets(value, context), settings}
}

export const valueText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

export function settingsTable(settings: readonly SourcedSetting[]): Text {
  const rows = settings.map(({name, value, source, status}) => [
    name,
    status === 'used' ? source : styled(status === 'untrusted' ? 'yellow' : 'dim', `${source} (${status})`),
    valueText(value),
  ])
  return table(['SETTING', 'FROM', 'VALUE'], rows)
}
