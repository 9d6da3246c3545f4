import {existsSync, lstatSync} from 'node:fs'
import {dirname} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {
  CliError,
  describeViolation,
  lines,
  oneLine,
  type RunContext,
  styled,
  type Text,
  validated,
} from '@terminal221b/contracts'
import type {SettingChange} from '@terminal221b/contracts/setup'
import validateConfig from '@terminal221b/contracts/validators/config'
import {
  environmentSettings,
  isSection,
  projectConfigPath,
  splitByTrust,
  userConfigPath,
  withConfigLock,
} from '@terminal221b/kit/config'
import {jsonText, readJsonFile} from '@terminal221b/kit/json'
import {writeOutputFile} from '@terminal221b/kit/storage'
import {deleteProperty, getProperty, hasProperty, setProperty} from 'dot-prop'

type Document = Record<string, unknown>

interface Target {
  readonly name: string
  readonly project?: boolean
}

export const configPath = (project: boolean | undefined, {workspace, directories}: RunContext): string =>
  project ? projectConfigPath(workspace.root) : userConfigPath(directories)

export function refuseUnknownName(name: string): void {
  const probe = setProperty({}, name, null)
  validateConfig(probe)
  const unknown = validateConfig.errors?.find(({keyword}) => keyword === 'additionalProperties')
  if (unknown || !hasProperty(probe, name)) {
    throw new CliError('usage', `${unknown ? describeViolation(unknown) : `${name} cannot name a setting`}.`, [
      'docs/reference/settings.md lists them all.',
    ])
  }
}

/** Not validated, so that a setting that is wrong can be corrected or removed. */
function readDocument(path: string): Document {
  const document = existsSync(path) ? readJsonFile(path, 'invalid_config') : {version: 1}
  if (isSection(document)) return document
  throw new CliError('invalid_config', `${path} does not hold a JSON object.`, ['Correct or remove the file.'])
}

/** The project chose where a link leads, and it may lead to the user's own config. */
function refuseLinks(path: string): void {
  const link = [path, dirname(path)].find((part) => lstatSync(part, {throwIfNoEntry: false})?.isSymbolicLink())
  if (link) throw new CliError('path_refused', `${link} is a link.`, ['Edit the file that it leads to yourself.'])
}

function warningsAbout({name, project}: Target, document: Document, {env}: RunContext): string[] {
  const needsTrust = project ? splitByTrust(document, {}).needsTrust.map((setting) => setting.name) : []
  return [
    getProperty(environmentSettings(env), name) !== undefined && 'The environment also sets this, and comes first.',
    needsTrust.length > 0 && `${needsTrust.join(', ')} will be ignored until you run: terminal221b config trust`,
  ].filter((warning) => warning !== false)
}

async function edit(
  target: Target,
  change: (document: Document) => Document,
  context: RunContext,
): Promise<SettingChange> {
  const path = configPath(target.project, context)
  if (target.project) refuseLinks(path)
  // The lock that saving a command's rule takes. It serves for projects too, which then get no stray file.
  return withConfigLock(context, path, (saveOwn) => {
    const before = readDocument(path)
    const after = change(structuredClone(before))
    const changed = !isDeepStrictEqual(before, after)
    if (changed && target.project) writeOutputFile(path, jsonText(after))
    else if (changed) saveOwn(after)
    return {name: target.name, path, changed, warnings: changed ? warningsAbout(target, after, context) : []}
  })
}

/** What typed text may mean, the likeliest first. */
function readings(text: string): unknown[] {
  try {
    return [JSON.parse(text), text]
  } catch {
    return [text]
  }
}

export function setSetting(
  target: Target & {value: string; add?: boolean},
  context: RunContext,
): Promise<SettingChange> {
  const {name, value, add} = target
  if (context.outbound.redact(`${name} = ${JSON.stringify(value)}`).redactions.length > 0) {
    throw new CliError('refused', 'That looks like a secret, and a config is no place for one.', [
      'Save a key with: terminal221b auth login',
    ])
  }
  refuseUnknownName(name)
  return edit(
    target,
    (document) => {
      const present: unknown = getProperty(document, name)
      const kept = add && Array.isArray(present) ? present : []
      const asLists = readings(value).map((item) => [...kept.filter((old) => !isDeepStrictEqual(old, item)), item])
      const candidates = [...(add ? [] : readings(value)), ...asLists].map((candidate) =>
        setProperty(structuredClone(document), name, candidate),
      )
      const chosen = candidates.find((candidate) => validateConfig(candidate)) ?? candidates[0]
      return {...validated(validateConfig, chosen, {name: 'Nothing was changed', code: 'invalid_config'})}
    },
    context,
  )
}

export function unsetSetting(target: Target & {item?: string}, context: RunContext): Promise<SettingChange> {
  const {name, item} = target
  return edit(
    target,
    (document) => {
      if (!hasProperty(document, name)) {
        refuseUnknownName(name)
        return document
      }
      if (item === undefined) {
        deleteProperty(document, name)
        return document
      }
      const present: unknown = getProperty(document, name)
      if (!Array.isArray(present)) throw new CliError('usage', `${name} is not a list.`, ['Leave out the item.'])
      const isMeant = (old: unknown): boolean => readings(item).some((reading) => isDeepStrictEqual(old, reading))
      return setProperty(
        document,
        name,
        present.filter((old) => !isMeant(old)),
      )
    },
    context,
  )
}

export function describeChange({name, path, changed, warnings}: SettingChange): Text {
  const summary = changed ? `Changed ${name} in ${path}.` : `Nothing to change in ${path}.`
  return lines([oneLine(summary), ...warnings.map((warning) => styled('yellow', warning))])
}
