// Git would take a hidden file that it tracks for an emptied one: `git diff` would print it as removed, and
// `git commit -a` would record that. So it is shown as blanks of its true size, which a filter reads as unchanged.
import {basename, join} from 'node:path'
import {flatMapAll} from '../storage/disk.ts'
import {MB} from '../text/sizes.ts'
import type {Stage} from './backend.ts'
import {type Additions, NO_ADDITIONS} from './host-view.ts'
import type {Layer} from './layers.ts'
import type {CommandHost} from './command-host.ts'

const MAX_STAND_IN_BYTES = MB
const FILTER = 'if grep -q "[^ ]" ./%f; then cat; else git cat-file blob :%f 2>/dev/null || cat; fi'

export async function standInForTrackedSecrets(
  {root, secrets, stage}: {root: string; secrets: readonly string[]; stage: Stage},
  host: CommandHost,
): Promise<Additions> {
  if (secrets.length === 0) return NO_ADDITIONS
  const listing = await host.askGit([
    '-C',
    root,
    '--literal-pathspecs',
    'ls-files',
    '-z',
    '--recurse-submodules',
    '--',
    ...secrets,
  ])
  const listed = new Set(listing.split('\0'))
  const tracked = secrets.filter((path) => listed.has(path))
  if (tracked.length === 0) return NO_ADDITIONS

  const blanks = await flatMapAll(tracked, async (name): Promise<Layer[]> => {
    const path = join(root, name)
    const [kind, stats] = await Promise.all([host.disk.kindOf(path), host.disk.measure(path)])
    if (!kind?.isFile() || !stats) return []
    const blank = ' '.repeat(Math.min(stats.size, MAX_STAND_IN_BYTES))
    const source = stage(`blank-${stats.size}-${stats.mode}`, blank, stats.mode | 0o600)
    return [{path, source, access: 'hidden'}]
  })
  const patterns = tracked.map((path) => basename(path).replace(/[^\w.\u0080-\uffff-]/g, '?'))
  const attributes = stage('gitattributes', patterns.map((pattern) => `${pattern} filter=terminal221b\n`).join(''))
  const env = {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'core.attributesFile',
    GIT_CONFIG_VALUE_0: attributes,
    GIT_CONFIG_KEY_1: 'filter.terminal221b.clean',
    GIT_CONFIG_VALUE_1: FILTER,
  }
  return {layers: [...blanks, {path: attributes, access: 'read'}], env}
}
