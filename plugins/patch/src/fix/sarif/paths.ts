import {posix} from 'node:path'
import {groupBy} from '@terminal221b/kit/findings'
import {DEPENDENCY_FOLDERS} from '@terminal221b/kit/workspace'
import type {SarifLocation} from './read.ts'

/** A file name that more files than this share says nothing about where a report was made. */
const MAX_NAMESAKES = 100

/** How a report's paths become the workspace's: `from` is taken off their start, and `to` is put there. */
export interface Rebase {
  readonly from: string
  readonly to: string
}

/** Some tools encode a URI, and some write the path as it is. */
function pathsIn(uri: string): string[] {
  const raw = uri
    .replaceAll('\\', '/')
    .replace(/^file:(?:\/\/(?:localhost(?=\/))?)?/i, '')
    .replace(/^\/?([a-z])(?::|%3A)(?=\/)/i, (_, drive: string) => `/${drive.toUpperCase()}:`)
  if (/^[a-z][\w+.-]+:\/\//i.test(raw)) return []
  const decoded = raw.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
  return [...new Set([decoded, raw])].map((path) => posix.normalize(path))
}

/** Finds the workspace's files in one run's report, which may have been made elsewhere, or in another folder. */
export class ReportPaths {
  /** Undefined where the paths are the workspace's own. */
  readonly rebase?: Rebase
  readonly #files: ReadonlySet<string>
  readonly #root: string
  readonly #found = new Map<string, string | undefined>()

  constructor(locations: readonly SarifLocation[], files: ReadonlySet<string>, root: string) {
    this.#files = files
    this.#root = `${pathsIn(root)[0] ?? root}/`
    this.rebase = this.#likeliestRebase([...new Map(locations.map(({uris}) => [uris[0], uris])).values()])
  }

  /** Only ever one of `files`, so no link, ignored file or path that leaves the workspace. */
  pathOf({uris}: SarifLocation): string | undefined {
    const [full] = uris
    if (!this.#found.has(full)) {
      const {from = '', to = ''} = this.rebase ?? {}
      const moved = pathsIn(full).flatMap((path) => (path.startsWith(from) ? to + path.slice(from.length) : []))
      this.#found.set(full, moved.find((path) => this.#files.has(path)) ?? this.#asWritten(uris))
    }
    return this.#found.get(full)
  }

  #asWritten([full]: SarifLocation['uris']): string | undefined {
    return pathsIn(full)
      .map((path) => (path.startsWith(this.#root) ? path.slice(this.#root.length) : path))
      .find((path) => this.#files.has(path))
  }

  /** One rebase serves a whole run, so that a library's `index.js` is not taken for the project's. */
  #likeliestRebase(all: readonly SarifLocation['uris'][]): Rebase | undefined {
    const unchanged = all.filter((uris) => this.#asWritten(uris)).length
    const wasMadeHere = all.some(([full]) => pathsIn(full)[0]?.startsWith(this.#root))
    if (wasMadeHere || unchanged === all.length) return undefined
    const byName = groupBy(this.#files, (file) => posix.basename(file))
    const rebases = all.flatMap((uris) => this.#rebasesFor(uris, byName))
    const [best, next] = [...groupBy(rebases, ({from, to}) => `${from}\0${to}`).values()].sort(
      (a, b) => b.length - a.length || lengthOf(a[0]) - lengthOf(b[0]),
    )
    const isInDoubt = best?.length === next?.length && best?.[0]?.to !== '' && next?.[0]?.to !== ''
    return best && best.length > unchanged && !isInDoubt ? best[0] : undefined
  }

  #rebasesFor([full, own]: SarifLocation['uris'], byName: ReadonlyMap<string, string[]>): Rebase[] {
    return pathsIn(full).flatMap((path) => {
      const namesakes = byName.get(posix.basename(path)) ?? []
      return (namesakes.length > MAX_NAMESAKES ? [] : namesakes).flatMap((file): Rebase[] => {
        if (file.endsWith(`/${path}`)) return [{from: '', to: file.slice(0, -path.length)}]
        if (!path.endsWith(`/${file}`)) return []
        const from = path.slice(0, -file.length)
        if (from.split('/').some((folder) => folder === '..' || DEPENDENCY_FOLDERS.has(folder))) return []
        // Of a relative path, only the folders that the workspace itself lies in may be taken off.
        const relative = pathsIn(own).find((each) => !each.startsWith('/') && each.endsWith(`/${file}`))
        return !relative || this.#root.endsWith(`/${relative.slice(0, -file.length)}`) ? [{from, to: ''}] : []
      })
    })
  }
}

/** Of two that find as many files, the one that keeps more of each path is the likelier. */
const lengthOf = (rebase: Rebase | undefined): number => (rebase?.from.length ?? 0) + (rebase?.to.length ?? 0)
