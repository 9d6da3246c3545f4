import {posix} from 'node:path'
import {messageOf} from '@terminal221b/contracts'
import type {ObservedChange} from '@terminal221b/contracts/events/command'
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import type {CommandEffects} from '../commands/recording.ts'
import {GIT_SAFETY_ARGS} from '../git/invocation.ts'
import type {Containment} from '../sandbox/contain.ts'
import type {Correction} from '../sandbox/corrections.ts'
import {filesIn, listAll, type Listings, surveyOf, UNSURVEYED} from '../sandbox/survey.ts'
import {isWithin} from '../storage/disk.ts'
import {decodeBytes} from '../text/stray-bytes.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import {RemoteDisk} from './remote-disk.ts'
import type {RemoteTarget} from './remote-host.ts'
import {call, printing} from './shell.ts'

export interface FinishedCommand {
  readonly scratch: string
  readonly before: Listings
  readonly corrections: Containment['corrections']
  readonly mayWrite: boolean
}

/** The remote may not have noticed that the link dropped. */
const endCommand = (scratch: string): string => `cd ${shellQuoted(scratch)} || exit
for signal in TERM KILL; do
  [ -f pid ] && read -r pid <pid && kill -s $signal -- "-$pid" || break
  for second in 1 2 3; do [ -f pid ] && sleep 1; done
done; :`

/** A command can set a file's modification time back but not its change time, which not every `find` can test. */
const touchedSince = (stamp: string, root: string): string => `cd ${shellQuoted(root)} || exit
test=-cnewer; find / -prune $test ${shellQuoted(stamp)} >/dev/null || test=-newer
find . '(' ${UNSURVEYED.map((name) => call('-name', name)).join(' -o ')} ')' -prune -o $test ${shellQuoted(stamp)} -print0; :`

const correcting = ({path, aside, target}: Correction): string =>
  `${aside ? call('mv', path, aside) : ':'} && ${target ? call('ln -s --', target, path) : ':'} || exit`

function changesBetween(before: Listings, after: Listings, touched: ReadonlySet<string>): ObservedChange[] {
  const earlier = new Set(filesIn(before))
  const later = new Set(filesIn(after))
  return [...new Set([...earlier, ...later])].sort().flatMap((path): ObservedChange[] => {
    if (!later.has(path)) return [{path, status: 'deleted'}]
    if (!earlier.has(path)) return [{path, status: 'added'}]
    return touched.has(`./${path}`) ? [{path, status: 'modified'}] : []
  })
}

/** By the rules as the command left them. An ignored env or key file is no cache, so it stays. */
async function withoutIgnored(changes: ObservedChange[], {link, folder}: RemoteTarget): Promise<ObservedChange[]> {
  if (changes.length === 0) return changes
  const paths = printing(changes.map(({path}) => `./${path}\0`).join(''))
  const asking = call('git', ...GIT_SAFETY_ARGS, '-C', folder, 'check-ignore', '-z', '--stdin')
  const [answer = ''] = await link.ask(`${paths} | ${asking} 2>/dev/null; :`)
  const ignored = new Set(decodeBytes(Buffer.from(answer)).split('\0'))
  return changes.filter(({path}) => !ignored.has(`./${path}`) || isSecretFile(path))
}

/** Takes no signal: after Ctrl+C too, what the command changed is recorded and what it armed is set aside. */
export async function effectsOf(
  {scratch, before, corrections, mayWrite}: FinishedCommand,
  target: RemoteTarget,
): Promise<CommandEffects> {
  const {link, folder, info} = target
  const warnings: string[] = []
  try {
    const looking = mayWrite ? touchedSince(`${scratch}/stamp`, folder) : ''
    let disk = new RemoteDisk(link)
    // Scripts run in the order they are sent, so the command has ended before the survey begins.
    const [[touched = ''], after] = await Promise.all([
      link.ask(`${endCommand(scratch)}\n${looking}\n${call('rm -rf', scratch)}`),
      mayWrite && listAll(folder, disk, Infinity),
    ])
    if (!after) return {changed: [], warnings}
    for (const step of corrections) {
      const needed = await step(surveyOf(after), disk)
      if (needed.length === 0) continue
      await link.ask(needed.map(correcting).join('\n'))
      warnings.push(...needed.map(({warning}) => warning))
      disk = new RemoteDisk(link)
    }
    // A placeholder comes and goes with the commands, and our own folder may lie in the workspace.
    const isOurs = (path: string): boolean =>
      path === '.terminal221b/.gitignore' || isWithin(posix.join(folder, path), info.ownFolder)
    const changed = changesBetween(before, after, new Set(decodeBytes(Buffer.from(touched)).split('\0')))
    return {
      changed: await withoutIgnored(
        changed.filter(({path}) => !isOurs(path)),
        target,
      ),
      warnings,
    }
  } catch (error) {
    const unknown = `What it changed is unknown, and no new git hook or config was looked for. ${messageOf(error)}`
    return {changed: [], warnings: mayWrite ? [...warnings, unknown] : [], unwatched: mayWrite || undefined}
  }
}
