import type {Agent} from './agent.ts'
import type {CommandSchema} from './command.ts'
import type {PluginInfo} from './generated/commands/plugins.ts'
import type {FlowModel} from './generated/records/flow-model.ts'
import type {Patcher} from './patcher.ts'
import type {Provider} from './provider.ts'
import type {RunStarter} from './run-context.ts'
import type {Runtime} from './runtime.ts'
import type {Scanner} from './scanner.ts'
import type {SlashCommand} from './slash-command.ts'
import type {Tool, ToolSet} from './tool.ts'

export type {PluginInfo}

/** Raised only by a change that would break plugins written against the one before. */
export const API_VERSION = 1

export interface ExtensionPoints {
  scanners: Scanner
  flowModels: FlowModel
  providers: Provider
  patcher: Patcher
  tools: Tool | ToolSet
  agent: Agent
  runtimes: Runtime
  slashCommands: SlashCommand
  /** The kit's, and no other plugin's: it makes the `RunContext`. */
  runs: RunStarter
}

export type ExtensionPoint = keyof ExtensionPoints

/** The first-party plugin that fills each point, for saying what to install. */
export const USUAL_CONTRIBUTORS: Readonly<Record<ExtensionPoint, string>> = {
  scanners: 'security',
  flowModels: 'security',
  providers: 'providers',
  patcher: 'patch',
  tools: 'chat',
  agent: 'chat',
  runtimes: 'agents',
  slashCommands: 'chat',
  runs: 'kit',
}

export interface Origin {
  readonly plugin: string
  /** The module's file URL. */
  readonly url: string
  /** Whether it is one of terminal221b's own plugins, shipped in the package or installed from its tarball. */
  readonly bundled: boolean
}

/** What the installed plugins declare. A contribution's module is loaded on first use. */
export interface Extensions {
  /** The folder of terminal221b's package, and the one that holds the plugins that the user added. */
  readonly installation: {readonly root: string; readonly pluginsFolder: string}
  /** Every plugin that was found, in working order or not. */
  plugins(): PluginInfo[]
  ids(point: ExtensionPoint): string[]
  /** Without an id, the first one. Throws `plugin_missing`, naming the plugin to install, or `plugin_broken`. */
  load<Point extends ExtensionPoint>(point: Point, id?: string): Promise<ExtensionPoints[Point]>
  /** Where a contribution is, without loading it. Throws as `load` does. */
  origin(point: ExtensionPoint, id?: string): Origin
  commandSchemas(): CommandSchema[]
  /** The input that these arguments and flags would give a command, not yet validated. Throws if they do not parse. */
  parseInput(schema: CommandSchema, argv: readonly string[]): Promise<Record<string, unknown>>
}
