import type {CommandRequest, RunContext} from '@terminal221b/contracts'
import type {Approved, CommandEffects} from '../commands/recording.ts'
import {MAX_LISTED, type Survey, surveyOf} from '../sandbox/survey.ts'
import {listChanged} from './folders.ts'
import {observedChanges, unignoredDifferences} from './observed.ts'
import {trackerOf} from './tracker.ts'

/** Stands on both sides of one local command. */
export interface CommandWatch {
  /** What its root held before it. */
  readonly contents: Survey
  /** What its root holds now. There is no limit, or a command could escape the checks by making enough folders. */
  survey(): Promise<Survey>
  /** What it changed. Call it after `survey`, once the sandbox's stand-ins are gone. */
  changes(since: {wasCorrected: boolean}): Promise<Omit<CommandEffects, 'warnings'>>
}

async function watchCopy(root: string, context: RunContext): Promise<CommandWatch> {
  const {signal} = context
  const listings = await listChanged(root, new Map(), {maxFolders: MAX_LISTED, signal})
  return {
    contents: {...surveyOf(listings), original: await trackerOf(context).survey(signal)},
    survey: async () => surveyOf(await listChanged(root, listings, {maxFolders: Infinity})),
    changes: async () => ({changed: []}),
  }
}

export async function watchCommand(
  {job, backend, record}: Approved,
  {undoable}: CommandRequest,
  context: RunContext,
): Promise<CommandWatch> {
  if (job.root !== context.workspace.root) return watchCopy(job.root, context)
  const tracker = trackerOf(context)
  const survey = (): Promise<Survey> => tracker.survey()
  const isReadOnly = backend !== undefined && job.readOnly
  // Other commands and edits go on beside a background job, so no change can be put down to it.
  if (isReadOnly || job.background) {
    const effects = {changed: [], unwatched: isReadOnly ? undefined : (true as const)}
    return {contents: await tracker.survey(context.signal), survey, changes: async () => effects}
  }

  const before = await tracker.snapshot('before', {signal: context.signal})
  const recordUndo = undoable && (await (await import('./undoable.ts')).prepareUndo(before, record.command, context))
  return {
    contents: before.survey,
    survey,
    async changes({wasCorrected}) {
      const after = await tracker.snapshot('after', {isSurveyed: !wasCorrected})
      const differences = unignoredDifferences(before, after)
      const {undo, unchanged = []} = recordUndo ? await recordUndo(differences, after) : {}
      for (const path of unchanged) differences.delete(path)
      return {changed: observedChanges(job.root, differences), undo}
    },
  }
}
