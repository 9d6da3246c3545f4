import {hash} from 'node:crypto'
import {join} from 'node:path'
import type {ScanRequest, Skipped} from '@terminal221b/contracts'
import {byText} from '@terminal221b/kit/findings'
import {decodeText} from '@terminal221b/kit/text'
import {type FileType, languageOf, typeOfPath} from '../../code/languages.ts'
import {readSource, typeOfFile} from '../../code/source-files.ts'
import {MANIFEST} from '../link/imports.ts'
import type {Job} from './lower-share.ts'

export interface ProjectSources {
  readonly sources: readonly (Job & {readonly size: number; readonly digest: string})[]
  readonly manifests: ReadonlyMap<string, string>
}

const LANGUAGES = new Set(['javascript', 'python', 'java', 'go', 'rust', 'template'])

/** Whether files of this type are a project's code, or may hold some. */
export const isFollowed = (type: FileType): boolean => LANGUAGES.has(languageOf(type))

const FOREIGN = "minified or a library's copy, so no code rule ran"
const VENDORED = /(^|\/)(vendors?|third[_-]?party|node_modules|bower_components|site-packages)\//
const LICENCE = /\/\*!|copyright|@license|\(c\)/i
const MINIFIED_LINE_BYTES = 5000

/** Nobody can act on a finding in these, and they are often most of a project's JavaScript. */
function isForeign(path: string, type: FileType, bytes: Buffer): boolean {
  if (VENDORED.test(path) && LICENCE.test(bytes.toString('latin1', 0, 1000))) return true
  if (type !== 'javascript') return false
  if (/[.-]min\.[cm]?js$/.test(path)) return true
  // People write no line that holds dozens of functions.
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = (bytes.indexOf(10, start) + 1 || bytes.length + 1) - 1
    if (
      end - start > MINIFIED_LINE_BYTES &&
      bytes.toString('latin1', start, end).split(/\bfunction\b|=>/, 32).length > 30
    )
      return !bytes.subarray(start, start + 1000).includes('\r')
  }
  return false
}

/** The files of a request that data can flow through, in an order that does not depend on which were asked about. */
export async function sourcesOf(
  {root, files, related}: Pick<ScanRequest, 'root' | 'files' | 'related'>,
  pause: () => Promise<void> | undefined,
): Promise<ProjectSources & {skipped: Skipped[]; failed: Skipped[]}> {
  const roots = new Map([
    ...(related?.files.map((path) => [path, related.root] as const) ?? []),
    ...files.map((path) => [path, root] as const),
  ])
  const found = {
    sources: [] as ProjectSources['sources'][number][],
    manifests: new Map<string, string>(),
    skipped: [] as Skipped[],
    failed: [] as Skipped[],
  }
  for (const [path, folder] of [...roots].sort(([a], [b]) => byText(a, b))) {
    const file = join(folder, path)
    const type = typeOfFile(path, file)
    // Type declarations have no code.
    if (!(type && isFollowed(type) && !/\.d\.[cm]?ts$/.test(path)) && !MANIFEST.test(path)) continue
    const {bytes, skipped} = readSource(file)
    if (!type) found.manifests.set(path, bytes ? decodeText(bytes) : '')
    else if (bytes && roots.size > 1 && isForeign(path, type, bytes)) found.skipped.push({path, reason: FOREIGN})
    else if (bytes) found.sources.push({path, file, type, size: bytes.length, digest: hash('sha256', bytes)})
    else if (!skipped) found.failed.push({path, reason: 'unreadable'})
    else if (typeOfPath(path)) found.skipped.push({path, reason: skipped})
    await pause()
  }
  return found
}
