import {decodeText} from '../text/decode.ts'
import {indexEnvironment, parseRawDiff, RAW_DIFF} from './changes.ts'
import type {GitContext} from './invocation.ts'
import {tryGit} from './queries.ts'

/** Follows files through the renames that git shows, committed or staged. Where git cannot say, there are none. */
export class Renames {
  readonly #context: GitContext
  /** The next name of each path that has been looked up, or that was renamed along with one. */
  readonly #committed = new Map<string, string | undefined>()
  #staged: Map<string, string> | undefined

  constructor(context: GitContext) {
    this.#context = context
  }

  /** Whether the file once at `path` came to be called `name`. */
  async leadTo(path: string, name: string): Promise<boolean> {
    this.#staged ??= await this.#renamesIn('diff-index', '--cached', 'HEAD')
    const passed = new Set<string>()
    let present: string | undefined = path
    while (present !== undefined && present !== name && !passed.has(present)) {
      passed.add(present)
      present = this.#staged.get(present) ?? (await this.#nextCommitted(present))
    }
    return present === name
  }

  async #nextCommitted(path: string): Promise<string | undefined> {
    if (!this.#committed.has(path)) {
      this.#committed.set(path, undefined)
      const commit = await this.#removalOf(path)
      const renames = commit ? await this.#renamesIn('diff-tree', '-r', '-m', '--no-commit-id', commit) : []
      for (const [from, to] of renames) this.#committed.set(from, to)
    }
    return this.#committed.get(path)
  }

  /** The commit that took the path away, on whichever branch. Seldom is that a merge itself. */
  async #removalOf(path: string): Promise<string> {
    const last = async (...args: string[]): Promise<string> =>
      decodeText(await this.#ask([...args, '-1', 'HEAD', '--', path])).trim()
    const removals = ['log', '--full-history', '--diff-filter=D', '--no-renames', '--no-follow', '--format=%H']
    return (await last(...removals)) || last('rev-list')
  }

  async #renamesIn(command: string, ...args: string[]): Promise<Map<string, string>> {
    const changes = parseRawDiff(await this.#ask([command, ...RAW_DIFF, ...args, '--']))
    return new Map(changes.flatMap(({from, path}) => (from === undefined ? [] : [[from, path]])))
  }

  async #ask(args: readonly string[]): Promise<Uint8Array> {
    return (await tryGit(this.#context, args, {env: indexEnvironment(this.#context.env)})).stdout
  }
}
