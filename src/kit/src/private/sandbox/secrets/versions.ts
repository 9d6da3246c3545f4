import {createHash} from 'node:crypto'
import {dirname, join, relative} from 'node:path'
import {isWithin} from '../../storage/disk.ts'
import type {CommandHost} from '../command-host.ts'

/** The ids of the blobs that git holds for a path. */
export interface Versions {
  committed?: string
  staged?: string
}

const PATHS_AT_ONCE = 1000

/** Asks, for each file, the innermost of these work trees that holds it. */
export async function versionsOf(
  files: readonly string[],
  workTrees: readonly string[],
  host: CommandHost,
): Promise<Map<string, Versions>> {
  const versions = new Map<string, Versions>(files.map((path) => [path, {}]))
  const innermostFirst = workTrees.toSorted((a, b) => b.length - a.length)
  const ownerOf = (path: string): string | undefined => innermostFirst.find((top) => isWithin(dirname(path), top))
  async function list(top: string, names: string[], command: string[], row: RegExp, as: keyof Versions): Promise<void> {
    const listing = await host.askGit(['-C', top, '--literal-pathspecs', ...command, '--', ...names])
    for (const [, id, name = ''] of listing.matchAll(row)) {
      const found = versions.get(join(top, name))
      if (found) found[as] = id
    }
  }
  const asking: Promise<void>[] = []
  for (const top of new Set(workTrees)) {
    const all = files.filter((path) => ownerOf(path) === top).map((path) => relative(top, path))
    while (all.length > 0) {
      const names = all.splice(0, PATHS_AT_ONCE)
      asking.push(
        list(top, names, ['ls-tree', '-z', 'HEAD'], /100\d{3} blob (\w+)\t([^\0]+)\0/g, 'committed'),
        list(top, names, ['ls-files', '-z', '--stage'], /100\d{3} (\w+) 0\t([^\0]+)\0/g, 'staged'),
      )
    }
  }
  await Promise.all(asking)
  return versions
}

/** Whether a blob holds these bytes, whichever line endings they were checked out with. */
export function isBlobOf(id: string | undefined, bytes: Uint8Array | undefined): boolean {
  if (!id || !bytes) return false
  const withoutReturns = Buffer.from(Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
  return [bytes, withoutReturns].some(
    (each) =>
      createHash(id.length === 40 ? 'sha1' : 'sha256')
        .update(`blob ${each.length}\0`)
        .update(each)
        .digest('hex') === id,
  )
}
