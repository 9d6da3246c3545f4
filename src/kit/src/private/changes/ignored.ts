import {join} from 'node:path'
import {sha256Hex} from '../digest.ts'
import {textOf} from '../git/folders.ts'
import type {GitContext} from '../git/invocation.ts'
import {folderOf, holdsFile, type Listings, pathIn, UNSURVEYED} from '../sandbox/survey.ts'
import {localDisk, unreadable} from '../storage/disk.ts'
import {asBase, type IgnoreFile, ignoreFileOf, IgnoreRules, outerGitRules} from '../workspace/ignore-rules.ts'
import {askIn, type Repository, rowsOf} from './repositories.ts'
import {isLink, stampOf} from './stamps.ts'

/** What only git can say of a repository. It holds for as long as `key` is the same. */
export interface GitAnswers {
  readonly key: string
  /** Tracked files that an ignore rule matches, or that lie among installed packages. */
  readonly forced: string[]
  readonly excludesFile: string
}

interface Sources {
  /** Each folder's .gitignore. */
  readonly texts: ReadonlyMap<string, {stamp: string; text: string}>
  /** What holds at the top of the workspace and of each repository, beneath any .gitignore. */
  readonly outer: ReadonlyMap<string, IgnoreRules>
  readonly answers: ReadonlyMap<string, GitAnswers>
}

const REPOSITORIES_AT_ONCE = 16
const BOM = /^\ufeff/

/** What git ignored at one moment. Nothing is read later, so a command that edits the rules cannot alter it. */
export class Ignored {
  readonly sources: Sources
  readonly forced: ReadonlySet<string>
  readonly #base: string
  /** Undefined for a folder that is ignored. */
  readonly #rules = new Map<string, IgnoreRules | undefined>()

  constructor(root: string, sources: Sources) {
    this.sources = sources
    this.#base = asBase(root)
    const forced = new Set<string>()
    this.forced = forced
    // Outermost first, since a submodule that a rule matches is among the files of the repository around it.
    for (const [top, answers] of sources.answers)
      if (!this.hasFolder(top)) for (const path of answers.forced) forced.add(path)
  }

  hasFolder(folder: string): boolean {
    return this.#rulesIn(folder) === undefined
  }

  hasFile(path: string): boolean {
    return !this.forced.has(path) && (this.#rulesIn(folderOf(path))?.ignores(this.#base + path) ?? true)
  }

  #rulesIn(folder: string): IgnoreRules | undefined {
    if (!this.#rules.has(folder)) this.#rules.set(folder, this.#inherited(folder)?.with(this.#ownFile(folder)))
    return this.#rules.get(folder)
  }

  #inherited(folder: string): IgnoreRules | undefined {
    const own = this.sources.outer.get(folder)
    if (own && (folder === '' || this.forced.has(folder))) return own
    const absolute = `${this.#base}${folder}/`
    const above = this.#rulesIn(folderOf(folder))
    return !above || above.ignores(absolute) ? undefined : (own ?? above.inside(absolute))
  }

  #ownFile(folder: string): IgnoreFile | undefined {
    const text = this.sources.texts.get(folder)?.text
    return text ? ignoreFileOf(this.#base + folder, text) : undefined
  }
}

async function readTexts(root: string, listings: Listings, earlier?: Sources['texts']): Promise<Sources['texts']> {
  const texts = new Map<string, {stamp: string; text: string}>()
  for (const [folder, listing] of listings) {
    if (!holdsFile(listing, '.gitignore')) continue
    const path = join(root, folder, '.gitignore')
    const stamp = stampOf(path)
    if (!stamp || isLink(stamp)) continue
    const known = earlier?.get(folder)
    texts.set(folder, known?.stamp === stamp ? known : {stamp, text: await rulesAt(path)})
  }
  return texts
}

const rulesAt = async (path: string): Promise<string> =>
  (await textOf(path, localDisk).catch(unreadable))?.replace(BOM, '') ?? ''

async function answersOf(
  repository: Repository,
  rulesKey: string,
  known: GitAnswers | undefined,
  context: GitContext,
): Promise<GitAnswers> {
  const {top, own, common} = repository
  const {HOME = '/', XDG_CONFIG_HOME = join(HOME, '.config')} = context.env
  const usual = join(XDG_CONFIG_HOME, 'git/ignore')
  const configs = [join(common, 'config'), join(HOME, '.gitconfig'), join(XDG_CONFIG_HOME, 'git/config')]
  const files = [join(own, 'index'), join(common, 'info/exclude'), ...configs]
  const keyWith = (excludesFile: string): string =>
    sha256Hex([rulesKey, ...files.map(stampOf), stampOf(excludesFile)].join())
  const key = keyWith(known?.excludesFile ?? usual)
  if (known?.key === key) return known
  const packages = UNSURVEYED.map((name) => `--exclude=${name}/`)
  const [forced, setting] = await Promise.all([
    askIn(repository, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard', ...packages], context),
    askIn(repository, ['config', '-z', '--type=path', 'core.excludesFile'], context),
  ])
  // Git does not check the paths in an index, and a command can write one.
  const paths = rowsOf(forced).filter((path) => !/(^|\/)(\.{0,2}|\.git)(\/|$)/.test(path))
  return {key, forced: paths.map((path) => pathIn(top, path)), excludesFile: rowsOf(setting)[0] ?? usual}
}

export async function readIgnored(
  {listings, repositories}: {listings: Listings; repositories: readonly Repository[]},
  earlier: Partial<Sources>,
  context: GitContext,
): Promise<Ignored> {
  const {root} = context.workspace
  const texts = await readTexts(root, listings, earlier.texts)
  // One that ignores itself is a cache's, or the sandbox's own stand-in, and comes and goes.
  const lasting = [...texts.values()].filter(({text}) => !/^\*$/m.test(text))
  const rulesKey = sha256Hex(lasting.map(({stamp}) => stamp).join())
  const answers = new Map<string, GitAnswers>()
  const outer = new Map([['', new IgnoreRules()]])
  for (let at = 0; at < repositories.length; at += REPOSITORIES_AT_ONCE) {
    const batch = repositories.slice(at, at + REPOSITORIES_AT_ONCE).map(async (repository) => {
      const {top} = repository
      return [top, await answersOf(repository, rulesKey, earlier.answers?.get(top), context)] as const
    })
    for (const [top, answer] of await Promise.all(batch)) {
      const folder = join(root, top)
      const rules = (await outerGitRules(folder, root, localDisk).catch(unreadable)) ?? new IgnoreRules()
      answers.set(top, answer)
      outer.set(top, rules.above(ignoreFileOf(folder, await rulesAt(answer.excludesFile))))
    }
  }
  return new Ignored(root, {texts, outer, answers})
}
