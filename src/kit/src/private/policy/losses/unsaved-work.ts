// Finds the files and commits that exist nowhere else.
import {basename, dirname, join, relative} from 'node:path'
import {GIT_SAFETY_ARGS} from '../../git/invocation.ts'
import type {CommandHost} from '../../sandbox/command-host.ts'
import {ancestorsOf, flatMapAll, isWithin, unreadable} from '../../storage/disk.ts'
import type {Layer} from './target.ts'

export interface Unsaved {
  readonly path: string
  /** `repository` is a `.git`. `unknown` is a folder that could not be looked through. */
  readonly kind: 'changed' | 'untracked' | 'repository' | 'unknown'
}

export interface GitAccess {
  readonly host: CommandHost
  /** Git's output from inside a read-only sandbox, or nothing if it fails. */
  containedGit(args: readonly string[]): Promise<string | undefined>
}

/** One row of `git status`. */
interface Row {
  readonly code: string
  readonly path: string
  readonly isFolder: boolean
}

/** What tools make again. Being ignored is not enough: so are local databases, notes and settings. */
const BY_PRODUCT = new RegExp(
  `^(${`node_modules bower_components dist build _build out target obj coverage htmlcov tmp temp logs? \\.?venv __pycache__
  \\.(cache|tmp|next|nuxt|output|turbo|vite|svelte-kit|parcel-cache|nyc_output|gradle|tox|nox|eggs|hypothesis|terraform)
  \\.(coverage|eslintcache|DS_Store|\\w+_cache) test-results playwright-report package-lock\\.json yarn\\.lock pnpm-lock\\.yaml
  .*\\.(egg-info|py[co]|o|a|so|class|log|tmp|pid|tsbuildinfo|orig|rej)`
    .split(/\s+/)
    .join('|')})$`,
)
/** These hold a project's own work in some projects, so they count only where git ignores them. */
const IGNORED_BY_PRODUCT =
  /^(vendor|bin|lib|gen|generated|site|_site|deps|Pods|.*\.(js|map|d\.ts|lock|tgz|whl|jar|exe))$/
const MAX_VISITED = 20_000

/** It asks git about each repository once, so it is for one command line. */
export class UnsavedWork {
  readonly #host: CommandHost
  readonly #containedGit: GitAccess['containedGit']
  readonly #statuses = new Map<string, Promise<Row[] | undefined>>()
  #visited = 0

  constructor({host, containedGit}: GitAccess) {
    this.#host = host
    this.#containedGit = containedGit
  }

  git(folder: string, ...args: string[]): Promise<string> {
    return this.#host.askGit(['-C', folder, ...args])
  }

  /** The top of the repository that holds the path. */
  async repositoryOf(path: string): Promise<string | undefined> {
    const {disk} = this.#host
    const folders = [...((await disk.kindOf(path))?.isDirectory() ? [path] : []), ...ancestorsOf(path)]
    const tops = await flatMapAll(folders, async (folder) =>
      (await disk.kindOf(join(folder, '.git'))) ? [folder] : [],
    )
    return tops[0]
  }

  /** At or under an absolute path. Without a repository, `base` is where the names of by-products start to count. */
  async under(path: string, layers: readonly Layer[], base: string, filesOnly = false): Promise<Unsaved[]> {
    const isAll = layers.includes('all')
    const top = await this.repositoryOf(path)
    if (!top) return isAll ? this.#walk(path, base, false) : []
    const own = join(top, '.git')
    if (isWithin(path, own)) return isAll && !path.endsWith('.lock') ? this.#history(path, top) : []
    const rows = await this.#status(top)
    if (!rows) return (await this.#host.disk.kindOf(path)) ? [{path, kind: 'unknown'}] : []

    const found = await flatMapAll(rows, async (row): Promise<Unsaved[]> => {
      if (!isWithin(row.path, path) && !isWithin(path, row.path)) return []
      const layer = row.code === '??' ? 'untracked' : row.code === '!!' ? 'ignored' : undefined
      if (!layer) return losesEdits(row.code, layers) ? [{path: row.path, kind: 'changed'}] : []
      if (!(isAll || layers.includes(layer)) || (filesOnly && row.isFolder)) return []
      return this.#walk(isWithin(path, row.path) ? path : row.path, dirname(row.path), layer === 'ignored')
    })
    const inSubmodules = await flatMapAll(
      isAll || layers.includes('changes') ? await this.#submodules(top) : [],
      (folder) => (isWithin(folder, path) ? this.under(folder, layers, base) : Promise.resolve([])),
    )
    const isFolder = isAll && path === top && (await this.#host.disk.kindOf(own))?.isDirectory()
    return [...(isFolder ? await this.#history(own, top) : []), ...found, ...inSubmodules]
  }

  /** How many commits only these branches hold. */
  async commitsOnlyOn(folder: string, branches: readonly string[], keeping: string | undefined): Promise<number> {
    const current = (await this.git(folder, 'symbolic-ref', '-q', '--short', 'HEAD')).trim()
    const names = (branches.length > 0 ? branches : [current]).map((name) => name.replace(/^refs\/heads\//, ''))
    const tips = names.map((name) => (name ? `refs/heads/${name}` : 'HEAD'))
    const others = [...names.filter(Boolean).map((name) => `--exclude=${name}`), '--branches', '--tags', '--remotes']
    const kept = keeping === undefined || keeping.startsWith('-') ? [] : [keeping]
    const args = ['--count', '--ignore-missing', ...tips, '--not', ...others, ...kept, '--']
    return Number(await this.git(folder, 'rev-list', ...args))
  }

  async #history(path: string, top: string): Promise<Unsaved[]> {
    const [kind, commit] = await Promise.all([this.#host.disk.kindOf(path), this.git(top, 'rev-list', '-1', '--all')])
    return kind && commit ? [{path, kind: 'repository'}] : []
  }

  async #submodules(top: string): Promise<string[]> {
    const file = join(top, '.gitmodules')
    if (!(await this.#host.disk.kindOf(file))) return []
    const listing = await this.git(top, 'config', '-z', '--file', file, '--get-regexp', '\\.path$')
    const folders = listing.split('\0').flatMap((entry) =>
      entry
        .split('\n')
        .slice(1, 2)
        .map((path) => join(top, path)),
    )
    return flatMapAll(folders, async (folder) =>
      folder.length > top.length + 1 && (await this.repositoryOf(folder)) === folder ? [folder] : [],
    )
  }

  #status(top: string): Promise<Row[] | undefined> {
    const status = this.#statuses.get(top) ?? this.#readStatus(top)
    this.#statuses.set(top, status)
    return status
  }

  /**
   * Comparing files makes git run their filters. Those are turned off, and it is contained as well, since a background job
   * could add one to a new repository meanwhile.
   */
  async #readStatus(top: string): Promise<Row[] | undefined> {
    const keys = (await this.git(top, 'config', '-z', '--name-only', '--get-regexp', '^filter\\.')).split('\0')
    const output = await this.#containedGit([
      ...['-C', top, '--no-optional-locks', ...GIT_SAFETY_ARGS],
      ...keys.filter(Boolean).flatMap((key) => ['-c', `${key}=`]),
      ...['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all'],
      ...['--untracked-files=normal', '--ignored=matching'],
    ])
    return output
      ?.split('\0')
      .slice(0, -1)
      .map((row) => ({
        code: row.slice(0, 2),
        path: join(top, row.slice(3).replace(/\/$/, '')),
        isFolder: row.endsWith('/'),
      }))
  }

  /** The files that are no by-products. Nothing below `base` is tracked. */
  async #walk(path: string, base: string, isIgnored: boolean): Promise<Unsaved[]> {
    const [first = '', ...deeper] = relative(base, path).split('/')
    if ([first, ...deeper].some((name) => BY_PRODUCT.test(name)) || (isIgnored && IGNORED_BY_PRODUCT.test(first)))
      return []
    // No command can remove it.
    if (first === '.terminal221b') return []
    const {disk} = this.#host
    const kind = await disk.kindOf(path)
    if (kind?.isFile()) return [{path, kind: 'untracked'}]
    if (!kind?.isDirectory()) return []
    if (basename(path) === '.git') return [{path, kind: 'repository'}]
    const entries = this.#visited < MAX_VISITED ? await disk.entriesOf(path).catch(unreadable) : undefined
    if (!entries) return [{path, kind: 'unknown'}]
    this.#visited += entries.length
    return flatMapAll(entries, ({name}) => this.#walk(join(path, name), base, isIgnored))
  }
}

/** A deletion is no work to lose. Removing a file leaves what is staged in the index. */
function losesEdits([staged = ' ', unstaged = ' ']: string, layers: readonly Layer[]): boolean {
  const isEdit = (letter: string): boolean => !' D'.includes(letter)
  if (layers.includes('changes')) return isEdit(staged) || isEdit(unstaged)
  return (layers.includes('all') || layers.includes('unstaged')) && isEdit(unstaged)
}
