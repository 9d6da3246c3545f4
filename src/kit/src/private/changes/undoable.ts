// Hands what a command changed to the write gate's undo store, so that a rewind can take it back.
import {lstatSync} from 'node:fs'
import {join} from 'node:path'
import {counted, type FileContent, grouped, messageOf, type Replacement, type RunContext} from '@terminal221b/contracts'
import type {CommandUndo} from '@terminal221b/contracts/events/command'
import {CREDENTIALS, expandPaths} from '../sandbox/host-paths.ts'
import {folderOf} from '../sandbox/survey.ts'
import {isWithin, localDisk, orUndefined, resolveAll} from '../storage/disk.ts'
import {formatBytes, MB} from '../text/sizes.ts'
import {onDisk, spelledOut} from '../text/stray-bytes.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import {type EarlierContents, keepContents, MAX_FILE_BYTES, recallContents, TOO_LARGE} from './earlier-contents.ts'
import {headOf} from './repositories.ts'
import {contentOf, inodeOf, sizeOf, type Stamp} from './stamps.ts'
import {type Snapshot, type Tracker, trackerOf} from './tracker.ts'
import {type Difference, UNWATCHED} from './watched-files.ts'

const MAX_FILES = 5000
const MAX_BYTES = 64 * MB
const MAX_REASONS = 200
/** The clock that dates files lags by up to a tick. */
const TICK_MS = 10
const TOO_MUCH = `The command changed over ${grouped(MAX_FILES)} files or ${formatBytes(MAX_BYTES)}, and the rest were not kept.`

type Differences = ReadonlyMap<string, Difference>

interface Sorted {
  readonly files: Replacement[]
  /** Why each of the others cannot be taken back. */
  readonly unkept: Map<string, string>
  /** Those that were written again just as they were. */
  readonly unchanged: Set<string>
}

const lastKept = new WeakMap<Tracker, EarlierContents>()

async function privateFiles({workspace, config, directories, env}: RunContext): Promise<(path: string) => boolean> {
  const listed = expandPaths([...CREDENTIALS, ...(config.sandbox?.hidden ?? [])], directories.home, env)
  const hidden = (await resolveAll(listed, localDisk)).filter(({real}) => isWithin(real, workspace.root))
  return (path) => isSecretFile(path) || hidden.some(({real}) => isWithin(`${workspace.root}/${path}`, real))
}

const sizeIn = (stamp: Stamp | undefined): number => (stamp && stamp !== UNWATCHED ? sizeOf(stamp) : 0)
const isSame = (a: FileContent, b: FileContent): boolean => a.mode === b.mode && Buffer.compare(a.bytes, b.bytes) === 0

/** Those within the limits. What existed goes first, since only a copy can bring it back. */
function affordable(differences: Differences, isPrivate: (path: string) => boolean, {unkept}: Sorted): Differences {
  const chosen = new Map<string, Difference>()
  let room = MAX_BYTES
  for (const [path, sides] of [...differences].sort(([, a], [, b]) => Number(!a.before) - Number(!b.before))) {
    const old = sizeIn(sides.before)
    const size = sizeIn(sides.after)
    if (isPrivate(path)) unkept.set(path, 'It is a secret or hidden file, so no copy was kept.')
    else if (Math.max(old, size) > MAX_FILE_BYTES) unkept.set(path, TOO_LARGE)
    else if (chosen.size === MAX_FILES || old + size > room) unkept.set(path, TOO_MUCH)
    else {
      chosen.set(path, sides)
      room -= old + size
    }
  }
  return chosen
}

async function sortOut(
  differences: Differences,
  earlier: EarlierContents,
  isPrivate: (path: string) => boolean,
  context: RunContext,
): Promise<Sorted> {
  const sorted: Sorted = {files: [], unkept: new Map(), unchanged: new Set()}
  const chosen = affordable(differences, isPrivate, sorted)
  const stamps = new Map([...chosen].flatMap(([path, {before}]) => (before ? [[path, before] as const] : [])))
  const recalled = await recallContents(stamps, earlier, await trackerOf(context).git)
  const keptInodes = new Set(
    [...stamps].flatMap(([path, stamp]) => (typeof recalled.get(path) === 'object' ? [inodeOf(stamp)] : [])),
  )
  // Taking it away would lose a file that nothing puts back.
  const wasMovedIn = (file: string, stamp: Stamp): boolean => {
    const bornAt = orUndefined(() => lstatSync(onDisk(file)).birthtimeMs) ?? 0
    return bornAt > 0 && bornAt < earlier.snapshot.at - TICK_MS && !keptInodes.has(inodeOf(stamp))
  }
  for (const [path, {after: stamp}] of chosen) {
    const file = join(context.workspace.root, path)
    const before = recalled.get(path)
    const after = stamp ? contentOf(file, stamp, MAX_FILE_BYTES) : undefined
    if (typeof before === 'string') sorted.unkept.set(path, before)
    else if (stamp && !after) sorted.unkept.set(path, 'It could not be read after the command.')
    else if (before && after && isSame(before, after)) sorted.unchanged.add(path)
    else if (stamp && wasMovedIn(file, stamp))
      sorted.unkept.set(path, 'It was moved here from a place of which no copy was kept.')
    else sorted.files.push({path, before, after})
  }
  return sorted
}

function newFoldersOf(files: readonly Replacement[], before: Snapshot, after: Snapshot): string[] {
  const made = [...after.listings.keys()].filter((folder) => !before.listings.has(folder))
  const holding = new Set(files.map(({path}) => folderOf(path)))
  return made.filter((folder) => holding.has(folder) || !after.ignored.hasFolder(folder))
}

function reasonsOf(unkept: ReadonlyMap<string, string>): CommandUndo['unkept'] {
  const named = [...unkept].slice(0, MAX_REASONS).map(([path, reason]) => ({path: spelledOut(path), reason}))
  const more = unkept.size - named.length
  return more > 0 ? [...named, {path: '.', reason: `No copy was kept of ${counted(more, 'more file')}.`}] : named
}

/** Call it before the command. What it returns records the changes, and says which files are as they were after all. */
export async function prepareUndo(
  before: Snapshot,
  command: string,
  context: RunContext,
): Promise<
  (differences: Differences, after: Snapshot) => Promise<{undo?: CommandUndo; unchanged: ReadonlySet<string>}>
> {
  const tracker = trackerOf(context)
  const [git, isHidden, heads] = await Promise.all([
    tracker.git,
    privateFiles(context),
    Promise.all(before.repositories.map(headOf)),
  ])
  const isPrivate = (path: string): boolean => isHidden(path) || tracker.isOurs(path)
  const last = lastKept.get(tracker)
  const earlier = await keepContents(before, last && last.snapshot.at <= before.at ? last : undefined, {
    git,
    isPrivate,
    cache: tracker.cache,
  })
  lastKept.set(tracker, earlier)

  return async (differences, after) => {
    const later = await Promise.all(before.repositories.map(headOf))
    const movedHead = later.some((head, index) => head !== heads[index]) || undefined
    const {files, unkept, unchanged} = await sortOut(differences, earlier, isPrivate, context)
    let recorded: Pick<CommandUndo, 'changeId' | 'diff'> | undefined
    try {
      const change = {command, startedAt: before.at, files, newFolders: newFoldersOf(files, before, after)}
      // After Ctrl+C too.
      const steady = {...context, signal: new AbortController().signal}
      if (files.length > 0) {
        // The command may have put a new secret in one file, and its bare value in another.
        const isLearnt = await context.outbound.learnSecrets({changed: true}).then(
          () => true,
          () => false,
        )
        recorded = await (await context.extensions.load('patcher')).record(change, steady)
        if (!isLearnt) recorded = {changeId: recorded?.changeId}
      }
    } catch (error) {
      for (const {path} of files) unkept.set(path, `No copy could be kept. ${messageOf(error)}`)
    }
    const isEventful = movedHead ?? unchanged.size < differences.size
    return {undo: isEventful ? {...recorded, unkept: reasonsOf(unkept), movedHead} : undefined, unchanged}
  }
}
