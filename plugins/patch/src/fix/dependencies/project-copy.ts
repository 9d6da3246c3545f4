import {hash} from 'node:crypto'
import {existsSync} from 'node:fs'
import {join, posix} from 'node:path'
import {stripVTControlCharacters} from 'node:util'
import {type CommandResult, type Environment, oneLine, type RunContext} from '@terminal221b/contracts'
import type {Worktree} from '@terminal221b/kit/git'
import {commandLine} from '@terminal221b/kit/policy'
import {MB} from '@terminal221b/kit/text'
import {LocalWorkspace} from '@terminal221b/kit/workspace'
import {decodeExact, encodeExact, withoutBom} from '../../diff/text.ts'
import type {GateOptions} from '../../gate/options.ts'
import {writeUpdates} from '../../store/write-files.ts'
import {variablesLike} from './settings.ts'

const TIME_LIMIT_MS = 10 * 60_000
const MAX_OUTPUT_BYTES = 32 * MB
const MAX_COMPLAINT_LENGTH = 400

/** The user's registry settings, which the sandbox would keep from the manager. */
export interface Settings {
  readonly env: Environment
  /** By name in the copy's private folder. */
  readonly files: Readonly<Record<string, string | undefined>>
}

/** The folder of a lock file, or of some requirements files. */
export interface CopiedProject {
  readonly manager: {settings(copy: ProjectCopy, context: RunContext): Settings}
  /** Empty, or ending in `/`. */
  readonly folder: string
  /** Those that its manager may change, from the folder. */
  readonly files: readonly string[]
}

export const textOf = (bytes: Uint8Array): string => withoutBom(decodeExact(bytes).text)

/** A project in the throw-away worktree. Names are from its folder. */
export class ProjectCopy {
  readonly project: CopiedProject
  readonly worktree: Worktree
  readonly #options: GateOptions
  readonly #context: RunContext
  /** For downloads and lent settings. The sandbox neither walks nor blanks what is under node_modules. */
  readonly #private: string

  constructor(project: CopiedProject, worktree: Worktree, options: GateOptions, context: RunContext) {
    this.project = project
    this.worktree = worktree
    this.#options = options
    this.#context = context
    // All the projects of a worktree share it, and none can have a file of that name.
    this.#private = `.terminal221b-${hash('sha256', worktree.workspace).slice(0, 12)}/node_modules`
  }

  pathOf(name: string): string {
    return join(this.worktree.workspace, this.project.folder, name)
  }

  privatePath(name: string): string {
    return join(this.worktree.workspace, this.#private, name)
  }

  /** Undefined if there is no such file in the workspace. */
  async read(name: string): Promise<string | undefined> {
    const files = new LocalWorkspace(this.worktree.workspace, this.#context.signal)
    return files.read(posix.join(this.project.folder, name)).then(textOf, () => undefined)
  }

  write(name: string, text: string | undefined): void {
    this.#put(this.project.folder + name, text)
  }

  /** Returns its absolute path. */
  writePrivate(name: string, text: string | undefined): string {
    this.#put(`${this.#private}/${name}`, text)
    return this.privatePath(name)
  }

  #put(path: string, text: string | undefined): void {
    const {workspace} = this.worktree
    if (text === undefined && !existsSync(join(workspace, path))) return
    const after = text === undefined ? undefined : {bytes: encodeExact(text), mode: 0o600}
    writeUpdates(workspace, 'upgrade', [{path, after}])
  }

  /**
   * Runs the manager in the sandbox, with the network. The user's settings are in files that last as long as the
   * command does, so no token is on a command line, in the journal, or there for a check to read.
   */
  async tryRun(argv: readonly string[]): Promise<CommandResult> {
    const {manager, folder} = this.project
    const {env, files} = manager.settings(this, this.#context)
    const exports = Object.entries({...variablesLike(/^(https?|all|no)_proxy$/i, this.#context), ...env}).flatMap(
      ([name, value]) => (value !== undefined && /^\w+$/.test(name) ? commandLine(['export', `${name}=${value}`]) : []),
    )
    const lent = Object.entries({...files, settings: exports.join('\n')})
    const {place} = this.worktree
    try {
      for (const [name, text] of lent) this.writePrivate(name, text)
      return await this.#context.commands.run({
        command: `${commandLine(['.', this.privatePath('settings')])} && ${commandLine(argv)}`,
        ...place,
        cwd: posix.join(place.cwd, folder),
        mounts: [],
        approval: 'own',
        network: true,
        allowUnsandboxed: this.#options.allowUnsandboxed,
        timeoutMs: TIME_LIMIT_MS,
        maxOutputBytes: MAX_OUTPUT_BYTES,
      })
    } finally {
      for (const [name] of lent) this.writePrivate(name, undefined)
    }
  }

  /** Gives what it printed, and throws if it fails. */
  async run(argv: readonly string[]): Promise<string> {
    const result = await this.tryRun(argv)
    if (result.status === 0) return result.stdout
    throw this.failure(argv[0] ?? '', result.timedOut ? 'it timed out' : result.stderr)
  }

  failure(program: string, output: string): Error {
    const plain = stripVTControlCharacters(output)
      .replace(/^(npm (warn|notice)|npm error A complete log|WARNING|go: downloading|\s*(Updating|Locking)).*$/gm, '')
      .replace(/^(npm (error|ERR!)|ERROR:|error:)/gm, '')
      .replace(/:\/\/[^/\s@]+@/g, '://')
      .replaceAll(this.pathOf('.'), '')
      .replace(/\s+/g, ' ')
    const complaint = this.#context.outbound.redact(plain).text.trim().slice(0, MAX_COMPLAINT_LENGTH)
    return new Error(`${program} failed: ${oneLine(complaint.toWellFormed())}`)
  }
}
