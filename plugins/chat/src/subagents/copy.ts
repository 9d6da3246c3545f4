import {devNull} from 'node:os'
import {join} from 'node:path'
import {CliError, type CommandGate, type Patcher, type RunContext} from '@terminal221b/contracts'
import {localDisk} from '@terminal221b/kit/files'
import {anyGit, tryAnyGit, withWorktree, type Worktree} from '@terminal221b/kit/git'
import {GUARDS_THE_AGENT} from '@terminal221b/kit/policy'
import {decodeText} from '@terminal221b/kit/text'
import {LocalWorkspace} from '@terminal221b/kit/workspace'

/** These outrank the project's own, so bytes are compared as they are and no filter runs. */
const ATTRIBUTES = '* -text -ident -filter -working-tree-encoding !diff\n'
const BY_PRODUCTS = '__pycache__/\nnode_modules/\n'
const DIFF = ['diff', '--no-renames', '--no-textconv', '--no-ext-diff']
/** A row of `git diff --raw -z` for a link or a submodule, and one of `--numstat -z` for a binary file. */
const NOT_A_FILE = /(?<=^|\0):(?:1[26]0000 \d+|\d+ 1[26]0000) [^\0]+\0([^\0]+)/g
const BINARY = /(?<=^|\0)-\t-\t([^\0]+)/g

export interface CopyChanges {
  /** What the write gate can review. */
  readonly diff: Uint8Array
  /** Binary files, links and repositories. */
  readonly leftOut: string[]
  /** All of it, for `git apply`. */
  readonly whole: Uint8Array
  /** Git's words for what it could not take, such as a repository without a commit. */
  readonly unreadable?: string
}

/** A worker's throw-away copy of the workspace. */
export class Copy {
  /** Reads and commands go to the copy. */
  readonly context: RunContext
  /** Writes in the copy with no approval: the whole diff is reviewed when the worker has finished. */
  readonly patcher: Pick<Patcher, 'apply'>
  readonly #real: RunContext
  readonly #worktree: Worktree
  /** A repository of our own beside the copy, which the worker's commands cannot reach or configure. */
  readonly #store: string
  readonly #written = new Set<string>()
  #base = ''

  private constructor(worktree: Worktree, real: RunContext) {
    this.#worktree = worktree
    this.#real = real
    this.#store = worktree.files.makeUniqueFolder('base-').root
    const {place} = worktree
    const run: CommandGate['run'] = async (request) => {
      const result = await real.commands.run({
        ...request,
        ...place,
        cwd: join(place.cwd, request.cwd ?? '.'),
        allowUnsandboxed: false,
        // Its edits were not reviewed, so where the user reviews edits it reaches only what they grant this command.
        withoutGrants: request.approval === 'ask',
      })
      const ran = {command: [request.command].flat().join(' '), output: result.output}
      await real.outbound.learnSecrets({ran, about: result.output, folder: worktree.workspace, changed: true})
      return result
    }
    const workspace = new LocalWorkspace(worktree.workspace, real.signal)
    this.context = {...real, workspace, commands: {...real.commands, run}}
    this.patcher = {apply: (...args) => this.#stage(...args)}
  }

  /** `signal` stops the copying. Once `work` has begun, its changes can be taken whatever is interrupted. */
  static lend<Result>(
    context: RunContext,
    signal: AbortSignal,
    work: (copy: Copy) => Promise<Result>,
  ): Promise<Result> {
    return withWorktree({...context, signal}, {runsTests: true}, async (worktree) => {
      const copy = new Copy(worktree, context)
      await copy.#recordBase()
      return work(copy)
    })
  }

  /** A new file that git ignores counts only if the worker wrote it with a tool. */
  async changes(): Promise<CopyChanges> {
    const unreadable = await this.#addAll()
    // A command may since have put a folder or a link in the place of one.
    let input = ''
    for (const path of this.#written) {
      const file = join(this.#worktree.workspace, path)
      if ((await localDisk.realPath(file)) === file && (await localDisk.kindOf(file))?.isFile()) input += `${path}\0`
    }
    await this.#git(['update-index', '--add', '-z', '--stdin'], input)
    const diff = (...args: string[]): Promise<Uint8Array> =>
      this.#git([...DIFF, '--relative', '--cached', this.#base, ...args])
    const matches = async (format: string, pattern: RegExp): Promise<string[]> =>
      Array.from(decodeText(await diff(format, '-z')).matchAll(pattern), ([, path = '']) => path)
    const leftOut = [...(await matches('--raw', NOT_A_FILE)), ...(await matches('--numstat', BINARY))]
    // `git apply` takes paths from the top of the repository, wherever it is run.
    const whole = await this.#git([...DIFF, '--binary', '--cached', this.#base])
    const excluded = leftOut.map((path) => `:(exclude,literal)${path}`)
    return {diff: await diff('--', '.', ...excluded), leftOut, whole, unreadable}
  }

  /** Takes all that git can, and returns its complaint about the rest. */
  async #addAll(...flags: string[]): Promise<string | undefined> {
    const args = ['-c', 'core.looseCompression=0', 'add', '--all', '--ignore-errors', ...flags, '--', '.']
    const {status, stderr} = await tryAnyGit(this.#real, args, this.#invocation)
    const complaint = decodeText(stderr)
    return status === 0 ? undefined : (/^error: (.*)/m.exec(complaint)?.[1] ?? complaint.trim())
  }

  async #recordBase(): Promise<void> {
    await this.#git(['init', '--quiet', '--template='])
    this.#worktree.files.write(join(this.#store, 'info', 'attributes'), ATTRIBUTES)
    this.#worktree.files.write(join(this.#store, 'info', 'exclude'), BY_PRODUCTS)
    const complaint = await this.#addAll('--force')
    if (complaint) throw new CliError('invalid_input', `The copy could not be recorded: ${complaint}`)
    this.#base = decodeText(await this.#git(['write-tree'])).trim()
  }

  async #stage(...[proposal, options, {signal}]: Parameters<Patcher['apply']>): ReturnType<Patcher['apply']> {
    const refuse = (path: string): string | undefined =>
      GUARDS_THE_AGENT.test(path)
        ? 'it decides what a model may see, so it is not edited unreviewed'
        : options.refuse?.(path)
    const patcher = await this.#real.extensions.load('patcher')
    signal.throwIfAborted()
    const {files, repairs, diff} = await patcher.stage(proposal, {root: this.#worktree.workspace, refuse}, this.#real)
    for (const {path} of files) this.#written.add(path)
    const applied = files.length > 0
    return {applied, status: applied ? 'applied' : 'unchanged', files, repairs, diff, newFindings: [], checks: []}
  }

  get #invocation(): {cwd: string; env: Record<string, string>} {
    const {workspace: cwd, place} = this.#worktree
    const env = {GIT_DIR: this.#store, GIT_WORK_TREE: place.root, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1'}
    return {cwd, env}
  }

  #git(args: readonly string[], input?: string): Promise<Uint8Array> {
    return anyGit(this.#real, args, {...this.#invocation, input})
  }
}
