import {delimiter, extname, isAbsolute, join} from 'node:path'
import {setImmediate} from 'node:timers/promises'
import {
  CliError,
  type Environment,
  type ProcessResult,
  type RunContext,
  type ScanRequest,
  type Skipped,
} from '@terminal221b/contracts'
import {temporaryFolder} from '@terminal221b/kit/storage'
import {decodeText, formatBytes, isBinary, MB} from '@terminal221b/kit/text'
import {LocalWorkspace} from '@terminal221b/kit/workspace'
import {Copies} from './copies.ts'
import {reportIn} from './reports.ts'

const TIME_LIMIT_MS = 30 * 60_000
const MAX_OUTPUT_BYTES = 256 * MB
const MAX_FILE_BYTES = 64 * MB

interface RunOptions {
  /** In place of the analyzer itself. */
  readonly program?: string
  readonly env?: Environment
  readonly input?: string
}

/**
 * A private folder in which an analyzer works on copies of the requested files. It never sees the project, so no
 * settings file there can silence it or make it run something, and no file's name reaches its command line.
 */
export class ScratchFolder {
  readonly files = temporaryFolder('analyzer')
  readonly folder = this.files.root
  readonly skipped: Skipped[] = []
  readonly failed: Skipped[] = []
  readonly request: ScanRequest
  readonly context: RunContext
  readonly #program: string

  constructor(program: string, request: ScanRequest, context: RunContext) {
    this.#program = program
    this.request = request
    this.context = context
    // The copies may hold secrets, and an interrupted scan does not wait for its scanners.
    process.once('exit', this.remove)
  }

  readonly remove = (): void => {
    process.off('exit', this.remove)
    this.files.removeFolder()
  }

  write(name: string, content: string | Uint8Array): void {
    this.files.write(join(this.folder, name), content)
  }

  /** Keeps the files' paths, a level down: in the folder that it is given, a program looks for its settings. */
  copyTree(paths: readonly string[]): Promise<Copies> {
    return this.#copy(paths, (path) => `files/${path}`)
  }

  /** Names the files by number, so that the program's own list of folders to pass over has nothing to match. */
  copyNumbered(paths: readonly string[]): Promise<Copies> {
    return this.#copy(paths, (path, index) => `${index}${extname(path)}`)
  }

  async #copy(paths: readonly string[], nameOf: (path: string, index: number) => string): Promise<Copies> {
    const {root, signal} = this.request
    const source = new LocalWorkspace(root, signal)
    const copies = new Copies()
    for (const [index, path] of paths.entries()) {
      await setImmediate()
      signal.throwIfAborted()
      const bytes = await source.read(path, MAX_FILE_BYTES + 1).catch(() => undefined)
      if (!bytes) this.failed.push({path, reason: 'unreadable'})
      else if (bytes.length <= MAX_FILE_BYTES) {
        this.write(copies.add(nameOf(path, index), path), isBinary(bytes) ? bytes : decodeText(bytes))
      } else if (isBinary(bytes)) this.skipped.push({path, reason: 'binary'})
      else this.failed.push({path, reason: `larger than the analyzers' limit of ${formatBytes(MAX_FILE_BYTES)}`})
    }
    return copies
  }

  run(args: readonly string[], {program = this.#program, env, input}: RunOptions = {}): Promise<ProcessResult> {
    const {processes, directories, env: inherited} = this.context
    return processes.run(program, args, {
      cwd: this.folder,
      env: {
        PATH: inherited.PATH?.split(delimiter).filter(isAbsolute).join(delimiter),
        // Version managers and `pip install --user` find the program's own files through it.
        HOME: directories.home,
        SystemRoot: inherited.SystemRoot,
        TMPDIR: this.folder,
        PYTHONUTF8: '1',
        ...env,
      },
      input,
      timeoutMs: TIME_LIMIT_MS,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal: this.request.signal,
    })
  }

  async report<Report>(field: keyof Report & string, args: readonly string[]): Promise<Report> {
    const result = await this.run(args)
    return reportIn<Report>(result.stdout, field) ?? this.noReport(result)
  }

  /** What the program printed is left out, since it may quote a scanned file. */
  noReport({status}: ProcessResult): never {
    const ending = status === null ? 'was killed' : `exited with status ${status}`
    throw new CliError('program_failed', `${this.#program} ${ending} and gave no report.`, [
      `Check that \`${this.#program} --version\` works, and update it if it is old.`,
    ])
  }
}
