// Git would take a hidden file for an emptied one, and commit that. So each has a clean filter, which answers with the
// index's blob if the real file is the same, and otherwise refuses to be stored. It holds however git is started.
import {basename, relative} from 'node:path'
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import {type Disk, flatMapAll} from '../../storage/disk.ts'
import {MB} from '../../text/sizes.ts'
import type {Stage} from '../backend.ts'
import type {Layer} from '../layers.ts'
import type {HiddenFile} from '../secrets/hidden-files.ts'

const MAX_PADDED_BYTES = 16 * MB
const FILTER = 'terminal221b'

/** Git holds a file of another size for changed without reading it. So one that is unchanged keeps its size. */
export function standInsFor(files: readonly HiddenFile[], stage: Stage, disk: Disk): Promise<Layer[]> {
  return flatMapAll([...files.entries()], async ([index, {real: path, remainder = '', staged}]): Promise<Layer[]> => {
    const stats = remainder || staged ? await disk.measure(path) : undefined
    if (!stats?.isFile) return [{path, access: 'hidden'}]
    const size = staged?.isCurrent ? Math.min(stats.size, MAX_PADDED_BYTES) : 0
    const source = stage(
      `stand-in-${index}`,
      Buffer.from(remainder.padEnd(size, remainder ? '\n' : ' '), 'latin1'),
      stats.mode | 0o600,
    )
    return [{path, source, access: 'hidden'}]
  })
}

/**
 * Without `top` they go by name alone, and so hold in a repository that the command makes. The filter passes a namesake
 * through.
 */
export function attributesFor(files: readonly HiddenFile[], top?: string): string {
  const names = files.map(({real}) => (top ? `/${relative(top, real)}` : basename(real)))
  const patterns = new Set(names.map((name) => name.replace(/[^\w./-]+/g, '*')))
  return [...patterns].map((pattern) => `${pattern} filter=${FILTER}\n`).join('')
}

/** Git runs it at the top of the work tree. The shim sets the variable where git only compares. */
export function filterScript(files: readonly HiddenFile[]): string {
  const cases = files.map(
    ({real, staged}) => `  ${shellQuoted(real)}) same=${staged?.isCurrent ? staged.id : 'unknown'} ;;\n`,
  )
  return `case $(pwd -P)/$1 in
${cases.join('')}  *) exec cat ;;
esac
cat >/dev/null
staged=$(git rev-parse -q --verify ":0:$1")
[ "$staged" = "$same" ] && exec git cat-file blob "$staged"
if [ "$TERMINAL221B_GIT_COMPARES" ]; then
  [ -z "$staged" ] || git cat-file blob "$staged"
  echo '(The sandbox hides this file, and so how it has changed.)'
  exit
fi
printf '%s\\n' "terminal221b: the sandbox hides $1, so git would store a stand-in for it." \\
  "Leave it out, by .gitignore or with ':!$1', or add its full path to sandbox.readable." >&2
exit 1
`
}

export function filterVariables(attributes: string, script: string): Record<string, string> {
  const settings = Object.entries({
    'core.attributesFile': attributes,
    [`filter.${FILTER}.clean`]: `/bin/sh ${shellQuoted(script)} %f`,
    [`filter.${FILTER}.smudge`]: 'cat',
    [`filter.${FILTER}.required`]: 'true',
  })
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(settings.length)}
}
