// Git would take a hidden file that it tracks for an emptied one: `git diff` would print it as removed, and
// `git commit -a` would record that. So it is shown as blanks of its true size, which a filter reads as unchanged.
import {basename, join} from 'node:path'
import {MB} from '../text/sizes.ts'
import type {HostView} from './host-view.ts'
import type {Site} from './site.ts'

const MAX_STAND_IN_BYTES = MB
const FILTER = 'if grep -q "[^ ]" ./%f; then cat; else git cat-file blob :%f 2>/dev/null || cat; fi'

/** Returns the variables that set up the filter. */
export function standInForTrackedSecrets(
  view: HostView,
  {root, secrets, scratch}: {root: string; secrets: readonly string[]; scratch: string},
  site: Site,
): Record<string, string> {
  if (secrets.length === 0) return {}
  const listing = site.askGit([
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
  if (tracked.length === 0) return {}

  for (const path of tracked.map((path) => join(root, path))) {
    if (!site.disk.kindOf(path)?.isFile()) continue
    const stats = site.disk.measure(path)
    const source = join(scratch, `blank-${stats.size}-${stats.mode}`)
    site.disk.stage(source, ' '.repeat(Math.min(stats.size, MAX_STAND_IN_BYTES)), stats.mode | 0o600)
    view.add({path, source, access: 'hidden'})
  }
  const attributes = join(scratch, 'gitattributes')
  const patterns = tracked.map((path) => basename(path).replace(/[^\w.\u0080-\uffff-]/g, '?'))
  site.disk.stage(attributes, patterns.map((pattern) => `${pattern} filter=terminal221b\n`).join(''))
  view.add({path: attributes, access: 'read'})
  return {
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'core.attributesFile',
    GIT_CONFIG_VALUE_0: attributes,
    GIT_CONFIG_KEY_1: 'filter.terminal221b.clean',
    GIT_CONFIG_VALUE_1: FILTER,
  }
}
