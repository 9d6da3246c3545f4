import {dirname, join, resolve} from 'node:path'
import ignore, {type Ignore} from 'ignore'
import {commonFolderOf, gitFolderOf} from '../git/folders.ts'
import type {Disk} from '../storage/disk.ts'
import {decodeText} from '../text/decode.ts'

/** One ignore file's patterns, which are relative to `base`: an absolute folder ending in `/`. */
interface Layer {
  readonly base: string
  readonly patterns: Ignore
}

const newPatterns = (): Ignore => ignore({ignorecase: false, allowRelativePaths: true})
export const asBase = (folder: string): string => join(folder, '/').replaceAll('\\', '/')
const escaped = (path: string): string => path.replace(/[\\*?[\] !#]/g, '\\$&')

/** The ignore files of one name that apply in a folder. As in git, the deepest one with an opinion decides. */
export class IgnoreRules {
  readonly #layers: readonly Layer[]

  constructor(layers: readonly Layer[] = []) {
    this.#layers = layers
  }

  /** Adds a file's patterns, if it is a regular file: a link could lead anywhere, and a pipe would never end. */
  with(folder: string, file: string, disk: Disk): IgnoreRules {
    const path = resolve(folder, file)
    if (!disk.kindOf(path)?.isFile()) return this
    const patterns = newPatterns().add(decodeText(disk.read(path)))
    return new IgnoreRules([{base: asBase(folder), patterns}, ...this.#layers])
  }

  /** `path` is absolute with `/` separators, and ends in `/` for a folder. */
  ignores(path: string): boolean {
    for (const {base, patterns} of this.#layers) {
      if (path === base) continue
      const {ignored, unignored} = patterns.test(path.slice(base.length))
      if (ignored || unignored) return ignored
    }
    return false
  }

  /** The rules inside a folder that is not ignored, though an outer file that was overruled may say it is. */
  inside(folder: string): IgnoreRules {
    if (this.#layers.length < 2) return this
    const readmit = ({base, patterns}: Layer): Layer => {
      const relative = folder.slice(base.length)
      return {
        base,
        patterns: patterns.ignores(relative)
          ? newPatterns()
              .add(patterns)
              .add(`!/${escaped(relative)}`)
          : patterns,
      }
    }
    return new IgnoreRules(this.#layers.map(readmit))
  }

  /** The rules inside a folder that the user named: a file that ignores it has no say in it. */
  insideNamed(folder: string): IgnoreRules {
    return new IgnoreRules(this.#layers.filter(({base, patterns}) => !patterns.ignores(folder.slice(base.length))))
  }
}

/** What git ignores in `folder` because of the repository around it, not counting the folder's own .gitignore. */
export function outerGitRules(folder: string, workspaceRoot: string, disk: Disk): IgnoreRules {
  const ancestors = [folder]
  for (let path = folder; dirname(path) !== path; path = dirname(path)) ancestors.push(dirname(path))
  const top = ancestors.find((path) => disk.kindOf(join(path, '.git'))) ?? workspaceRoot
  const outer = ancestors.slice(1, ancestors.indexOf(top) + 1).reverse()
  // A linked worktree obeys the exclude file of its repository.
  const gitFolder = gitFolderOf(join(top, '.git'), disk)
  const common = (gitFolder && commonFolderOf(gitFolder, disk)) ?? '.git'
  const excluded = new IgnoreRules().with(top, join(common, 'info/exclude'), disk)
  if (outer.length === 0) return excluded
  return outer.reduce((rules, path) => rules.with(path, '.gitignore', disk), excluded).insideNamed(asBase(folder))
}
