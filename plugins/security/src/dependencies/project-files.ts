import {join} from 'node:path'
import {readFileSync, statSync} from 'node:fs'
import type {RunContext, ScanRequest} from '@terminal221b/contracts'
import {folderOf, formatOf} from '@terminal221b/kit/dependencies'
import {listWorkspace} from '@terminal221b/kit/scanning'
import {decodeText, MB} from '@terminal221b/kit/text'

const MAX_BYTES = 64 * MB

/** The whole project, however few of its files are being scanned: a lock file alone says nothing of what is imported. */
export class ProjectFiles {
  /** The folder that each path is under. */
  readonly #roots: ReadonlyMap<string, string>
  /** Over SSH only the scanned files are at hand, so nothing can be said to be absent. */
  readonly isWhole: boolean

  private constructor(roots: ReadonlyMap<string, string>, isWhole: boolean) {
    this.#roots = roots
    this.isWhole = isWhole
  }

  static async of({root, files}: ScanRequest, context: RunContext): Promise<ProjectFiles> {
    const {workspace} = context
    const all = workspace.remote ? [] : (await listWorkspace(context, {})).files
    const roots = [...all.map((path) => [path, workspace.root] as const), ...files.map((path) => [path, root] as const)]
    return new ProjectFiles(new Map(roots), !workspace.remote)
  }

  get paths(): string[] {
    return [...this.#roots.keys()]
  }

  /** Undefined if it is absent, unreadable or huge. */
  read(path: string): string | undefined {
    const root = this.#roots.get(path)
    try {
      return root && statSync(join(root, path)).size <= MAX_BYTES
        ? decodeText(readFileSync(join(root, path)))
        : undefined
    } catch {
      return undefined
    }
  }

  /** The files that a list of dependencies is for: those under it, but not under a lock file of their own. */
  servedBy(list: string): string[] {
    const {paths} = this
    const {ecosystem} = formatOf(list) ?? {}
    // Python's lists are often kept in a folder of their own, beside the code.
    if (ecosystem === 'PyPI') {
      const isProject = (path: string): boolean => /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/.test(path)
      const projects = paths.filter(isProject).map(folderOf)
      const [own = ''] = projects.filter((folder) => list.startsWith(folder)).sort((a, b) => b.length - a.length)
      const beside = paths.some((path) => path.endsWith('.py') && path.startsWith(folderOf(list)))
      return paths.filter((path) => path.startsWith(beside ? folderOf(list) : own))
    }
    const folder = folderOf(list)
    const under = paths.filter((path) => path.startsWith(folder))
    const lists = ecosystem === 'Maven' ? [] : under.filter((path) => formatOf(path)?.ecosystem === ecosystem)
    const nested = lists.map(folderOf).filter((other) => other !== folder)
    return under.filter((path) => !nested.some((other) => path.startsWith(other)))
  }
}
