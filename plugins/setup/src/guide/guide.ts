import {basename, join} from 'node:path'
import {CliError, lines, messageOf, oneLine, type RunContext} from '@terminal221b/contracts'
import type {SetupInput, SetupResult} from '@terminal221b/contracts/commands/setup'
import {DEFAULT_MODEL, parseModel, readConfigFile, userConfigPath} from '@terminal221b/kit/config'
import {decodeText, MB} from '@terminal221b/kit/text'
import {escapePath} from 'dot-prop'
import {keyStatus} from '../auth/key-status.ts'
import {logIn} from '../auth/login.ts'
import {providerIds, unknownProvider} from '../auth/providers.ts'
import {isPiped} from '../auth/typed-key.ts'
import {setSetting} from '../settings/edit.ts'
import {ask} from './questions.ts'

const SHELLS = ['bash', 'zsh', 'fish', 'powershell']
const MAX_MODELS_SHOWN = 30

/** With the user's own settings as they are now. A project's have no say in them. */
function afresh(context: RunContext): RunContext {
  const config = readConfigFile(userConfigPath(context.directories))?.config ?? {}
  return Object.create(context, {config: {value: config}})
}

async function chooseProvider(input: SetupInput, present: string, asks: boolean, context: RunContext): Promise<string> {
  const choices = providerIds(context)
  if (!input.provider) return asks ? ask({text: 'Which provider?', choices, usual: present}, context) : present
  if (!choices.includes(input.provider) && !input.baseUrl) throw unknownProvider(context)
  return input.provider
}

async function arrangeKey(input: SetupInput, provider: string, asks: boolean, context: RunContext): Promise<void> {
  const {ready, source, variable} = keyStatus(provider, context)
  let answer: string | undefined = input.login
  if (!answer && asks && (!ready || source !== 'none')) {
    const has = source === 'environment' ? `${variable} is set. Save a key as well?` : 'A key is saved. Replace it?'
    const choices =
      provider === 'openrouter' || context.config.providers?.[provider]?.oauth ? ['browser', 'key'] : ['key']
    const text = ready ? has : 'How do you want to log in?'
    answer = await ask({text, choices: [...choices, 'none'], usual: ready ? 'none' : choices[0]}, context)
  }
  if (answer === 'key' || answer === 'browser') await logIn({provider, method: answer}, context)
}

async function askModel(provider: string, usual: string | undefined, context: RunContext): Promise<string> {
  for (;;) {
    const answer = await ask({text: `Which model? (? asks ${provider} for its list)`, usual}, context)
    if (answer && answer !== '?') return answer
    if (!answer) continue
    const names = await context.outbound.models(provider).then(
      (models) => models.map(({id}) => parseModel(id).name),
      (error: unknown) => [messageOf(error)],
    )
    const rest = names.length > MAX_MODELS_SHOWN ? [`… and more: terminal221b models ${provider}`] : []
    context.terminal.note(lines([...names.slice(0, MAX_MODELS_SHOWN), ...rest].map((name) => `  ${oneLine(name)}`)))
  }
}

/** Completions are the host's, so it is asked as a user would ask it. Returns the start-up file. */
async function turnOnCompletions(shell: string, {extensions, processes, env}: RunContext): Promise<string> {
  const args = [join(extensions.installation.root, 'bin/run.js'), 'autocomplete', shell, '--install', '--json']
  const {stdout} = await processes.run(process.execPath, args, {cwd: '.', env, timeoutMs: 60_000, maxOutputBytes: MB})
  const {startupFile, error} = JSON.parse(decodeText(stdout))
  if (error) throw new CliError(error.code, error.message, error.suggestions)
  return startupFile
}

export async function guide(input: SetupInput, context: RunContext): Promise<SetupResult> {
  const asks = context.terminal.interactive && !context.terminal.json && !isPiped()
  if (!asks && Object.keys(input).length === 0) {
    throw new CliError('usage', 'There is no terminal to ask at.', [
      'Give the answers as flags: terminal221b setup --help',
    ])
  }
  const present = parseModel(afresh(context).config.model ?? DEFAULT_MODEL)
  const provider = await chooseProvider(input, present.provider, asks, afresh(context))
  const usual = [present, parseModel(DEFAULT_MODEL)].find((model) => model.provider === provider)?.name
  if (!asks && !input.model && !usual) {
    throw new CliError('usage', `${provider} has no default model.`, [
      `Add --model. To list them: terminal221b models ${provider}`,
    ])
  }

  if (input.baseUrl)
    await setSetting({name: `providers.${escapePath(provider)}.baseUrl`, value: input.baseUrl}, context)
  await arrangeKey(input, provider, asks, afresh(context))
  const name = input.model ?? (asks ? await askModel(provider, usual, context) : usual)
  const model = name?.startsWith(`${provider}:`) ? name : `${provider}:${name}`
  if (asks || input.provider || input.model) {
    const {warnings} = await setSetting({name: 'model', value: model}, context)
    for (const warning of warnings) context.terminal.warn(warning)
  }

  const usualShell = SHELLS.find((shell) => shell === basename(context.env.SHELL ?? '')) ?? 'none'
  const question = {
    text: "Turn on Tab completion? It adds a line to that shell's start-up file.",
    choices: [...SHELLS, 'none'],
    usual: usualShell,
  }
  const shell = input.completions ?? (asks ? await ask(question, context) : 'none')
  return {
    model,
    ready: keyStatus(provider, afresh(context)).ready,
    configPath: userConfigPath(context.directories),
    startupFile: shell === 'none' ? undefined : await turnOnCompletions(shell, context),
  }
}
