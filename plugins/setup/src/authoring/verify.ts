import {existsSync, readdirSync} from 'node:fs'
import {basename, join, resolve} from 'node:path'
import {API_VERSION, CliError, counted, type Extensions, type RunContext} from '@terminal221b/contracts'
import type {PluginCheck, PluginsVerifyResult} from '@terminal221b/contracts/commands/plugins-verify'
import {check, type Declared, demand, subjectOf} from './checks.ts'
import {demandCommandSchema, demandWorkingSchema} from './command-schema.ts'
import {schemaCompiler} from './compile-schema.ts'
import {demandFreeId, demandModule, type PluginPackage, readJson, readPackage} from './manifest.ts'
import {tryModules} from './trial/parent.ts'

/** What could be checked without running any of the plugin, and the modules that are fit to be tried. */
interface StaticChecks {
  readonly checks: PluginCheck[]
  readonly modules: Declared[]
}

async function readCommands(
  folder: string,
  {name, manifest}: PluginPackage,
  extensions: Extensions,
): Promise<StaticChecks> {
  const {checks, modules}: StaticChecks = {checks: [], modules: []}
  if (!manifest.commands) return {checks, modules}
  const commands = join(folder, manifest.commands)
  const compile = schemaCompiler()
  // If it is loaded now, the host has found its titles free, and they are among those that look taken.
  const isLoaded = extensions.plugins().some((plugin) => {
    return plugin.status === 'enabled' && [plugin.name, `@terminal221b/plugin-${plugin.name}`].includes(name)
  })
  const taken = isLoaded ? [] : extensions.commandSchemas().map(({title}) => title)
  for (const file of readdirSync(commands).filter((entry) => entry.endsWith('.json'))) {
    const result = await check(file, async () => {
      const schema = await readJson(join(commands, file))
      demandCommandSchema(schema)
      demand(!taken.includes(schema.title), `There is already a command "${schema.title}".`, 'Choose another title.')
      taken.push(schema.title)
      await demandWorkingSchema(schema, compile, extensions)
      const path = join(commands, file.replace(/json$/, 'js'))
      demandModule(path, folder)
      modules.push({point: 'commands', id: schema.title, path})
      return `The schema compiles, and the parser accepts its ${counted(schema['x-examples']?.length ?? 0, 'example')}.`
    })
    checks.push(result)
  }
  return {checks, modules}
}

async function readContributions(
  folder: string,
  {name, manifest}: PluginPackage,
  extensions: Extensions,
): Promise<StaticChecks> {
  const {checks, modules}: StaticChecks = {checks: [], modules: []}
  for (const [point, byId] of Object.entries(manifest.contributes ?? {})) {
    for (const [id, module] of Object.entries(byId)) {
      const declared = {point, id, path: join(folder, module)}
      const result = await check(subjectOf(declared), () => {
        demandFreeId(declared, name, extensions)
        demandModule(declared.path, folder)
        return ''
      })
      if (result.status === 'passed') modules.push(declared)
      else checks.push(result)
    }
  }
  return {checks, modules}
}

export async function verifyPlugin(dir: string, timeout: number, context: RunContext): Promise<PluginsVerifyResult> {
  const folder = resolve(dir)
  if (!existsSync(join(folder, 'package.json'))) {
    throw new CliError('not_found', `${dir} has no package.json.`, ["Name the plugin's own folder."])
  }
  let plugin: PluginPackage | undefined
  const checks = [
    await check('package.json', async () => {
      plugin = await readPackage(folder)
      return `The manifest is valid, for apiVersion ${API_VERSION}.`
    }),
  ]
  if (plugin) {
    const readings = [
      await readCommands(folder, plugin, context.extensions),
      await readContributions(folder, plugin, context.extensions),
    ]
    const modules = readings.flatMap((reading) => reading.modules)
    checks.push(...readings.flatMap((reading) => reading.checks))
    checks.push(...(await tryModules({folder, name: plugin.name, modules}, timeout, context)))
  }
  if (plugin && checks.length === 1) {
    const fix = 'List a module under terminal221b.contributes, or a folder under terminal221b.commands.'
    checks.push({subject: 'package.json', status: 'failed', message: 'It offers nothing.', fix})
  }
  return {name: plugin?.name ?? basename(folder), passed: checks.every(({status}) => status !== 'failed'), checks}
}
