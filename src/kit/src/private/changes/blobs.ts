// The files whose contents git holds, and need no copy.
import {join} from 'node:path'
import {type GitContext, withoutFilters} from '../git/invocation.ts'
import {pathIn} from '../sandbox/survey.ts'
import {decodeBytes, encodeBytes} from '../text/stray-bytes.ts'
import {askIn, rowsOf} from './repositories.ts'

/**
 * Rows of `\0PATH//ID//TOP`, where TOP is the repository's folder, and a last `\0`. No path has two slashes together. It
 * is kept as bytes, since a command seldom changes more than a few of them.
 */
export type BlobTable = Buffer

/** Git stores these files in another form, as it does those of Git LFS. */
const CONVERTED = ['.', ':(exclude,attr:!filter !ident !working-tree-encoding)']
/** A row of `ls-files -v --stage` for a merged file or link that git compares: not skip-worktree or assume-unchanged. */
const COMPARED = /^H 1[02]\d{4} (\w+) 0\t(.*)/s
const MAX_SEARCHED = 50

/** By path, the row of each file of these repositories that is just as their index has it. */
export async function unmodifiedFiles(tops: readonly string[], git: GitContext): Promise<Map<string, string>> {
  const rows = new Map<string, string>()
  for (const top of tops) {
    const env = await withoutFilters(git, join(git.workspace.root, top)).catch(() => undefined)
    if (!env) continue
    const list = (...args: string[]): Promise<Uint8Array | undefined> =>
      askIn({top}, ['ls-files', '-z', ...args], git, {env})
    const [staged, ...others] = await Promise.all([list('-v', '--stage'), list('--modified'), list('--', ...CONVERTED)])
    const unlike = new Set(others.flatMap(rowsOf))
    for (const row of others.includes(undefined) ? [] : rowsOf(staged)) {
      const [, id, path = ''] = COMPARED.exec(row) ?? []
      if (id && !unlike.has(path)) rows.set(pathIn(top, path), `\0${pathIn(top, path)}//${id}//${top}`)
    }
  }
  return rows
}

export const tableOf = (rows: ReadonlyMap<string, string>): BlobTable => encodeBytes(`${[...rows.values()].join('')}\0`)

function rowsFor(paths: readonly string[], table: BlobTable): string[] {
  if (paths.length > MAX_SEARCHED) {
    const wanted = new Set(paths)
    return rowsOf(table).filter((row) => wanted.has(row.slice(0, row.indexOf('//'))))
  }
  return paths.flatMap((path) => {
    const start = table.indexOf(encodeBytes(`\0${path}//`)) + 1
    return start > 0 ? [decodeBytes(table.subarray(start, table.indexOf(0, start)))] : []
  })
}

async function readObjects(top: string, ids: ReadonlySet<string>, git: GitContext): Promise<Map<string, Buffer>> {
  const input = `${[...ids].join('\n')}\n`
  const output = Buffer.from((await askIn({top}, ['--no-replace-objects', 'cat-file', '--batch'], git, {input})) ?? [])
  const blobs = new Map<string, Buffer>()
  for (let at = 0, end; (end = output.indexOf('\n', at)) !== -1;) {
    const [id = '', type, size] = output.toString('latin1', at, end).split(' ')
    at = end + 1
    if (size === undefined) continue
    if (type === 'blob') blobs.set(id, output.subarray(at, at + Number(size)))
    at += Number(size) + 1
  }
  return blobs
}

/** Of those paths that are in the table. Undefined where git has lost the object. */
export async function readBlobs(
  paths: readonly string[],
  table: BlobTable,
  git: GitContext,
): Promise<Map<string, Buffer | undefined>> {
  const rows = rowsFor(paths, table).map((row) => {
    const [path = '', id = '', top = ''] = row.split('//')
    return {path, id, top}
  })
  const blobs = new Map<string, Buffer | undefined>()
  for (const top of new Set(rows.map((row) => row.top))) {
    const own = rows.filter((row) => row.top === top)
    const objects = await readObjects(top, new Set(own.map(({id}) => id)), git)
    for (const {path, id} of own) blobs.set(path, objects.get(id))
  }
  return blobs
}
